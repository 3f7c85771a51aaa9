"""The odds of a match at every score, from how rounds end when everyone follows the solution."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from loveletter.policies.long_matches import Chances, Counts, SampledShares, Score
from loveletter.rules import Game, Seat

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
    goal, players = game.tokens_to_win, game.players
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
