"""What a player should know before trusting a piece of advice."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from loveletter.coach.advice.advising import Advice


def warnings_of(advice: "Advice", notes: Iterable[str] = ()) -> Iterator[str]:
    """Each is a sentence. `notes` are those of the record that the advice is about."""
    if advice.off_path and advice.rivals == "solver":
        yield "Someone has made a move that the solver never makes, so the beliefs are less sure."
    if advice.coarse:
        yield "This is a close or uncertain call."
    if any(move.standard_error_pp for move in advice.moves):
        yield "Figures are sampled; ± is one standard error."
    yield from (f"Note: {note}." for note in (*notes, *advice.notes))
