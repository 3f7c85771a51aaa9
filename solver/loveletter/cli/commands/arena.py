"""`loveletter arena`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from loveletter.bots.protocols import DEFAULT_TIMEOUT, POLICY_NAMES
from loveletter.cli import options
from loveletter.cli.output import console, print_json, printable, progress_bar, tell
from loveletter.cli.sittings import MAX_REVIEWED, MAX_SAVED, Scribe
from loveletter.errors import LoveLetterError

if TYPE_CHECKING:
    from loveletter.evaluation.arena import Share, Standings

_SAVED_ROUNDS = 1000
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
    timeout: options.Timeout = DEFAULT_TIMEOUT,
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
    from loveletter.engines.solutions import Solutions
    from loveletter.evaluation.arena import arena

    if players not in (None, len(policies)):
        raise LoveLetterError(f"{players} players need {players} policies, not {len(policies)}")
    game, set_up = options.read_game(edition, len(policies), deck, face_up, ties, goal)
    if habits or {"table", "advisor"} & {*policies}:
        options.note_house_rules(game, tables)
    if records and not matches:
        rounds = rounds or _SAVED_ROUNDS
    if records and (matches or rounds or 0) > MAX_SAVED:
        raise LoveLetterError(f"--records saves at most {MAX_SAVED:,} rounds or matches")
    scribe = Scribe(game, policies, "match" if matches else "round", records, habits or 0)
    solutions = Solutions(tables)
    if habits:
        solutions.for_game(game)  # A game without a table is refused before it is played.
    with progress_bar("Playing") as update:
        standings = arena(
            policies,
            game,
            rounds=rounds,
            matches=matches,
            face_up=set_up or (),
            tables=tables,
            rivals=rivals,
            seed=seed,
            workers=workers or _default_workers(),
            timeout=timeout,
            progress=lambda share: update(share, 1, ""),
            watched=MAX_SAVED if records else habits or 0,
            watch=scribe.write,
        )
    found = scribe.habits(solutions, rivals) if habits else {}
    unit = "matches" if matches else "rounds"
    if as_json:
        results = zip(policies, standings.scores, standings.turn_order_by_policy, strict=True)
        rows = [
            {"policy": name, **score._asdict(), **_turn_order_json(shares)}
            | ({"habits": found[name].as_json()} if found else {})
            for name, score, shares in results
        ]
        whole = {unit: standings.played, "exact": False, **_turn_order_json(standings.turn_order)}
        print_json({"seats": rows} | whole)
        return
    _show(policies, standings, unit)
    if found:
        console().print(f"\nCostliest habits, from a review of {len(scribe.records):,} {unit}:")
        for name in dict.fromkeys(policies):
            console().print("\n".join(found[name].lines(name)))
    if records:
        tell(f"The records are in {records}")


def _default_workers() -> int:
    from loveletter.engines.runner import usable_cores

    if not hasattr(os, "sysconf"):
        return usable_cores()
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return max(1, min(usable_cores(), memory // _BYTES_FOR_A_WORKER))


def _turn_order_json(shares: "tuple[Share, ...]") -> dict[str, object]:
    return {"turn_order": [share._asdict() for share in shares]}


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
    table = Table(box=None, pad_edge=False)
    for heading in ("Seat", "Wins, %", *map(printable, policies)):
        table.add_column(heading, justify="right", overflow="fold")
    seats = zip(standings.turn_order, *standings.turn_order_by_policy, strict=True)
    for seat, shares in enumerate(seats, 1):
        table.add_row(str(seat), *(f"{100 * win:.1f} ± {100 * error:.1f}" for win, error in shares))
    console().print("\nWhat each seat wins, in all and with each policy in it. Seat 1 starts.")
    console().print(table)
