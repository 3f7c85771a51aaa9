"""`loveletter arena`."""

import functools
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from loveletter.cli import options
from loveletter.cli.output import console, print_json, printable, tell
from loveletter.cli.policies import DEFAULT_TIMEOUT, POLICY_NAMES, Timeout, open_policies
from loveletter.cli.progress_bar import progress_bar
from loveletter.cli.sittings import MAX_REVIEWED, MAX_SAVED, Scribe
from loveletter.errors import LoveLetterError

if TYPE_CHECKING:
    from loveletter.evaluation.arena import Standings

_COMPILED_ROUNDS, _SLOW_ROUNDS = 100_000, 1000
_BYTES_FOR_A_WORKER = 1_500_000_000  # Each process may load every table.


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
    records: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save each round or match as a record here.")
    ] = None,
    habits: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=MAX_REVIEWED,
            metavar="N",
            help="Review the first N rounds or matches, for each policy's costliest habits.",
        ),
    ] = None,
    rivals: options.Rivals = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    edition: options.EditionName = "classic",
    players: Annotated[
        int | None,
        typer.Option(metavar="N", rich_help_panel="Game", show_default="one for each policy"),
    ] = None,
    deck: options.DeckCounts = None,
    face_up: options.FaceUp = None,
    ties: options.TieRule = None,
    goal: options.Goal = None,
    tables: options.Tables = None,
    as_json: options.Json = False,
) -> None:
    """Play policies against each other, with every deal repeated from each seat."""
    from loveletter.evaluation import arena
    from loveletter.evaluation.rounds import are_compiled
    from loveletter.policies.solutions import Solutions

    if rounds and matches:
        raise LoveLetterError("give --rounds or --matches, not both")
    if players not in (None, len(policies)):
        raise LoveLetterError(f"{players} players need {players} policies, not {len(policies)}")
    game, set_up = options.read_game(edition, len(policies), deck, face_up, ties, goal)
    if habits or {"table", "advisor"} & {*policies}:
        options.note_house_rules(game)
    # Sorted, so that with a seed even the noise is the same however they are listed.
    order = sorted(range(len(policies)), key=policies.__getitem__)
    names = [policies[place] for place in order]
    scribe = Scribe(game, names, "match" if matches else "round", records, habits or 0)
    solutions = Solutions(tables)
    if habits:
        solutions.for_game(game)  # A game without a table is refused before it is played.
    reopen = functools.partial(open_policies, names, game, tables, seed, timeout, rivals=rivals)
    with reopen() as seats, progress_bar("Playing") as update:
        is_quick = are_compiled(seats) and not records
        count = matches or rounds or (_COMPILED_ROUNDS if is_quick else _SLOW_ROUNDS)
        if records and count > MAX_SAVED:
            raise LoveLetterError(f"--records saves at most {MAX_SAVED:,} rounds or matches")
        standings = arena.play(
            game,
            seats,
            count,
            matches=bool(matches),
            face_up=set_up or (),
            seed=seed,
            progress=lambda share: update(share, 1, ""),
            workers=workers or _default_workers(),
            reopen=reopen,
            watched=count if records else habits or 0,
            watch=scribe.write,
        )
    scores = tuple(standings.scores[order.index(place)] for place in range(len(policies)))
    found = scribe.habits(solutions, rivals) if habits else {}
    unit = "matches" if matches else "rounds"
    if as_json:
        rows = [
            {"policy": name, **score._asdict()}
            | ({"habits": found[name].as_json()} if found else {})
            for name, score in zip(policies, scores, strict=True)
        ]
        print_json({"seats": rows, unit: standings.played, "exact": False})
        return
    _show(policies, standings._replace(scores=scores), unit)
    if found:
        console().print(f"\nCostliest habits, from a review of {len(scribe.records):,} {unit}:")
        for name in dict.fromkeys(policies):
            console().print("\n".join(found[name].lines(name)))
    if records:
        tell(f"The records are in {records}")


def _default_workers() -> int:
    from loveletter.solving.runner import usable_cores

    if not hasattr(os, "sysconf"):
        return usable_cores()
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return max(1, min(usable_cores(), memory // _BYTES_FOR_A_WORKER))


def _show(policies: list[str], standings: "Standings", unit: str) -> None:
    table = Table(box=None, pad_edge=False)
    table.add_column("Policy", overflow="fold")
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
