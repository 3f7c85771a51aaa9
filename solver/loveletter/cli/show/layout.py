"""Tables and grades, as the coach's commands all show them."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich.table import Table
from rich.text import Text

from loveletter.cli.output import printable

if TYPE_CHECKING:
    from loveletter.coach.advice.verdicts import Verdict

_STYLES = {"inaccuracy": "yellow", "mistake": "dark_orange", "blunder": "red", "unclear": ""}


def grid(headings: Sequence[str], rows: Iterable[Sequence[str]], *, words: str = "") -> Table:
    """The first column holds words, as does the one headed `words`. The others hold numbers."""
    table = Table(box=None, pad_edge=False, show_header=any(headings))
    for place, heading in enumerate(headings):
        is_number = place and heading != words
        table.add_column(Text(heading), justify="right" if is_number else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    return table


def with_error(figure: str, error: float | None, digits: int = 1) -> str:
    return figure if error is None else f"{figure} ± {error:.{digits}f}"


def grade_text(verdict: "Verdict") -> Text:
    """The grade in words, with the loss where the grade rests on it."""
    text = verdict.grade.capitalize()
    if verdict.grade not in ("best", "forced"):
        loss = with_error(f"{verdict.loss_pp:.1f}", verdict.loss_error_pp)
        text += f", {loss} pp lost"
    return Text(text, f"bold {_STYLES.get(verdict.grade, 'green')}")
