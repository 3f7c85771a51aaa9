"""A review as one HTML page, which runs no script and loads nothing."""

from importlib.resources import files

import jinja2

from loveletter.coach.advice.verdicts import THRESHOLDS_PP
from loveletter.coach.review.reviewing import Review
from loveletter.coach.wording import assuming, counted, listed, losses_in, percent
from loveletter.records import event_text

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
        assuming=assuming,
        losses_in=losses_in,
        event_text=event_text,
    )
