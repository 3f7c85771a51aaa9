"""`loveletter solve`."""

import contextlib
import math
import signal
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loveletter.cli import options
from loveletter.cli.output import console, print_json, printable, progress_bar, tell
from loveletter.cli.show.certificates import bracket_json, bracket_text, set_up_json, set_up_name

if TYPE_CHECKING:
    from loveletter.engines.exact import Solved, SolveProgress
    from loveletter.engines.sampled import TrainingProgress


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
    from loveletter.engines.solving import Trained, is_trained, solve
    from loveletter.engines.store import user_folder

    game, cards = options.read_game(edition, players, deck, face_up, ties, goal)
    is_exact, folder = not is_trained(game, rounds), out or user_folder()
    if game.house_rules and not is_exact:
        tell("note: house rules use their edition's tables, so those are what is made")
    with _stoppable(), _solving_progress() if is_exact else _training_progress(minutes) as report:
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
        _show_trained(solved.rounds, folder, as_json)
        return
    _show_solved(solved, folder, as_json)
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


# --- The progress and the result of an exact solve.

_SHORT_OF_TARGET = {
    "time": "The time ran out before the target was met. Run it again to go on.",
    "memory": "The memory cap was reached before the target. Raise --memory, or use fewer workers.",
    "precision": "The target is finer than the solver can reach.",
}


@contextlib.contextmanager
def _solving_progress() -> Iterator[Callable[["SolveProgress"], None]]:
    with progress_bar("Solving") as update:
        latest = ""

        def report(progress: "SolveProgress") -> None:
            nonlocal latest
            if (kept := progress.finished) is not None:
                latest = f"{set_up_name(kept)}: {kept.certificate.exploitability_pp:.3f} pp"
            whole = progress.certificate
            status = f"{whole.exploitability_pp:.3f} pp; {latest}" if whole else latest
            update(progress.jobs_done, progress.jobs_done + progress.jobs_left, status.strip("; "))

        yield report


def _show_solved(solved: "Solved", folder: Path, as_json: bool) -> None:
    if as_json:
        set_ups = [set_up_json(entry) for entry in solved.set_ups]
        result = {"stopped_by": solved.stopped_by, "folder": str(folder), "set_ups": set_ups}
        print_json(bracket_json(solved.certificate, solved.exact) | result)
    else:
        console().print("\n".join(_summary(solved, folder)), soft_wrap=True)
    if solved.stopped_by != "target":
        tell(_SHORT_OF_TARGET[solved.stopped_by])


def _summary(solved: "Solved", folder: Path) -> list[str]:
    count, megabytes = len(solved.set_ups), sum(entry.size for entry in solved.set_ups) / 1e6
    tables = "1 table" if count == 1 else f"{count} tables"
    lines = [f"{tables}, {megabytes:.2f} MB. New ones are in {printable(str(folder))}"]
    if solved.certificate is None:
        lines.append("Some set-ups have no table yet, so the game has no certificate.")
    else:
        lines.append(bracket_text(solved.certificate, solved.exact))
    if count > 1:
        worst = max(solved.set_ups, key=lambda entry: entry.certificate.exploitability_pp)
        lines.append(f"Weakest: {set_up_name(worst)}, {worst.certificate.exploitability_pp:.4f} pp")
    return lines


# --- The progress and the result of training a sampled table.


@contextlib.contextmanager
def _training_progress(minutes: float) -> Iterator[Callable[["TrainingProgress"], None]]:
    with progress_bar("Training") as update:

        def report(progress: "TrainingProgress") -> None:
            shares = (
                progress.rounds / (progress.target or math.inf),
                progress.seconds / 60 / minutes,
            )
            update(min(1, max(shares)), 1, f"{progress.rounds:,} rounds")

        yield report


def _show_trained(rounds: int, folder: Path, as_json: bool) -> None:
    if as_json:
        print_json(bracket_json(None, exact=False) | {"rounds": rounds, "folder": str(folder)})
        return
    console().print(
        f"The table in {printable(str(folder))} has trained for {rounds:,} rounds in all.\n"
        "A sampled table has no certificate. `loveletter exploitability` gives a lower bound.",
        soft_wrap=True,
    )
