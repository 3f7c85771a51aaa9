"""Beliefs and the worth of each move, against a model of the rivals.

The work is counted in moves played and not in seconds, so the answer is the same however busy the
machine is, and however many cores it has.
"""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from loveletter._cancelling import check_cancelled
from loveletter.engines.runner import usable_cores
from loveletter.engines.sampled.beliefs import Model, Reader, Reading, read_enough
from loveletter.engines.sampled.core.cards import SEATS, Ints, Numbers
from loveletter.engines.sampled.core.futures import (
    LISTED_ENDINGS,
    Draws,
    Endings,
    Stack,
    Worth,
    list_endings,
    play_out,
)
from loveletter.engines.sampled.core.lineup import Lineup, line_up
from loveletter.engines.sampled.core.playout import workspace
from loveletter.engines.sampled.core.translation import encode_move
from loveletter.kernels.rows import Floats
from loveletter.rules import Card, Game, Move, Play, Seat, View
from loveletter.rules.moves import cards_named
from loveletter.rules.steps import Guess, Redraw

_ENOUGH_DEALS, _READING_MOVES, _RACING_MOVES = 2000, 12_000, 46_000  # at an effort of 1
_FIRST_DRAWS, _DRAWS_FOR_ALL, _MOST_DRAWS = 64, 256, 4096
_FEW_MOVES = 8  # More than these are thinned early, if they cannot all afford their draws.
_FOR_ALL_SHARE = 0.25  # of the usual work, until which no move leaves the race
_MOST_SEAT_EFFORTS = 11  # effort × players: a move takes longer to choose at a larger table
_HOPE = 2.0  # a move stays in the race while it trails by fewer standard errors than these
_MOST_LISTED_LINES = 12_000  # deals × moves
_FEW_DEALS = 30
_ROLLOUTS_AT_ONCE = 1000  # on one thread, between one chance to cancel and the next
_MOST_READERS, _MOST_THREADS = 4, 8
_READING_SHARE = 0.2  # of the progress

_In = TypeVar("_In")
_Out = TypeVar("_Out")


class ValuationTask(NamedTuple):
    view: View
    moves: Sequence[Move]
    model: Model
    priors: Numbers
    """By seat and type."""
    network: Floats
    """How the viewer plays on."""
    worth: Worth
    handicap: Numbers
    """By move: added to its value in deciding which moves deserve the work."""
    shares_misses: bool
    """Whether rivals are taken to learn nothing from which card a missed guess named."""
    also: Collection[Move] = ()
    """Moves to value as closely as the best, without changing any other's value."""


class Estimate(NamedTuple):
    means: Numbers
    """By measure and move."""
    errors: Numbers
    """By move, the standard error of the first measure."""
    gap_errors: Numbers
    """The same of its distance from the best move's, in which much of the luck cancels."""


class Valuation(NamedTuple):
    first: Estimate
    """Before the moves in `also` were looked at again, so that those cannot change the mix."""
    last: Estimate
    beliefs: Numbers | None
    """By seat and card. `None` if they are the counting odds."""
    effort: float
    cut_short: bool = False


def value_moves(
    task: ValuationTask,
    seed: int,
    seconds: float | None = None,
    effort: float = 1.0,
    progress: Callable[[float], None] | None = None,
) -> Valuation:
    """The same task, seed and effort give the same result, unless that is `cut_short`.

    `progress` is given the share of the work that is done. A clear call ends before all of it is.
    """
    view, pace = task.view, _Pace(effort, seconds, progress)
    moves = np.array([encode_move(view.game, move, view.hand) for move in task.moves])
    lineup = line_up([*(each.player for each in task.model.types), task.network], task.network)
    cards_left = view.deck_size + (len(view.hand) - 1) * view.is_returning
    is_late = cards_left <= 1 - _may_answer(view)
    reading = Reader(view, task.model, task.priors, seed).read_all() if is_late else None
    is_short = reading and len(reading.weights) * len(moves) * cards_left <= _MOST_LISTED_LINES
    if reading and is_short and (listed := _listed(task, reading, lineup, moves)):
        return Valuation(listed, listed, reading.beliefs(view), effort)
    with pace.pool:
        reading = reading or _read(task, seed, pace)
        beliefs, count = reading.beliefs(view), int(_MOST_DRAWS * max(1.0, effort))
        draws = _draws(task, reading, lineup, moves[_stand_ins(task, beliefs)], seed, count)
        size = min(_length_of(view.game), _MOST_SEAT_EFFORTS / view.game.players)
        race = _Race(task, lineup, draws, moves, pace, effort * size * _RACING_MOVES)
        race.run()
        first = race.estimate()
        last = race.estimate() if race.catch_up(task.also) else first
    return Valuation(first, last, beliefs, effort, pace.cut_short)


def _length_of(game: Game) -> float:
    """Longer rounds take more moves to play out, and their results vary more."""
    return (max(16, sum(game.deck)) / 16) ** 2


def _read(task: ValuationTask, seed: int, pace: "_Pace") -> Reading:
    readers = [
        Reader(task.view, task.model, task.priors, _MOST_READERS * seed + number)
        for number in range(min(_MOST_READERS, math.ceil(pace.effort)))
    ]
    deals = _ENOUGH_DEALS * max(1.0, pace.effort)
    moves = _READING_MOVES * pace.effort * _length_of(task.view.game)

    def may_go_on() -> bool:
        pace.report(_READING_SHARE * min(1, sum(each.moves_played for each in readers) / moves))
        return pace.allows_more(0.5)

    return read_enough(readers, deals, moves, may_go_on, pace.each)


def _may_answer(view: View) -> bool:
    """Whether this turn can have a decision out of turn, so that someone may yet decide twice."""
    guesses = (s for c in view.hand for s in view.game.action[c].steps if isinstance(s, Guess))
    is_answering = view.choice is not None and not view.is_returning
    return is_answering or any(Redraw(optional=True) in guess.hit for guess in guesses)


def _listed(task: ValuationTask, reading: Reading, lineup: Lineup, moves: Ints) -> Estimate | None:
    types = np.pad(reading.types, ((0, 0), (0, 0), (0, 1)))
    types[:, task.view.seat] = np.arange(types.shape[2]) == types.shape[2] - 1
    endings, chances = np.full(LISTED_ENDINGS, -1), np.zeros((len(moves), LISTED_ENDINGS))
    stack = Stack.new()
    for deals, played in _as_played(task, reading, moves):
        some = reading.states[deals], reading.weights[deals], types[deals]
        if not list_endings(lineup, *some, played, stack, endings, chances):
            return None
    worth = task.worth(Endings.of(endings[endings >= 0], task.view.game.players))
    means = np.einsum("wo,mo->wm", worth, chances[:, endings >= 0] / chances.sum(1, keepdims=True))
    return Estimate(means, *np.zeros((2, len(moves))))


def _as_played(task: ValuationTask, reading: Reading, moves: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Deals, each lot with the moves to play in it: as in a rollout, a miss has a stand-in."""
    hands = reading.states["hand"]
    guesses = [*_guesses(task)] if task.shares_misses else []
    if not guesses:
        yield np.arange(len(hands)), moves
        return
    hits = np.ones((len(hands), len(moves)), bool)
    for option, _, target, named in guesses:
        hits[:, option] = np.isin(hands[:, target], named)
    first, second = _stand_ins(task, reading.beliefs(task.view)).T
    lots, which = np.unique(np.packbits(hits, 1), axis=0, return_inverse=True)
    for lot in range(len(lots)):
        deals = np.flatnonzero(which == lot)
        hit = hits[deals[0]]
        yield deals, np.where(hit, moves, moves[np.where(hit[first], second, first)])


def _draws(
    task: ValuationTask, reading: Reading, lineup: Lineup, misses: Ints, seed: int, count: int
) -> Draws:
    """Deals by their weights, evenly spaced, and in each a type for every rival."""
    rng = np.random.default_rng(abs(seed))
    marks = (rng.permutation(count) + rng.random()) / count
    bounds = np.cumsum(reading.weights)
    deal = np.minimum(np.searchsorted(bounds, marks * bounds[-1]), len(bounds) - 1)
    lots = rng.random((count, task.view.game.players, 1))
    types = (reading.types.cumsum(-1)[deal][..., :-1] < lots).sum(-1)
    types[:, task.view.seat] = -1
    luck = int(rng.integers(2**63))
    return Draws(reading.states, deal, lineup.players[types], luck, misses)


def _stand_ins(task: ValuationTask, beliefs: Numbers) -> Ints:
    """For each guess, the places of the two likeliest with its card at its target."""
    stand_ins = np.arange(len(task.moves))[:, None].repeat(2, 1)
    alike: defaultdict[tuple[Card, Seat], dict[int, float]] = defaultdict(dict)
    for option, card, target, named in _guesses(task):
        alike[card, target][option] = beliefs[target, named].sum()
    for chances in alike.values():
        stand_ins[list(chances)] = sorted(chances, key=chances.__getitem__, reverse=True)[:2]
    return stand_ins


def _guesses(task: ValuationTask) -> Iterator[tuple[int, Card, Seat, list[int]]]:
    """Each one's place among the moves, its card and target, and the cards that it names."""
    game = task.view.game
    for option, move in enumerate(task.moves):
        if isinstance(move, Play) and move.target is not None and move.named is not None:
            yield option, move.card, move.target, [game.index[c] for c in cards_named(game, move)]


# --- How the work is paced, and shared among cores.


class _Pace:
    """It keeps the deadline, reports progress, and has threads for more than the usual effort."""

    def __init__(
        self, effort: float, seconds: float | None, progress: Callable[[float], None] | None
    ) -> None:
        self.effort, self.cut_short = effort, False
        self.threads = min(usable_cores(), _MOST_THREADS) if effort > 1 else 1
        self.pool, self._progress = ThreadPoolExecutor(self.threads, "valuation"), progress
        self._last = time.monotonic()
        self._deadline = self._last + (math.inf if seconds is None else seconds)

    def each(self, work: Callable[[_In], _Out], parts: Iterable[_In]) -> list[_Out]:
        check_cancelled()
        return [*(self.pool.map if self.threads > 1 else map)(work, parts)]

    def report(self, share: float) -> None:
        if self._progress:
            self._progress(min(1.0, share))

    def allows_more(self, share: float = 1.0) -> bool:
        """Whether a stage twice as long as the last would fit in this share of the time left."""
        now = time.monotonic()
        fits, self._last = 2 * (now - self._last) < share * (self._deadline - now), now
        self.cut_short |= not fits
        return fits


# --- Moves tried in the same rounds, with more rounds for those that might be the best.


class _Race:
    """`budget` is in moves played."""

    def __init__(
        self,
        task: ValuationTask,
        lineup: Lineup,
        draws: Draws,
        moves: Ints,
        pace: _Pace,
        budget: float,
    ) -> None:
        self._task, self._draws, self._moves = task, draws, moves
        self._pace, self._budget = pace, budget
        self._desks = [
            (Lineup(np.zeros(SEATS, np.int64), lineup.networks), workspace(task.view.game))
            for _ in range(pace.threads)
        ]
        for _, work in self._desks:
            work.shares_misses = task.shares_misses
        # Guesses that share their misses cost little more than one of them does.
        alike = draws.stand_ins[:, 0] if task.shares_misses else moves
        self._groups = np.unique(alike, return_inverse=True)[1]
        self._places: dict[int, int] = {}
        self._worth = self._worth_of([])  # by measure, and by each ending that has been met
        self._endings = np.zeros((len(moves), len(draws.deal)), np.int64)
        self._outcomes = np.zeros((len(moves), len(draws.deal)), np.int32)  # places in `_worth`
        self._lengths = np.zeros(len(moves), np.int64)  # the draws that each move has met
        self._leader = 0  # of the moves that have been tried most

    def run(self) -> None:
        """Every move for a start. Then the draws are doubled for those that might still be best."""
        running, length, step = np.ones(len(self._moves), bool), 0, _FIRST_DRAWS
        # More effort goes mostly to the close calls, and less of it to the rest.
        breadth = max(1.0, self._pace.effort) ** 0.5
        while True:
            spent, rollouts = self._spent, self._rollouts(running, length + step)
            self._try(running, length := length + step)
            self._choose_leader()
            price = (self._spent - spent) / rollouts
            if length >= _DRAWS_FOR_ALL and self._spent > _FOR_ALL_SHARE * self._budget / breadth:
                hopeful = self._scores() + _HOPE * self._errors()[1] > 0
                running = hopeful & (self._lengths >= _DRAWS_FOR_ALL)
                running[self._leader] = True
            elif running.sum() > _FEW_MOVES and self._affords(running, price) < _DRAWS_FOR_ALL:
                scores = np.where(running, self._scores(), -np.inf)
                running = scores >= np.sort(scores)[-max(_FEW_MOVES, running.sum() // 3)]
            most = len(self._draws.deal) if running.sum() > 1 else int(_MOST_DRAWS * breadth)
            step = (
                min(2 * length, most, max(self._affords(running, price), _DRAWS_FOR_ALL)) - length
            )
            if step < max(_FIRST_DRAWS, length // 4) or not self._pace.allows_more():
                break
        # A move that left the race may have come out ahead since, as the leader's luck evened out.
        while (ahead := (self._scores() > 0) & (self._lengths < length)).any():
            self._try(ahead, length)
            self._choose_leader()

    def catch_up(self, moves: Collection[Move]) -> bool:
        """Tries these moves as often as the leader. Says whether that has changed anything."""
        options, length = np.array([m in moves for m in self._task.moves]), self._lengths.max()
        if is_behind := bool((self._lengths[options] < length).any()) and self._pace.allows_more():
            self._try(options, length)
        return is_behind

    def estimate(self) -> Estimate:
        return Estimate(np.array([self._means(each) for each in self._worth]), *self._errors())

    @property
    def _spent(self) -> int:
        return sum(int(work.moves) for _, work in self._desks)

    def _rollouts(self, options: NDArray[np.bool_], length: int) -> int:
        """Roughly those that it takes for these moves to meet so many draws."""
        fewest = np.full(len(options), length)
        np.minimum.at(fewest, self._groups[options], self._lengths[options])
        return int((length - fewest).sum())

    def _affords(self, options: NDArray[np.bool_], price: float) -> int:
        """The draws that these moves can meet in all, at this price for a rollout."""
        length = int(self._lengths.max())
        left = (self._budget - self._spent) / price - self._rollouts(options, length)
        return length + int(left / len(set(self._groups[options])))

    def _try(self, options: NDArray[np.bool_], length: int) -> None:
        """Tries these moves until they have met so many draws."""
        starts, threads = np.where(options, self._lengths, length), len(self._desks)
        stride = max(1, min(_ROLLOUTS_AT_ONCE // options.sum(), (length - starts.min()) // threads))

        def play(part: tuple[int, int]) -> None:
            desk, first = part
            draws = np.maximum(starts, first), min(first + stride, length)
            play_out(*self._desks[desk], self._draws, self._moves, *draws, self._endings)

        firsts = range(starts.min(), length, stride)
        for batch in range(0, len(firsts), threads):
            self._pace.each(play, enumerate(firsts[batch : batch + threads]))
            self._pace.report(_READING_SHARE + (1 - _READING_SHARE) * self._spent / self._budget)
        is_new = np.arange(length) >= starts[:, None]
        self._outcomes[:, :length][is_new] = self._placed(self._endings[:, :length][is_new])
        self._lengths[options] = np.maximum(self._lengths[options], length)

    def _choose_leader(self) -> None:
        longest = np.flatnonzero(self._lengths == self._lengths.max())
        values = self._worth[0][self._outcomes[longest, : self._lengths.max()]].mean(1)
        self._leader = int(longest[(values + self._task.handicap[longest]).argmax()])

    def _scores(self) -> Numbers:
        """By move, its value and handicap less the leader's."""
        scores = self._means(self._worth[0]) + self._task.handicap
        return np.asarray(scores - scores[self._leader])

    def _means(self, worth: Numbers) -> Numbers:
        """By move. One that has left the race is corrected for the luck of its draws, by
        regression on the leader's values in them. That is linear, so the measures still add up."""
        means, led = np.zeros(len(self._moves)), self._led
        for options, results, slopes in self._by_length(worth):
            luck = led[: results.shape[1]].mean() - led.mean()
            means[options] = np.clip(
                results.mean(1) - slopes * luck, results.min(1), results.max(1)
            )
        return means

    def _errors(self) -> Numbers:
        """By move: those of its value, and then those of its gap from the leader."""
        errors, led = np.zeros((2, len(self._moves))), self._led
        (lead_error,) = self._errors_of(led[None])
        for options, results, slopes in self._by_length(self._worth[0]):
            own = self._errors_of(results - slopes[:, None] * led[: results.shape[1]])
            errors[:, options] = np.hypot(own, np.array([slopes, 1 - slopes]) * lead_error)
        return errors

    def _placed(self, endings: Ints) -> Ints:
        """The place of each in `_worth`, which grows to hold them."""
        kinds, which = np.unique(endings, return_inverse=True)
        if new := [ending for ending in kinds.tolist() if ending not in self._places]:
            self._places |= {ending: place for place, ending in enumerate(new, len(self._places))}
            self._worth = np.hstack([self._worth, self._worth_of(new)])
        return np.array([self._places[ending] for ending in kinds.tolist()], np.int64)[which]

    def _worth_of(self, endings: list[int]) -> Numbers:
        task = self._task
        return task.worth(Endings.of(np.array(endings, np.int64), task.view.game.players))

    @property
    def _led(self) -> Numbers:
        """The leader's value in each draw."""
        values: Numbers = self._worth[0]
        return np.take(values, self._outcomes[self._leader, : self._lengths[self._leader]])

    def _by_length(self, worth: Numbers) -> Iterator[tuple[NDArray[np.bool_], Numbers, Numbers]]:
        """The moves that have met the same draws, their results, and their slopes on the leader."""
        led = self._led
        for length in set(self._lengths.tolist()):
            options, swings = self._lengths == length, led[:length] - led[:length].mean()
            swings /= max((swings**2).sum(), 1e-9)
            outcomes = self._outcomes[options, :length]
            results, values = worth.take(outcomes), self._worth[0].take(outcomes)
            slopes, steepness = (np.einsum("md,d->m", it, swings) for it in (results, values))
            yield options, results, slopes / np.maximum(1, np.abs(steepness))

    def _errors_of(self, results: Numbers) -> Numbers:
        """Of each row's mean. Draws of one sampled deal are not independent, so they are summed."""
        length = results.shape[1]
        swings, deal = results - results.mean(1, keepdims=True), self._draws.deal[:length]
        squares = [(np.bincount(deal, row) ** 2).sum() for row in swings]
        errors, deals = np.sqrt(squares) / length, np.count_nonzero(np.bincount(deal))
        if deals < _FEW_DEALS:  # too few to show their own spread
            return np.asarray(np.maximum(errors, swings.std(1) / deals**0.5))
        return np.asarray(errors)
