"""`loveletter solve`."""

import contextlib
import math
import signal
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from loveletter.cli import options
from loveletter.cli.output import console, tell


def command(
    target: Annotated[
        float | None,
        typer.Option(
            metavar="PP",
            help="The exploitability to reach, in a game of the exact engine.",
            show_default="0.4, or 2 with over 13 cards in play",
        ),
    ] = None,
    rounds: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Train a network, for this many rounds in all."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where to write.", show_default="your own tables"),
    ] = None,
    tables: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Go on from the tables in this folder too.")
    ] = None,
    minutes: Annotated[
        float, typer.Option(metavar="N", help="A time budget.", show_default="none")
    ] = math.inf,
    memory: Annotated[
        float,
        typer.Option(
            max=1e6, metavar="GB", help="A cap for all local workers, or for each job on a cluster."
        ),
    ] = 12,
    workers: options.Workers = None,
    threads: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=1024,
            metavar="N",
            help="Threads for each set-up of an exact solve.",
            show_default="the cores that the workers leave",
        ),
    ] = None,
    scheduler: options.Scheduler = None,
    edition: options.EditionName = "classic",
    players: options.Players = None,
    deck: options.DeckCounts = None,
    face_up: options.FaceUp = None,
    ties: options.TieRule = None,
    goal: options.Goal = None,
    as_json: options.Json = False,
) -> None:
    """Make or improve tables. Stop it at any time: it goes on from what is finished."""
    from loveletter.cli.show.solving import (
        show_solved,
        show_trained,
        solving_progress,
        training_progress,
    )
    from loveletter.engines.solving import Trained, is_trained, solve
    from loveletter.engines.store import user_folder

    game, cards = options.read_game(edition, players, deck, face_up, ties, goal)
    is_exact, folder = not is_trained(game, rounds), out or user_folder()
    if game.house_rules and not is_exact:
        tell("note: house rules use their edition's tables, so those are what is made")
    with _stoppable(), solving_progress() if is_exact else training_progress(minutes) as report:
        solved = solve(
            game,
            target=target,
            rounds=rounds,
            face_up=cards,
            out=out,
            tables=tables,
            minutes=minutes,
            memory=memory,
            workers=workers,
            threads=threads,
            scheduler=scheduler,
            progress=report,
            on_deserted=_say_waiting,
        )
    if isinstance(solved, Trained):
        show_trained(solved.rounds, folder, as_json)
        return
    show_solved(solved, folder, as_json)
    if solved.stopped_by != "target":
        raise typer.Exit(1)


def _say_waiting() -> None:
    tell("The cluster has no workers. Waiting for one: start it with `dask worker ADDRESS`.")


@contextlib.contextmanager
def _stoppable() -> Iterator[None]:
    """Ends the workers and says so, on Ctrl-C or a polite kill."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        console(stderr=True).print("Stopped. Finished tables are kept: run it again to go on.")
        raise typer.Exit(130) from None
    finally:
        signal.signal(signal.SIGTERM, before)
