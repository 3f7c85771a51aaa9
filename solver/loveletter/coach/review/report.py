"""A review as one HTML page, which runs no script and loads nothing."""

from collections.abc import Sequence
from importlib.resources import files
from typing import NamedTuple

import jinja2

from loveletter.coach.advice.verdicts import THRESHOLDS_PP, Grade
from loveletter.coach.review.reviewing import Review, ReviewedDecision, ReviewedRound
from loveletter.coach.wording import assuming, counted, listed, losses_in, percent
from loveletter.records import event_text
from loveletter.rules import Seat

# --- Where a review's win chances fall on a chart, whose axes both run from 0 to 1.


class Point(NamedTuple):
    x: float
    win: float


class Dot(NamedTuple):
    """A decision: its player's win chance with the advised mix, and with the move made."""

    x: float
    before: float
    after: float
    decision: ReviewedDecision


class Trace(NamedTuple):
    """One player's round, as they could see it. It ends at their share of it, if that is known."""

    seat: Seat
    points: tuple[Point, ...]
    marks: tuple[Dot, ...]


def traces_of(round: ReviewedRound) -> list[Trace]:
    steps, winners = len(round.decisions) + 1, round.log.winners
    marks = [
        Dot((place + 0.5) / steps, each.verdict.win_before, each.verdict.played.win, each)
        for place, each in enumerate(round.decisions)
    ]
    return [
        _trace(seat, [mark for mark in marks if mark.decision.verdict.view.seat == seat], winners)
        for seat in sorted(round.seats)
    ]


def _trace(seat: Seat, marks: list[Dot], winners: Sequence[Seat]) -> Trace:
    points = [Point(mark.x, win) for mark in marks for win in (mark.before, mark.after)]
    if winners:
        points.append(Point(1.0, (seat in winners) / len(winners)))
    return Trace(seat, tuple(points), tuple(marks))


# --- A review as one HTML page, which runs no script and loads nothing.

MAX_ROUNDS_SHOWN = 200
_MISTAKES_SHOWN = 10


def html_report(review: Review) -> str:
    """The summary covers every round, and the last `MAX_ROUNDS_SHOWN` are shown move by move."""
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(percent=percent, counted=counted, listed=listed)
    template = files(__package__).joinpath("report.html").read_text("utf-8")
    rounds = [round for round in review.rounds if round.decisions]
    return environment.from_string(template).render(
        review=review,
        mistakes=review.mistakes[:_MISTAKES_SHOWN],
        rounds=rounds[-MAX_ROUNDS_SHOWN:],
        rounds_left_out=max(0, len(rounds) - MAX_ROUNDS_SHOWN),
        thresholds=dict(reversed(THRESHOLDS_PP.items())),
        marks={Grade.INACCURACY: "?!", Grade.MISTAKE: "?", Grade.BLUNDER: "??"},
        assuming=assuming,
        losses_in=losses_in,
        traces_of=traces_of,
        event_text=event_text,
    )
