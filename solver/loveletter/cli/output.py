"""Results go to standard output, and everything else to standard error."""

import contextlib
import json
import sys
import time
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from loveletter._text import printable as printable

_SECONDS_BETWEEN_LINES = 30


def console(*, stderr: bool = False) -> Console:
    """A console that never reads markup or emoji codes, so that users' text stays text."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def print_json(result: object) -> None:
    sys.stdout.write(json.dumps(result, indent=2, allow_nan=False) + "\n")
    sys.stdout.flush()


def tell(text: str) -> None:
    """On standard error, unwrapped."""
    console(stderr=True).print(printable(text), soft_wrap=True)


def report_error(error: Exception) -> None:
    tell(f"error: {error}")


@contextlib.contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float, float, str], None]]:
    """Gives a function of the work done, the work in all, and a status.

    Without a terminal there is an occasional plain line in place of the bar.
    """
    from loveletter.kernels.cache import announcing_compilation

    errors, printed = console(stderr=True), time.monotonic()
    columns = TextColumn(title), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    status_column = TextColumn("{task.description}", markup=False)
    bar = Progress(*columns, status_column, console=errors, disable=not errors.is_terminal)
    task = bar.add_task("", total=None)

    def update(done: float, total: float, status: str) -> None:
        nonlocal printed
        bar.update(task, completed=done, total=total, description=status)
        if bar.disable and time.monotonic() - printed > _SECONDS_BETWEEN_LINES:
            printed = time.monotonic()
            errors.print(f"{title}: {done / max(total, 1):.0%} {status}", soft_wrap=True)

    with announcing_compilation(say_compiling), contextlib.nullcontext() if bar.disable else bar:
        yield update


def say_compiling() -> None:
    tell("Compiling for this machine, which happens once.")
