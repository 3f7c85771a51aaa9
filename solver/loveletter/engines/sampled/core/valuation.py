"""Beliefs and the worth of each move, against a model of the rivals.

The work is counted in moves played and not in seconds, so a busy machine gives the same answer.
"""

import math
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from loveletter._cancelling import check_cancelled
from loveletter.engines.sampled.core.beliefs import Model, Numbers, Reader, Reading
from loveletter.engines.sampled.core.cards import SEATS, Ints
from loveletter.engines.sampled.core.futures import (
    LISTED_ENDINGS,
    Draws,
    Endings,
    Stack,
    Worth,
    list_endings,
    play_out,
)
from loveletter.engines.sampled.core.lineup import Lineup, Player, line_up
from loveletter.engines.sampled.core.playout import Workspace, workspace
from loveletter.engines.sampled.core.translation import encode_move
from loveletter.rules import Card, Game, Move, Play, Seat, View
from loveletter.rules.moves import cards_named
from loveletter.rules.steps import Guess, Redraw

# --- Moves tried in the same rounds, with more rounds for those that might be the best.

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


# --- The valuation.

_RACING_EFFORT = 46_000  # moves played
_FIRST_DRAWS, _DRAWS_FOR_ALL, _MOST_DRAWS = 64, 256, 4096
_FEW_MOVES = 8  # More than these are thinned early, if they cannot all afford their draws.
_FOR_ALL_SHARE = 0.25  # of the effort, until which no move leaves the race
_MOST_SEAT_EFFORTS = 11  # effort × players: a move takes longer to choose at a larger table
_HOPE = 2.0  # a move stays in the race while it trails by fewer standard errors than these
_MOST_LISTED_LINES = 12_000  # deals × moves


class ValuationTask(NamedTuple):
    view: View
    moves: Sequence[Move]
    model: Model
    priors: Numbers
    """By seat and type."""
    table: Player
    """How the viewer plays on."""
    worth: Worth
    handicap: Numbers
    """By move: added to its value in deciding which moves deserve the work."""
    shares_misses: bool
    """Whether rivals are taken to learn nothing from which card a missed guess named."""
    also: Collection[Move] = ()
    """Moves to value as closely as the best, without changing any other's value."""


@dataclass(frozen=True)
class Valuation:
    means: Numbers
    """By measure and move."""
    errors: Numbers
    """Standard errors of the first measure."""
    first_means: Numbers
    """As they stood before the moves in `also` were looked at again."""
    gap_errors: Numbers
    """Of each move's distance from the best, at that time."""
    beliefs: Numbers
    """By seat and card."""
    cut_short: bool = False


class _Clock:
    def __init__(self, seconds: float | None) -> None:
        self._last = time.monotonic()
        self._deadline = self._last + (math.inf if seconds is None else seconds)
        self.cut_short = False

    def allows_more(self, share: float = 1.0) -> bool:
        """Whether a stage twice as long as the last would fit in this share of the time left."""
        now = time.monotonic()
        fits, self._last = 2 * (now - self._last) < share * (self._deadline - now), now
        self.cut_short |= not fits
        return fits


def usual_effort(game: Game) -> float:
    """Longer rounds take more moves to play out, and their results vary more."""
    return (max(16, sum(game.deck)) / 16) ** 2


def value_moves(
    question: ValuationTask, seed: int, seconds: float | None = None, effort: float = 1.0
) -> Valuation:
    """The same question and seed give the same result, unless that is `cut_short`."""
    view, clock = question.view, _Clock(seconds)
    usual = usual_effort(view.game)
    reader = Reader(view, question.model, question.priors, seed)
    moves = np.array([encode_move(view.game, move, view.hand) for move in question.moves])
    lineup = line_up([*(each.player for each in question.model.types), question.table])
    cards_left = view.deck_size + (len(view.hand) - 1) * view.is_returning
    reading = reader.read_all() if cards_left <= 1 - _may_answer(view) else None
    is_short = reading and len(reading.weights) * len(moves) * cards_left <= _MOST_LISTED_LINES
    if reading and is_short and (listed := _listed(question, reading, lineup, moves)):
        return listed
    reading = reading or reader.read_enough(effort * usual, lambda: clock.allows_more(0.5))
    effort *= _RACING_EFFORT * min(usual, _MOST_SEAT_EFFORTS / view.game.players)
    return _raced(question, reading, lineup, moves, seed, clock, effort)


def _may_answer(view: View) -> bool:
    """Whether this turn can have a decision out of turn, so that someone may yet decide twice."""
    guesses = (s for c in view.hand for s in view.game.action[c].steps if isinstance(s, Guess))
    is_answering = view.choice is not None and not view.is_returning
    return is_answering or any(Redraw(optional=True) in guess.hit for guess in guesses)


def _listed(
    question: ValuationTask, reading: Reading, lineup: Lineup, moves: Ints
) -> Valuation | None:
    types = np.pad(reading.types, ((0, 0), (0, 0), (0, 1)))
    types[:, question.view.seat] = np.arange(types.shape[2]) == types.shape[2] - 1
    endings, chances = np.full(LISTED_ENDINGS, -1), np.zeros((len(moves), LISTED_ENDINGS))
    states, weights = reading.states, reading.weights
    if not list_endings(lineup, states, weights, types, moves, Stack.new(), endings, chances):
        return None
    worth = question.worth(Endings.of(endings[endings >= 0], question.view.game.players))
    means = np.einsum("wo,mo->wm", worth, chances[:, endings >= 0] / chances.sum(1, keepdims=True))
    no_error = np.zeros(len(moves))
    return Valuation(means, no_error, means, no_error, reading.beliefs())


def _raced(
    question: ValuationTask,
    reading: Reading,
    lineup: Lineup,
    moves: Ints,
    seed: int,
    clock: _Clock,
    effort: float,
) -> Valuation:
    view, beliefs = question.view, reading.beliefs()
    draws = _draws(question, reading, lineup, _stand_ins(question, moves, beliefs), seed)
    seats = Lineup(np.zeros(SEATS, np.int64), lineup.networks)
    work = workspace(view.game)
    work.shares_misses = question.shares_misses
    race = Race(seats, work, draws, moves, question.worth, question.handicap)
    _run(race, clock, effort)
    means = first_means = np.array([race.means(measure) for measure in race.worth])
    errors, gap_errors = race.errors()
    again = np.array([move in question.also for move in question.moves])
    if (race.lengths[again] < race.lengths.max()).any() and clock.allows_more():
        race.run(again, race.lengths.max())
        means, errors = (
            np.array([race.means(measure) for measure in race.worth]),
            race.errors().of_value,
        )
    return Valuation(means, errors, first_means, gap_errors, beliefs, clock.cut_short)


def _run(race: Race, clock: _Clock, effort: float) -> None:
    """Every move for a start. Then the draws are doubled for those that might still be best."""
    running, length, step = np.ones(len(race.lengths), bool), 0, _FIRST_DRAWS
    while True:
        spent = race.effort
        race.run(running, length := length + step)
        race.choose_leader()
        affordable = int((effort - race.effort) * step / (race.effort - spent))
        step = min(length, _MOST_DRAWS - length, max(affordable, _DRAWS_FOR_ALL - length))
        if step < max(_FIRST_DRAWS, length // 4) or not clock.allows_more():
            break
        if length >= _DRAWS_FOR_ALL and race.effort > _FOR_ALL_SHARE * effort:
            hopeful = race.scores() + _HOPE * race.errors().of_gap > 0
            running = hopeful & (race.lengths >= _DRAWS_FOR_ALL)
            running[race.leader] = True
        elif affordable < _DRAWS_FOR_ALL - length and running.sum() > _FEW_MOVES:
            scores = np.where(running, race.scores(), -np.inf)
            running = scores >= np.sort(scores)[-max(_FEW_MOVES, running.sum() // 3)]
    # A move that left the race may have come out ahead since, as the leader's luck evened out.
    while (ahead := (race.scores() > 0) & (race.lengths < length)).any():
        race.run(ahead, length)
        race.choose_leader()


def _draws(
    question: ValuationTask, reading: Reading, lineup: Lineup, misses: Ints, seed: int
) -> Draws:
    """Deals by their weights, evenly spaced, and in each a type for every rival."""
    rng, count = np.random.default_rng(abs(seed)), _MOST_DRAWS
    marks = (rng.permutation(count) + rng.random()) / count
    bounds = np.cumsum(reading.weights)
    deal = np.minimum(np.searchsorted(bounds, marks * bounds[-1]), len(bounds) - 1)
    lots = rng.random((count, question.view.game.players, 1))
    types = (reading.types.cumsum(-1)[deal][..., :-1] < lots).sum(-1)
    types[:, question.view.seat] = -1
    luck = int(rng.integers(2**63))
    return Draws(reading.states, deal, lineup.players[types], luck, misses)


def _stand_ins(question: ValuationTask, moves: Ints, beliefs: Numbers) -> Ints:
    """For each guess, the two likeliest with its card at its target."""
    game, stand_ins = question.view.game, np.stack([moves, moves], 1)
    alike: defaultdict[tuple[Card, Seat], dict[int, float]] = defaultdict(dict)
    for option, move in enumerate(question.moves):
        if isinstance(move, Play) and move.target is not None and move.named is not None:
            named = [game.index[card] for card in cards_named(game, move)]
            alike[move.card, move.target][option] = beliefs[move.target, named].sum()
    for chances in alike.values():
        stand_ins[list(chances)] = moves[sorted(chances, key=chances.__getitem__, reverse=True)[:2]]
    return stand_ins
