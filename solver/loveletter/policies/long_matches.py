"""The odds of a match that has too many scores to work through, from matches played in advance."""

import functools
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Score: TypeAlias = tuple[int, ...]
Chances: TypeAlias = NDArray[np.float64]
Counts: TypeAlias = NDArray[np.int64]

_MATCHES = 10_000
_NEVER = 255  # A match has fewer rounds that pay: eight players can hold 8 × 19 tokens.


class SampledShares(dict[Score, tuple[float, ...]]):
    """It lists the scores at which all but the starter are level, and looks up any other.

    How rounds end does not depend on the score, so the same matches serve for every score: whoever
    first gains the tokens that they lack has won.
    """

    def __init__(
        self, goal: int, chances: Chances, gains: Counts, starters: Counts, unpaid: Chances
    ) -> None:
        """`chances` are by way and batch, and `unpaid` by batch, as in `match_odds`."""
        rng, self._goal = np.random.default_rng(0), goal
        self._batches, players = len(unpaid), gains.shape[1]
        played = [
            _rounds_needed(rng, _MATCHES // len(unpaid), goal, each, gains, starters, stall)
            for each, stall in zip(chances.T, unpaid, strict=True)
        ]
        self._needed = np.concatenate(played, axis=2)
        self._remembered = functools.lru_cache(maxsize=1 << 14)(self._shares)
        level = (
            (mine, *[theirs] * (players - 1)) for mine in range(goal) for theirs in range(goal)
        )
        super().__init__((score, self._shares(score)) for score in level)

    def __missing__(self, score: Score) -> tuple[float, ...]:
        return self._remembered(score)

    @property
    def standard_error(self) -> float:
        """The greatest of any listed share. One batch shows only the error of the matches."""
        if self._batches == 1:
            return float(0.5 / _MATCHES**0.5)
        by_batch = [self._won(s).reshape(len(s), self._batches, -1).mean(2) for s in self]
        return float(np.std(by_batch, axis=2, ddof=1).max() / self._batches**0.5)

    def _shares(self, score: Score) -> tuple[float, ...]:
        return tuple(self._won(score).mean(1).tolist())

    def _won(self, score: Score) -> Chances:
        """By seat and match."""
        rounds = self._needed[np.arange(len(score)), self._goal - 1 - np.array(score)]
        champions = rounds == rounds.min(0)
        return np.asarray(champions / champions.sum(0))


def _rounds_needed(
    rng: np.random.Generator,
    matches: int,
    goal: int,
    chances: Chances,
    gains: Counts,
    starters: Counts,
    unpaid: float,
) -> NDArray[np.uint8]:
    """By seat, tokens less one, and match: the round in which the seat had gained so many."""
    players = gains.shape[1]
    needed = np.full((players, goal, matches), _NEVER, np.uint8)
    tokens, starter = np.zeros((players, matches), np.int64), np.zeros(matches, np.int64)
    seats, steps, number = np.arange(players)[:, None], np.arange(goal)[:, None], 0
    while chances.any() and tokens.max(0).min() < goal:
        anyone = rng.integers(players, size=matches)
        starter = np.where(rng.random(matches) < unpaid, anyone, starter)
        ways = rng.choice(len(chances), matches, p=chances / chances.sum())
        tokens += gains[ways, (seats - starter) % players]
        starter = (starter + starters[ways]) % players
        needed[(tokens[:, None] > steps) & (needed == _NEVER)] = number
        number += 1
    return needed
