"""Beliefs and the worth of each move, against a model of the rivals.

The work is counted in moves played and not in seconds, so a busy machine gives the same answer.
"""

import math
import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from loveletter.rules import Card, Game, Move, Play, Seat, View
from loveletter.rules.moves import cards_named
from loveletter.rules.steps import Guess, Redraw
from loveletter.sampled.beliefs.models import Model, Numbers
from loveletter.sampled.beliefs.posterior import Reader, Reading
from loveletter.sampled.game.cards import SEATS, Ints
from loveletter.sampled.game.translation import encode_move
from loveletter.sampled.play.rollouts import workspace
from loveletter.sampled.players.lineup import Lineup, Player, line_up
from loveletter.sampled.values.endings import Endings, Worth
from loveletter.sampled.values.futures import LISTED_ENDINGS, Draws, Stack, list_endings
from loveletter.sampled.values.race import Race

_RACING_EFFORT = 46_000  # moves played
_FIRST_DRAWS, _DRAWS_FOR_ALL, _MOST_DRAWS = 64, 256, 4096
_FEW_MOVES = 8  # More than these are thinned early, if they cannot all afford their draws.
_FOR_ALL_SHARE = 0.25  # of the effort, until which no move leaves the race
_MOST_SEAT_EFFORTS = 11  # effort × players: a move takes longer to choose at a larger table
_HOPE = 2.0  # a move stays in the race while it trails by fewer standard errors than these
_MOST_LISTED_LINES = 12_000  # deals × moves


class Question(NamedTuple):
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
    question: Question, seed: int, seconds: float | None = None, effort: float = 1.0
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


def _listed(question: Question, reading: Reading, lineup: Lineup, moves: Ints) -> Valuation | None:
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
    question: Question,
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


def _stand_ins(question: Question, moves: Ints, beliefs: Numbers) -> Ints:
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
