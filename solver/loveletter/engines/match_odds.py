"""The odds of a match at every score, from how rounds end when everyone follows the solution."""

import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from loveletter.rules import Game, Seat

# --- The odds of a match that has too many scores to work through, from matches played in advance.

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


# --- The odds of a match at every score, from how rounds end when everyone follows the solution.

_MOST_WORK = 8_000_000  # scores × ways × players: about a second, and 100 MB


__all__ = [
    "Chances",
    "Ending",
    "MatchOdds",
    "Score",
    "endings_of",
    "match_odds",
    "odds_from_chances",
]


class Ending(NamedTuple):
    """One way for a round to end, with seat 0 its starter."""

    winners: tuple[Seat, ...]
    tokens: Score


class MatchOdds(NamedTuple):
    shares: Mapping[Score, tuple[float, ...]]
    """Each player's share of the match. Scores and shares run from the next round's starter on.

    Any score can be looked up. Where there are very many, not all are listed.
    """
    standard_error: float | None
    """The greatest of any share, where they are sampled."""
    goal: int

    def of(self, seat: Seat, score: Score, starters: Sequence[Seat]) -> float:
        """A seat's share, at a score by seat, if any of `starters` may begin the next round."""
        goal = self.goal
        if champions := sum(tokens >= goal for tokens in score):
            return (score[seat] >= goal) / champions
        shares = (self.shares[score[first:] + score[:first]][seat - first] for first in starters)
        return sum(shares) / len(starters)


def odds_from_chances(game: Game, endings: Mapping[Ending, float]) -> MatchOdds:
    """Where the chances are not sampled."""
    return match_odds(game, {ending: np.array([chance]) for ending, chance in endings.items()})


def endings_of(
    won: NDArray[np.int64], tokens: NDArray[np.int64], batches: int = 1
) -> dict[Ending, Chances]:
    """From who won and the tokens gained, by round and seat, in rounds that seat 0 started."""
    endings: defaultdict[Ending, Chances] = defaultdict(lambda: np.zeros(batches))
    rows = zip(map(tuple, won.tolist()), map(tuple, tokens.tolist()), strict=True)
    counts = Counter((index % batches, row) for index, row in enumerate(rows))
    for (batch, (flags, gained)), times in counts.items():
        winners = tuple(seat for seat, flag in enumerate(flags) if flag)
        endings[Ending(winners, gained)][batch] = times * batches / len(won)
    return endings


def match_odds(game: Game, endings: Mapping[Ending, Chances]) -> MatchOdds:
    """Each ending has one chance, or else one from each of several batches of equal size."""
    goal, players = game.goal, game.players
    # A way on is an ending and its next starter. Its estimates: from all batches, then from each.
    # After a round that nobody won, anyone may start.
    paying = {ending: ending.winners or range(players) for ending in endings if any(ending.tokens)}
    ways = [(ending, starter) for ending, firsts in paying.items() for starter in firsts]
    estimates = {ending: np.array([each.mean(), *each]) for ending, each in endings.items()}
    batches = len(next(iter(endings.values())))
    chances = np.array([estimates[e] / len(paying[e]) for e, _ in ways]).reshape(-1, batches + 1)
    unpaid = sum((estimates[e] for e in endings if e not in paying), np.zeros(batches + 1))
    gains = np.array([e.tokens for e, _ in ways], np.int64).reshape(-1, players)
    starters = np.array([starter for _, starter in ways], np.int64)
    if goal**players * max(1, len(ways)) * players > _MOST_WORK or unpaid.max() > 1 - 1e-9:
        sampled = SampledShares(goal, chances[:, 1:], gains, starters, unpaid[1:])
        return MatchOdds(sampled, sampled.standard_error, goal)
    return _worked_out(goal, chances, gains, starters[:, None], unpaid)


def _worked_out(
    goal: int, chances: Chances, gains: Counts, starters: Counts, unpaid: Chances
) -> MatchOdds:
    """From the highest scores down. `unpaid` is the chance of a round that pays nobody."""
    players = gains.shape[1]
    each_way, seats = np.arange(len(gains))[:, None], np.arange(players)

    scores = np.array(list(itertools.product(range(goal), repeat=players)))
    shares = np.zeros((len(scores), players, chances.shape[1]))
    for total in range(players * (goal - 1), -1, -1):  # Every way adds to the total.
        here = np.flatnonzero(scores.sum(1) == total)
        after = scores[here, None] + gains
        champions = after >= goal
        turned = np.minimum(after, goal - 1)[:, each_way, (seats + starters) % players]
        places = turned @ goal ** seats[::-1]
        later = shares[places[..., None], (seats - starters) % players]
        ended = champions / np.maximum(1, champions.sum(-1, keepdims=True))
        later = np.where(champions.any(-1)[..., None, None], ended[..., None], later)
        shares[here] = np.einsum("we,hwse->hse", chances, later)
        # An unpaid round leaves the score, and then each player is as likely to start.
        turns = (seats + seats[:, None]) % players
        places = scores[here][:, turns] @ goal ** seats[::-1]
        by_starter = shares[places[..., None], (seats - seats[:, None]) % players]
        shares[here] += by_starter.mean(1) * unpaid / (1 - unpaid)

    batches = chances.shape[1] - 1
    error = float(shares[..., 1:].std(-1, ddof=1).max() / batches**0.5) if batches > 1 else None
    rows = zip(scores.tolist(), shares[..., 0].tolist(), strict=True)
    return MatchOdds({tuple(score): tuple(row) for score, row in rows}, error, goal)
