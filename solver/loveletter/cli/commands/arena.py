"""`loveletter arena`."""

from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from loveletter.cli import options
from loveletter.cli.output import console, print_json, printable
from loveletter.cli.policies import POLICY_NAMES, read_policy
from loveletter.cli.progress import progress_bar
from loveletter.errors import LoveLetterError

if TYPE_CHECKING:
    from loveletter.evaluation.arena import Standings

_COMPILED_ROUNDS, _SLOW_ROUNDS = 100_000, 1000


def command(
    policies: Annotated[
        list[str], typer.Argument(metavar="POLICY...", help=f"One for each seat: {POLICY_NAMES}.")
    ],
    rounds: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=10**10,
            metavar="N",
            help="Play this many rounds.",
            show_default="100,000 if all the policies are compiled, or else 1,000",
        ),
    ] = None,
    matches: Annotated[
        int | None, typer.Option(min=1, max=10**10, metavar="N", help="Play whole matches instead.")
    ] = None,
    seed: options.Seed = None,
    edition: options.EditionName = "classic",
    players: Annotated[
        int | None,
        typer.Option(metavar="N", rich_help_panel="Game", show_default="one for each policy"),
    ] = None,
    deck: options.DeckCounts = None,
    face_up: options.FaceUp = None,
    tables: options.Tables = None,
    as_json: options.Json = False,
) -> None:
    """Play policies against each other, with every deal repeated from each seat."""
    from loveletter.evaluation import arena
    from loveletter.evaluation.rounds import are_compiled

    if rounds and matches:
        raise LoveLetterError("give --rounds or --matches, not both")
    if players not in (None, len(policies)):
        raise LoveLetterError(f"{players} players need {players} policies, not {len(policies)}")
    game, set_up = options.read_game(edition, len(policies), deck, face_up)
    named = {name: read_policy(name, game, tables, seed) for name in dict.fromkeys(policies)}
    seats = [named[name] for name in policies]
    count = matches or rounds or (_COMPILED_ROUNDS if are_compiled(seats) else _SLOW_ROUNDS)

    with progress_bar("Playing") as update:
        standings = arena.play(
            game,
            seats,
            count,
            matches=bool(matches),
            face_up=set_up or (),
            seed=seed,
            progress=lambda share: update(share, 1, ""),
        )
    unit = "matches" if matches else "rounds"
    if as_json:
        scores = zip(policies, standings.scores, strict=True)
        rows = [{"policy": name, **score._asdict()} for name, score in scores]
        print_json({"seats": rows, unit: standings.played, "exact": False})
    else:
        _show(policies, standings, unit)


def _show(policies: list[str], standings: "Standings", unit: str) -> None:
    table = Table(box=None, pad_edge=False)
    table.add_column("Policy")
    for heading in ("Wins", "× even share", "Return, pp"):
        table.add_column(heading, justify="right")
    for name, score in zip(policies, standings.scores, strict=True):
        table.add_row(
            printable(name),
            f"{100 * score.win:.2f}% ± {100 * score.standard_error:.2f}",
            f"{score.win * len(policies):.3f}",
            f"{score.return_pp:+.2f} ± {score.return_error_pp:.2f}",
        )
    console().print(table)
    console().print(f"Sampled from {standings.played:,} {unit}; ± is one standard error.")
