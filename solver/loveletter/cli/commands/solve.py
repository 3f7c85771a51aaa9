"""`loveletter solve`."""

import contextlib
import math
import signal
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loveletter.cli import options
from loveletter.cli.output import console, print_json, printable, tell
from loveletter.cli.progress_bar import progress_bar
from loveletter.cli.show.certificates import bracket_json, bracket_text, set_up_json, set_up_name
from loveletter.errors import LoveLetterError
from loveletter.rules import Game

if TYPE_CHECKING:
    from loveletter.solving.exact import Solved
    from loveletter.solving.runner import Runner
    from loveletter.tables.store import Store

_DEFAULT_TARGET = 0.4
_SHORT_OF_TARGET = {
    "time": "The time ran out before the target was met. Run it again to go on.",
    "memory": "The memory cap was reached before the target. Raise --memory, or use fewer workers.",
    "precision": "The target is finer than the solver can reach.",
}


def command(
    target: Annotated[
        float | None,
        typer.Option(
            metavar="PP",
            help="The exploitability to reach, in two-player classic.",
            show_default=str(_DEFAULT_TARGET),
        ),
    ] = None,
    rounds: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="The rounds to train for in all, in other games."),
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
    from loveletter.policies.coverage import coverage
    from loveletter.solving import exact
    from loveletter.solving.runner import open_runner, usable_cores
    from loveletter.tables.exact import select
    from loveletter.tables.store import Store, user_folder

    game, cards = options.read_game(edition, players, deck, face_up, ties, goal)
    if game.house_rules:
        tell("note: house rules use their edition's tables, so those are what is made")
    game = coverage(game).solved
    folder = out or user_folder()
    start_from = Store.at(tables) if tables or not out else None
    if not (minutes > 0 and memory > 0):
        raise LoveLetterError("--minutes and --memory must be above zero")
    if coverage(game).engine == "sampled":
        if target is not None or cards:
            raise LoveLetterError(
                "this game is trained by sampling, as a whole and with no certificate: "
                "give --rounds or --minutes, not --target or face-up cards"
            )
        with (
            _stoppable(),
            open_runner(workers or usable_cores(), scheduler, _say_waiting) as runner,
        ):
            _train(game, folder, start_from, rounds, minutes, runner, as_json)
        return
    if rounds is not None:
        raise LoveLetterError("this game is solved exactly: give --target, not --rounds")

    workers = workers or max(1, min(usable_cores(), int(memory // 3)))
    workers = 1 if scheduler else min(workers, len(select(game, cards)))
    with (
        _stoppable(),
        open_runner(workers, scheduler, _say_waiting) as runner,
        progress_bar("Solving") as update,
    ):
        latest = ""

        def report(progress: exact.Progress) -> None:
            nonlocal latest
            if (kept := progress.finished) is not None:
                latest = f"{set_up_name(kept)}: {kept.certificate.exploitability_pp:.3f} pp"
            whole = progress.certificate
            status = f"{whole.exploitability_pp:.3f} pp; {latest}" if whole else latest
            update(progress.jobs_done, progress.jobs_done + progress.jobs_left, status.strip("; "))

        solved = exact.solve(
            game,
            folder,
            _DEFAULT_TARGET if target is None else target,
            face_up=cards,
            start_from=start_from,
            seconds=60 * minutes,
            memory=int(memory * 1e9 / workers),
            runner=runner,
            progress=report,
        )
    _show(solved, folder, as_json)
    if solved.stopped_by != "target":
        tell(_SHORT_OF_TARGET[solved.stopped_by])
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


def _show(solved: "Solved", folder: Path, as_json: bool) -> None:
    if as_json:
        set_ups = [set_up_json(entry) for entry in solved.set_ups]
        result = {"stopped_by": solved.stopped_by, "folder": str(folder), "set_ups": set_ups}
        print_json(bracket_json(solved.certificate) | result)
        return
    count, megabytes = len(solved.set_ups), sum(entry.size for entry in solved.set_ups) / 1e6
    tables = "1 table" if count == 1 else f"{count} tables"
    lines = [f"{tables}, {megabytes:.2f} MB. New ones are in {printable(str(folder))}"]
    if solved.certificate is None:
        lines.append("Some set-ups have no table yet, so the game has no certificate.")
    else:
        lines.append(bracket_text(solved.certificate))
    if count > 1:
        worst = max(solved.set_ups, key=lambda entry: entry.certificate.exploitability_pp)
        lines.append(f"Weakest: {set_up_name(worst)}, {worst.certificate.exploitability_pp:.4f} pp")
    console().print("\n".join(lines), soft_wrap=True)


def _train(
    game: Game,
    folder: Path,
    start_from: "Store | None",
    rounds: int | None,
    minutes: float,
    runner: "Runner",
    as_json: bool,
) -> None:
    from loveletter.solving.sampled import Progress, train

    seconds = 60 * minutes if math.isfinite(minutes) else None
    with progress_bar("Training") as update:

        def report(progress: Progress) -> None:
            shares = (
                progress.rounds / (progress.target or math.inf),
                progress.seconds / 60 / minutes,
            )
            update(min(1, max(shares)), 1, f"{progress.rounds:,} rounds")

        table = train(
            game,
            folder,
            rounds=rounds,
            seconds=seconds,
            start_from=start_from,
            runner=runner,
            progress=report,
        )
    if as_json:
        print_json(bracket_json(None) | {"rounds": table.rounds, "folder": str(folder)})
        return
    console().print(
        f"The table in {printable(str(folder))} has trained for {table.rounds:,} rounds in all.\n"
        "A sampled table has no certificate. `loveletter exploitability` gives a lower bound.",
        soft_wrap=True,
    )
