"""The progress and the result of `solve`, with either engine."""

import contextlib
import math
from collections.abc import Callable, Iterator
from pathlib import Path

from loveletter.cli.output import console, print_json, printable, progress_bar, tell
from loveletter.cli.show.certificates import bracket_json, bracket_text, set_up_json, set_up_name
from loveletter.engines.exact import Solved, SolveProgress
from loveletter.engines.sampled import TrainingProgress

# --- The progress and the result of an exact solve.

_SHORT_OF_TARGET = {
    "time": "The time ran out before the target was met. Run it again to go on.",
    "memory": "The memory cap was reached before the target. Raise --memory, or use fewer workers.",
    "precision": "The target is finer than the solver can reach.",
}


@contextlib.contextmanager
def solving_progress() -> Iterator[Callable[[SolveProgress], None]]:
    with progress_bar("Solving") as update:
        latest = ""

        def report(progress: SolveProgress) -> None:
            nonlocal latest
            if (kept := progress.finished) is not None:
                latest = f"{set_up_name(kept)}: {kept.certificate.exploitability_pp:.3f} pp"
            whole = progress.certificate
            status = f"{whole.exploitability_pp:.3f} pp; {latest}" if whole else latest
            update(progress.jobs_done, progress.jobs_done + progress.jobs_left, status.strip("; "))

        yield report


def show_solved(solved: Solved, folder: Path, as_json: bool) -> None:
    if as_json:
        set_ups = [set_up_json(entry) for entry in solved.set_ups]
        result = {"stopped_by": solved.stopped_by, "folder": str(folder), "set_ups": set_ups}
        print_json(bracket_json(solved.certificate, solved.exact) | result)
    else:
        console().print("\n".join(_summary(solved, folder)), soft_wrap=True)
    if solved.stopped_by != "target":
        tell(_SHORT_OF_TARGET[solved.stopped_by])


def _summary(solved: Solved, folder: Path) -> list[str]:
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
def training_progress(minutes: float) -> Iterator[Callable[[TrainingProgress], None]]:
    with progress_bar("Training") as update:

        def report(progress: TrainingProgress) -> None:
            shares = (
                progress.rounds / (progress.target or math.inf),
                progress.seconds / 60 / minutes,
            )
            update(min(1, max(shares)), 1, f"{progress.rounds:,} rounds")

        yield report


def show_trained(rounds: int, folder: Path, as_json: bool) -> None:
    if as_json:
        print_json(bracket_json(None, exact=False) | {"rounds": rounds, "folder": str(folder)})
        return
    console().print(
        f"The table in {printable(str(folder))} has trained for {rounds:,} rounds in all.\n"
        "A sampled table has no certificate. `loveletter exploitability` gives a lower bound.",
        soft_wrap=True,
    )
