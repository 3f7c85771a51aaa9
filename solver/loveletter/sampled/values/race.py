"""Moves tried in the same rounds, with more rounds for those that might be the best."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from loveletter._cancelling import check_cancelled
from loveletter.sampled.beliefs.models import Numbers
from loveletter.sampled.game.cards import Ints
from loveletter.sampled.play.rollouts import Workspace
from loveletter.sampled.players.lineup import Lineup
from loveletter.sampled.values.endings import Endings, Worth
from loveletter.sampled.values.futures import Draws, play_out

_FEW_DEALS = 30
_ROLLOUTS_AT_ONCE = 400  # between one chance to cancel and the next


class Errors(NamedTuple):
    """Standard errors, by move."""

    of_value: Numbers
    of_gap: Numbers
    """Of the difference from the leader, in which much of the luck cancels."""


class Race:
    """A move's `handicap` is added to its value in choosing the leader."""

    def __init__(
        self,
        lineup: Lineup,
        work: Workspace,
        draws: Draws,
        moves: Ints,
        worth: Worth,
        handicap: Numbers,
    ) -> None:
        self._lineup, self._work, self._draws, self._moves = lineup, work, draws, moves
        self._worth_of, self._handicap = worth, handicap
        self._places: dict[int, int] = {}
        self.worth = worth(Endings.of(np.zeros(0, np.int64), work.state.rules.players))
        """By measure, and by each ending that has been met."""
        self._endings = np.zeros((len(moves), len(draws.deal)), np.int64)
        self._outcomes = np.zeros((len(moves), len(draws.deal)), np.int32)  # places in `worth`
        self.lengths = np.zeros(len(moves), np.int64)
        """The draws in which each move has been tried."""
        self.leader = 0
        """Of the moves that have been tried most."""

    @property
    def effort(self) -> int:
        """In moves played."""
        return int(self._work.moves)

    def run(self, options: NDArray[np.bool_], length: int) -> None:
        """Tries these moves until they have met so many draws."""
        starts = np.where(options, self.lengths, length)
        rounds = self._lineup, self._work, self._draws, self._moves
        stride = max(1, _ROLLOUTS_AT_ONCE // max(1, int(options.sum())))
        for first in range(starts.min(), length, stride):
            check_cancelled()
            play_out(*rounds, np.maximum(starts, first), min(first + stride, length), self._endings)
        is_new = np.arange(length) >= starts[:, None]
        self._outcomes[:, :length][is_new] = self._placed(self._endings[:, :length][is_new])
        self.lengths[options] = np.maximum(self.lengths[options], length)

    def choose_leader(self) -> None:
        longest = np.flatnonzero(self.lengths == self.lengths.max())
        values = self.worth[0][self._outcomes[longest, : self.lengths.max()]].mean(1)
        self.leader = int(longest[(values + self._handicap[longest]).argmax()])

    def scores(self) -> Numbers:
        """By move, its value and handicap less the leader's."""
        scores = self.means(self.worth[0]) + self._handicap
        return np.asarray(scores - scores[self.leader])

    def means(self, worth: Numbers) -> Numbers:
        """By move. One that has left the race is corrected for the luck of its draws, by
        regression on the leader's results in them."""
        means, led = np.zeros(len(self._moves)), self._led(worth)
        for options, results, slopes in self._by_length(worth):
            luck = led[: results.shape[1]].mean() - led.mean()
            means[options] = np.clip(
                results.mean(1) - slopes * luck, results.min(1), results.max(1)
            )
        return means

    def errors(self) -> Errors:
        errors, led = np.zeros((2, len(self._moves))), self._led(self.worth[0])
        (lead_error,) = self._errors(led[None])
        for options, results, slopes in self._by_length(self.worth[0]):
            own = self._errors(results - slopes[:, None] * led[: results.shape[1]])
            errors[:, options] = np.hypot(own, np.array([slopes, 1 - slopes]) * lead_error)
        return Errors(*errors)

    def _placed(self, endings: Ints) -> Ints:
        """The place of each in `worth`, which grows to hold them."""
        kinds, which = np.unique(endings, return_inverse=True)
        if new := [ending for ending in kinds.tolist() if ending not in self._places]:
            self._places |= {ending: place for place, ending in enumerate(new, len(self._places))}
            met = Endings.of(np.array(new), self._work.state.rules.players)
            self.worth = np.hstack([self.worth, self._worth_of(met)])
        return np.array([self._places[ending] for ending in kinds.tolist()], np.int64)[which]

    def _led(self, worth: Numbers) -> Numbers:
        return np.asarray(worth[self._outcomes[self.leader, : self.lengths[self.leader]]])

    def _by_length(self, worth: Numbers) -> Iterator[tuple[NDArray[np.bool_], Numbers, Numbers]]:
        """The moves that have met the same draws, their results, and their slopes on the leader."""
        led = self._led(worth)
        for length in set(self.lengths.tolist()):
            options, swings = self.lengths == length, led[:length] - led[:length].mean()
            results = worth.take(self._outcomes[options, :length])
            slopes = np.einsum("md,d->m", results, swings) / max((swings**2).sum(), 1e-9)
            yield options, results, np.clip(slopes, -1, 1)

    def _errors(self, results: Numbers) -> Numbers:
        """Of each row's mean. Draws of one sampled deal are not independent, so they are summed."""
        length = results.shape[1]
        swings, deal = results - results.mean(1, keepdims=True), self._draws.deal[:length]
        squares = [(np.bincount(deal, row) ** 2).sum() for row in swings]
        errors, deals = np.sqrt(squares) / length, np.count_nonzero(np.bincount(deal))
        if deals < _FEW_DEALS:  # too few to show their own spread
            return np.asarray(np.maximum(errors, swings.std(1) / deals**0.5))
        return np.asarray(errors)
