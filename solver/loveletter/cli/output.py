"""Results go to standard output, and everything else to standard error."""

import json
import sys

from rich.console import Console

from loveletter._text import printable as printable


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
