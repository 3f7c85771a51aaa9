"""Beliefs and the worth of each move, against a model of the rivals.

The work is counted in moves played and not in seconds, so a busy machine gives the same answer.
"""

import math
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from loveletter.kernels.rows import Floats
from loveletter.rules import Game, Move, Play, View
from loveletter.sampled.beliefs.reading import Reader, Reading
from loveletter.sampled.beliefs.rivals import Model, Numbers
from loveletter.sampled.game.state import NONE, SEATS, Ints
from loveletter.sampled.game.translation import encode_move
from loveletter.sampled.play.rollouts import workspace
from loveletter.sampled.players.lineup import Lineup, line_up
from loveletter.sampled.values.futures import OUTCOMES, Draws, Stack, list_outcomes
from loveletter.sampled.values.race import Race

_RACING_EFFORT = 46_000  # moves played
_FIRST_DRAWS, _DRAWS_FOR_ALL, _MOST_DRAWS = 64, 256, 4096
_FOR_ALL_SHARE = 0.25  # of the effort, until which no move leaves the race
_HOPE = 2.0  # a move stays in the race while it trails by fewer standard errors than these
_MOST_LISTED_LINES = 12_000  # deals × moves


class Question(NamedTuple):
    view: View
    moves: Sequence[Move]
    model: Model
    priors: Numbers
    """By seat and type."""
    table: Floats
    """The network by which the viewer plays on."""
    worth: Numbers
    """By measure and outcome. The first measure is the one to play for."""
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
    question: Question, seed: int, seconds: float | None = None, effort: float = 1.0
) -> Valuation:
    """The same question and seed give the same result, unless that is `cut_short`."""
    view, clock = question.view, _Clock(seconds)
    effort *= usual_effort(view.game)
    reader = Reader(view, question.model, question.priors, seed)
    moves = np.array([encode_move(view.game, move, view.hand) for move in question.moves])
    lineup = line_up([*(each.player for each in question.model.types), question.table])
    cards_left = view.deck_size + (len(view.hand) - 1) * view.is_returning
    reading = reader.read_all() if cards_left <= 1 else None
    if reading and len(reading.weights) * len(moves) * cards_left <= _MOST_LISTED_LINES:
        return _listed(question, reading, lineup, moves)
    reading = reading or reader.read_enough(effort, lambda: clock.allows_more(0.5))
    return _raced(question, reading, lineup, moves, seed, clock, effort * _RACING_EFFORT)


def _listed(question: Question, reading: Reading, lineup: Lineup, moves: Ints) -> Valuation:
    types = np.pad(reading.types, ((0, 0), (0, 0), (0, 1)))
    types[:, question.view.seat] = np.arange(types.shape[2]) == types.shape[2] - 1
    chances = np.zeros((len(moves), OUTCOMES))
    list_outcomes(lineup, reading.states, reading.weights, types, moves, Stack.new(), chances)
    means = np.einsum("wo,mo->wm", question.worth, chances / chances.sum(1, keepdims=True))
    no_error = np.zeros(len(moves))
    return Valuation(means, no_error, means, no_error, reading.beliefs())


def _raced(
    question: Question,
    reading: Reading,
    lineup: Lineup,
    moves: Ints,
    seed: int,
    clock: _Clock,
    effort: float,
) -> Valuation:
    view, worth, beliefs = question.view, question.worth, reading.beliefs()
    draws = _draws(question, reading, lineup, _stand_ins(question, beliefs), seed)
    seats = Lineup(np.zeros(SEATS, np.int64), lineup.networks)
    race = Race(seats, workspace(view.game), draws, moves, worth[0], question.handicap)
    _run(race, clock, effort)
    means = first_means = np.array([race.means(measure) for measure in worth])
    errors, gap_errors = race.errors()
    again = np.array([move in question.also for move in question.moves])
    if (race.lengths[again] < race.lengths.max()).any() and clock.allows_more():
        race.run(again, race.lengths.max())
        means, errors = np.array([race.means(measure) for measure in worth]), race.errors().of_value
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
            running = race.scores() + _HOPE * race.errors().of_gap > 0
            running[race.leader] = True
    # A move that left the race may have come out ahead since, as the leader's luck evened out.
    while (ahead := (race.scores() > 0) & (race.lengths < length)).any():
        race.run(ahead, length)
        race.choose_leader()


def _draws(question: Question, reading: Reading, lineup: Lineup, misses: Ints, seed: int) -> Draws:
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


def _stand_ins(question: Question, beliefs: Numbers) -> Ints:
    """The two likeliest guesses at each target."""
    stand_ins, index = np.full((SEATS, 2), NONE), question.view.game.index
    plays = [move for move in question.moves if isinstance(move, Play)]
    for seat, belief in enumerate(beliefs if question.shares_misses else ()):
        guesses = [index[play.guess] for play in plays if play.guess and play.target == seat]
        if guesses:
            stand_ins[seat] = sorted(guesses, key=lambda card: -belief[card])[:2]
    return stand_ins
