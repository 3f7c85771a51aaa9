"""How well a person plays, over time and beside three bots, and what costs them most."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from loveletter.coach.profiles.findings import Gathered
from loveletter.coach.profiles.games import SavedGame
from loveletter.coach.profiles.reviews import Judged
from loveletter.coach.review.habits import Leak, leaks_among

PLAYERS = ("you", "solver", "counting", "uniform")
_MOST_PERIODS, _LEAST_ROUNDS = 8, 10
_LEAKS = 3

_Round = tuple[SavedGame, list[Judged]]


class Mean(NamedTuple):
    """A mean loss a decision."""

    loss_pp: float
    standard_error_pp: float | None
    """From how much rounds differ, so there is none for a single round."""


class Period(NamedTuple):
    start: float
    end: float
    """When its first and last games were last saved, in seconds since 1970."""
    rounds: int
    decisions: int
    means: dict[str, Mean]
    """For each of `PLAYERS`, all at the person's own decisions."""


class Standing(NamedTuple):
    total: Period | None
    periods: list[Period]
    """Runs of about as many rounds each, oldest first."""
    leaks: tuple[Leak, ...]
    """The three that cost most."""


def standing_of(reviews: Gathered[list[Judged]]) -> Standing:
    rounds = [(game, judged) for game, judged in reviews.rounds if judged]
    if not rounds:
        return Standing(None, [], ())
    count = max(1, min(_MOST_PERIODS, len(rounds) // _LEAST_ROUNDS))
    cuts = [len(rounds) * part // count for part in range(count + 1)]
    periods = [_period(rounds[start:end]) for start, end in itertools.pairwise(cuts)]
    return Standing(_period(rounds), periods, worst_leaks(reviews))


def worst_leaks(reviews: Gathered[list[Judged]]) -> tuple[Leak, ...]:
    return leaks_among(each.mark for _, judged in reviews.rounds for each in judged)[:_LEAKS]


def _period(rounds: Sequence[_Round]) -> Period:
    means = {
        player: _mean([[_loss(each, player) for each in judged] for _, judged in rounds])
        for player in PLAYERS
    }
    decisions = sum(len(judged) for _, judged in rounds)
    return Period(rounds[0][0].saved_at, rounds[-1][0].saved_at, len(rounds), decisions, means)


def _loss(judged: Judged, player: str) -> float:
    return judged.mark.loss_pp if player == "you" else judged.yardsticks[player]


def _mean(rounds: list[list[float]]) -> Mean:
    """Decisions within a round hang together, so rounds are the samples."""
    decisions, count = sum(map(len, rounds)), len(rounds)
    mean = sum(map(sum, rounds)) / decisions
    if count == 1:
        return Mean(mean, None)
    squares = sum((sum(losses) - mean * len(losses)) ** 2 for losses in rounds)
    return Mean(mean, math.sqrt(squares * count / (count - 1)) / decisions)
