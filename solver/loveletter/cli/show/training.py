"""The progress and the result of training a sampled table."""

import contextlib
import math
from collections.abc import Callable, Iterator
from pathlib import Path

from loveletter.cli.output import console, print_json, printable
from loveletter.cli.progress_bar import progress_bar
from loveletter.cli.show.certificates import bracket_json
from loveletter.solving.sampled import Progress


@contextlib.contextmanager
def training_progress(minutes: float) -> Iterator[Callable[[Progress], None]]:
    with progress_bar("Training") as update:

        def report(progress: Progress) -> None:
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
