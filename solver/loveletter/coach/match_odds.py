"""The odds of a match at every score, from how rounds end when everyone follows the solution."""

import functools
import itertools
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from loveletter.rules import Game, Seat

Score: TypeAlias = tuple[int, ...]
Chances: TypeAlias = NDArray[np.float64]


class Ending(NamedTuple):
    """One way for a round to end, with seat 0 its starter."""

    winners: tuple[Seat, ...]
    tokens: Score


class MatchOdds(NamedTuple):
    shares: Mapping[Score, tuple[float, ...]]
    """Each player's share of the match. Scores and shares run from the next round's starter on."""
    standard_error: float | None
    """The greatest of any share, where they are sampled."""


def odds_from_share(game: Game, first: float) -> MatchOdds:
    """For two players, from the starter's share. The rare shared round is half a win for each."""
    endings = {Ending((0,), (1, 0)): first, Ending((1,), (0, 1)): 1 - first}
    return match_odds(game, {ending: np.array([chance]) for ending, chance in endings.items()})


def match_odds(game: Game, endings: Mapping[Ending, Chances]) -> MatchOdds:
    """Each ending has one chance if that is exact, or else one from each batch of equal size."""
    goal = game.tokens_to_win
    # Rows are estimates: the first from all the batches, and then one from each.
    chances = np.array([[batches.mean(), *batches] for batches in endings.values()])

    @functools.cache
    def shares(score: Score) -> Chances:
        if max(score) >= goal:
            won = np.array(score) >= goal
            return np.tile(won / won.sum(), (chances.shape[1], 1))
        return np.asarray(np.einsum("er,ers->rs", chances, [after(score, e) for e in endings]))

    def after(score: Score, ending: Ending) -> Chances:
        score = tuple([a + b for a, b in zip(score, ending.tokens, strict=True)])
        return np.asarray(sum(started_by(score, s) for s in ending.winners) / len(ending.winners))

    @functools.cache
    def started_by(score: Score, starter: Seat) -> Chances:
        return np.roll(shares(score[starter:] + score[:starter]), starter, axis=1)

    scores = list(itertools.product(range(goal), repeat=game.players))
    found, batches = np.array([shares(score) for score in scores]), chances.shape[1] - 1
    error = float(found[:, 1:].std(1, ddof=1).max() / batches**0.5) if batches > 1 else None
    return MatchOdds(dict(zip(scores, map(tuple, found[:, 0].tolist()), strict=True)), error)
