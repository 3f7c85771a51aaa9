"""`loveletter export`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from loveletter.bots.protocols import DEFAULT_TIMEOUT, POLICY_NAMES
from loveletter.cli import options
from loveletter.cli.output import console, print_json, printable, progress_bar
from loveletter.errors import LoveLetterError

_DEFAULT_ROUNDS = 1000
_CACHE_BYTES = 100_000_000  # a few set-ups, which come one after another


def command(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Where to write: NAME.jsonl or NAME.parquet.")
    ],
    policy: Annotated[str, typer.Option(metavar="NAME", help=f"{POLICY_NAMES}.")] = "table",
    rounds: Annotated[
        int | None,
        typer.Option(
            min=1, max=10**7, metavar="N", help="Rounds of self-play.", show_default="1,000"
        ),
    ] = None,
    depth: Annotated[
        int | None,
        typer.Option(
            min=1, max=32, metavar="N", help="Instead, every history of the first N turns."
        ),
    ] = None,
    values: Annotated[
        bool, typer.Option(help="Add the advice's values and beliefs, which takes tables.")
    ] = True,
    rivals: options.Rivals = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    edition: options.EditionName = "classic",
    players: options.Players = None,
    deck: options.DeckCounts = None,
    face_up: options.FaceUp = None,
    ties: options.TieRule = None,
    goal: options.Goal = None,
    tables: options.Tables = None,
    as_json: options.Json = False,
) -> None:
    """Write a policy's decisions as data, with values, beliefs and results."""
    if rounds and depth:
        raise LoveLetterError("give --rounds or --depth, not both")
    game, cards = options.read_game(edition, players, deck, face_up, ties, goal)
    if values or policy in ("table", "advisor"):
        options.note_house_rules(game, tables)

    from loveletter.engines.runner import in_threads, usable_cores
    from loveletter.engines.solutions import Solutions
    from loveletter.evaluation.policies import open_policies
    from loveletter.export import columns, from_every_history, from_self_play, row_of, write_rows

    solutions = Solutions(tables, cache_bytes=_CACHE_BYTES)
    solution = solutions.for_game(game) if values else None
    names = [] if policy == "table" else [policy]
    with (
        open_policies(names, game, tables, seed, timeout, rivals=rivals) as opened,
        progress_bar("Exporting") as update,
    ):

        def progress(share: float) -> None:
            update(share, 1, "")

        player, set_up = opened[0] if opened else solutions.for_game(game), cards or ()
        if depth:
            decisions = from_every_history(player, game, set_up, depth, progress)
        else:
            rounds = rounds or _DEFAULT_ROUNDS
            decisions = from_self_play(player, game, set_up, rounds, seed, progress)
        # Only sampled values take long enough to be worth sharing out.
        if values and not (solutions.coverage(game).has_certificate and rivals in (None, "solver")):
            threads = workers or usable_cores()
            rows = in_threads(lambda each: row_of(each, solution, seed, rivals), decisions, threads)
        else:
            rows = (row_of(each, solution, seed, rivals) for each in decisions)
        with closing(rows):
            count = write_rows(file, columns(self_play=not depth, values=values), rows)
    if as_json:
        print_json({"file": str(file), "rows": count})
    else:
        console().print(f"Wrote {count:,} decisions to {printable(str(file))}", soft_wrap=True)
