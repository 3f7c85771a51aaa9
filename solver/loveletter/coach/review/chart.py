"""Where a review's win chances fall on a chart, whose axes both run from 0 to 1."""

from collections.abc import Sequence
from typing import NamedTuple

from loveletter.coach.review.reviewing import ReviewedDecision, ReviewedRound
from loveletter.rules import Seat


class Point(NamedTuple):
    x: float
    win: float


class Mark(NamedTuple):
    """A decision: its player's win chance with the advised mix, and with the move made."""

    x: float
    before: float
    after: float
    decision: ReviewedDecision


class Trace(NamedTuple):
    """One player's round, as they could see it. It ends at their share of it, if that is known."""

    seat: Seat
    points: tuple[Point, ...]
    marks: tuple[Mark, ...]


def traces_of(round: ReviewedRound) -> list[Trace]:
    steps, winners = len(round.decisions) + 1, round.log.winners
    marks = [
        Mark((place + 0.5) / steps, each.verdict.win_before, each.verdict.played.win, each)
        for place, each in enumerate(round.decisions)
    ]
    return [
        _trace(seat, [mark for mark in marks if mark.decision.verdict.view.seat == seat], winners)
        for seat in sorted(round.seats)
    ]


def _trace(seat: Seat, marks: list[Mark], winners: Sequence[Seat]) -> Trace:
    points = [Point(mark.x, win) for mark in marks for win in (mark.before, mark.after)]
    if winners:
        points.append(Point(1.0, (seat in winners) / len(winners)))
    return Trace(seat, tuple(points), tuple(marks))
