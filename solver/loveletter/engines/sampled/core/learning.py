"""Training a network on sampled regrets, while keeping an average of where it has been.

The schedule depends only on the steps taken so far, so training can stop or go on at any point.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from loveletter.engines.sampled.core.cards import NONE, Ints
from loveletter.engines.sampled.core.critic import (
    CRITIC,
    add_critics_gradient,
    expected_payoff,
    initial_critic,
)
from loveletter.engines.sampled.core.layout import NETWORK, Layers
from loveletter.engines.sampled.core.lineup import Lineup, Player, advance, decide, line_up
from loveletter.engines.sampled.core.moves import card_of, count_ways, draw_move
from loveletter.engines.sampled.core.network import (
    add_gradient,
    initial_weights,
    sharpened,
    trainable,
    with_reader,
)
from loveletter.engines.sampled.core.odds import add_reading_gradient
from loveletter.engines.sampled.core.playout import Workspace, workspace
from loveletter.engines.sampled.core.reader import add_readers_gradient, read_move
from loveletter.engines.sampled.core.simulator import deal, play, result
from loveletter.engines.sampled.core.state import DECK_SLOTS, State, below, deck_size, reseed, roll
from loveletter.kernels.compact import inline, kernel
from loveletter.kernels.rows import WIDTH, Floats, aligned
from loveletter.kernels.structs import copy_struct
from loveletter.rules import Card, Game

# --- Climbing a noisy gradient, with each layer whitened along its rows and its columns.
# Features overlap heavily, and whitening (as in Shampoo) is what lets their differences be learned
# in minutes. Call it with BLAS held to one thread: idle ones spin, and slow the other workers.

_DAMPING = 1e-3
_MEASURE_EVERY, _WHITEN_EVERY = 4, 200
_MEMORY = 0.8  # of the momentum
_PACE = {"reading": 3.0}  # by layer, where its weights have further to go


def count_moments(layers: Layers) -> int:
    """The length of the array that holds each layer's second moments, of rows and of columns."""
    return sum(len(rows) ** 2 + WIDTH**2 for rows in layers.values())


class Optimiser:
    """Changes `weights` and `moments` in place. `gradient` is for the caller to add to."""

    def __init__(self, weights: Floats, layers: Layers, moments: Floats) -> None:
        self._weights, self.gradient = weights, aligned(np.zeros_like(weights))
        ends = np.cumsum([len(rows) ** 2 + WIDTH**2 for rows in layers.values()])
        parts = zip(layers.items(), np.split(moments, ends[:-1]), strict=True)
        self._layers = [_Layer(rows, part, _PACE.get(key[0], 1)) for (key, rows), part in parts]
        self._steps, self._is_new = 0, not moments.any()

    def step(self, size: float) -> None:
        """Moves the weights of each layer by `size`, in root mean square, and clears `gradient`."""
        is_early = self._is_new and self._steps < _WHITEN_EVERY
        for layer in self._layers:
            if is_early or self._steps % _MEASURE_EVERY == 0:
                layer.measure(self.gradient)
            if self._steps % _WHITEN_EVERY == 0 or (is_early and self._steps in (4, 16, 64)):
                layer.whiten()
            layer.step(self._weights, self.gradient, size)
        self.gradient.fill(0)
        self._steps += 1


class _Layer:
    def __init__(self, rows: Ints, moments: Floats, pace: float) -> None:
        self._rows, self._pace = rows, pace
        self._of_rows = moments[: len(rows) ** 2].reshape(len(rows), len(rows))
        self._of_columns = moments[len(rows) ** 2 :].reshape(WIDTH, WIDTH)

    def measure(self, gradient: Floats) -> None:
        part = gradient[self._rows]
        self._of_rows += part @ part.T
        self._of_columns += part.T @ part

    def whiten(self) -> None:
        """Rows that no gradient has reached stay where they are, and cost nothing."""
        used = np.flatnonzero(self._of_rows.diagonal() > 0)
        self._used, self._left = self._rows[used], _inverse_root(self._of_rows[np.ix_(used, used)])
        self._right = _inverse_root(self._of_columns)
        self._momentum = np.zeros((len(used), WIDTH), np.float32)
        for moments in (self._of_rows, self._of_columns):
            moments /= 2
            moments[np.abs(moments) < 1e-20] = 0  # Denormal numbers are very slow.

    def step(self, weights: Floats, gradient: Floats, size: float) -> None:
        if len(self._used):
            self._momentum = _MEMORY * self._momentum + gradient[self._used]
            change = self._left @ self._momentum @ self._right
            weights[self._used] += change * (
                self._pace * size / (np.sqrt(np.mean(change**2)) + 1e-20)
            )


def _inverse_root(moments: Floats) -> Floats:
    """Up to a factor."""
    if (largest := np.abs(moments).max(initial=0)) < 1e-20:
        return np.zeros_like(moments)
    sizes, axes = np.linalg.eigh(moments / max(moments.diagonal().mean(), largest / len(moments)))
    return np.asarray(axes / np.sqrt(np.abs(sizes) + _DAMPING) @ axes.T, np.float32)


# --- Sampled regrets: at each decision of a round, moves are tried against the same hidden cards.

_EXPLORATION = 0.02  # the learner's share of uniform moves, so that it learns to follow mistakes
_KEENNESS = 1.5  # a move is tried with probability _KEENNESS × √(its probability), up to 1
_TRACE = 0.6  # the share of the critic's target that is handed back from one turn to the last
_ENDGAME = 3  # with so few cards to draw, playing the round out tells more than the critic
_JUDGED_SEATS = 3  # in each round, the most from whose payoffs the critic learns


class Lesson(NamedTuple):
    """What a batch of rounds needs beside its players, and where its gradients go."""

    temperature: float
    horizon: int
    """The turns for which a rollout goes on before the critic is asked."""
    studied: int
    """The player, of the lineup's, from whose moves the reader learns; or `NONE`."""
    critic: Floats
    gradient: Floats
    critics_gradient: Floats
    trail: NDArray[Any]
    """Room for the state before each turn."""


@kernel
def sample_regrets(lineup: Lineup, work: Workspace, seed: int, rounds: int, lesson: Lesson) -> None:
    """Adds the gradient of payoff + temperature × entropy, for the seats that network 0 plays."""
    state, decision, players = work.state, work.decision, work.state.rules.players
    for index in range(rounds):
        reseed(state, seed, index)
        deal(state, below(state, players))
        turns = 0
        while not state.over:
            if not (state.returning or state.answering):
                copy_struct(lesson.trail[turns], state)
                turns += 1
            decide(lineup, state, decision)
            move = draw_move(state, decision)
            if lineup.players[state.mover] == 0 and decision.count > 1:
                if _weigh_regrets(lineup, work, lesson):
                    add_gradient(lineup.networks[0], state, decision, lesson.gradient)
                add_reading_gradient(state, decision, lesson.gradient)
                if roll(state) < _EXPLORATION:
                    move = decision.moves[below(state, decision.count)]
            read_move(lineup.networks[0], state, decision, move)
            if lineup.players[state.mover] == lesson.studied:
                add_readers_gradient(lineup.networks[0], state, decision, move, lesson.gradient)
            play(state, move)
            work.moves += 1
        for seat in range(min(players, _JUDGED_SEATS)):
            if lineup.players[seat] == 0:
                _teach_critic(work, lesson, seat, turns)


@inline
def _weigh_regrets(lineup: Lineup, work: Workspace, lesson: Lesson) -> bool:
    """score = probability × regret. An unlikely move is tried seldom, and then counts for more."""
    decision, weight, payoff = work.decision, work.decision.score, work.payoff
    bar, tried = roll(work.state), 0
    for option in range(decision.count):
        chance = min(1.0, _KEENNESS * math.sqrt(decision.softmax[option]))
        weight[option] = decision.softmax[option] / chance if chance > bar else 0
        tried += chance > bar
    if tried < 2:
        return False

    count_ways(work.state, decision)
    mean = total = 0.0
    for option in range(decision.count):
        if weight[option] > 0:
            move = decision.moves[option]
            # Plain entropy would favour a card for the mere number of ways to play it.
            crowding = decision.logit[option] + 0.5 * math.log(decision.ways[card_of(move)])
            payoff[option] = _try(lineup, work, lesson, move) - lesson.temperature * crowding
            mean += weight[option] * payoff[option]
            total += weight[option]
    for option in range(decision.count):
        if weight[option] > 0:
            weight[option] *= payoff[option] - mean / total
    return True


@inline
def _try(lineup: Lineup, work: Workspace, lesson: Lesson, move: int) -> float:
    """The mover's payoff. Every move meets the same cards and rolls."""
    state, decision, seat, turns = work.future, work.future_decision, work.state.mover, 0
    copy_struct(state, work.state)
    is_endgame = deck_size(state) <= _ENDGAME
    while True:
        advance(lineup, state, decision, move)
        work.moves += 1
        is_mid_turn = state.returning or state.answering
        turns += not is_mid_turn
        is_far = turns > lesson.horizon and not is_endgame
        if state.over or (not is_mid_turn and (is_far or state.out[seat])):
            return expected_payoff(lesson.critic, state, decision, seat)
        decide(lineup, state, decision)
        move = draw_move(state, decision)


@inline
def _teach_critic(work: Workspace, lesson: Lesson, seat: int, turns: int) -> None:
    """From the end of the round back, by TD(λ)."""
    critic, decision, target = lesson.critic, work.decision, result(work.state, seat)[1]
    for back in range(turns):
        state = lesson.trail[turns - 1 - back]
        value = expected_payoff(critic, state, decision, seat)
        add_critics_gradient(critic, state, decision, seat, target - value, lesson.critics_gradient)
        target = value + _TRACE * (target - value)


# --- The schedule.

_TURNS_A_STEP = 1500
_SETTLING_STEPS = 300
_FIRST_STEP, _CRITICS_FIRST_STEP = 0.0014, 0.002  # Longer steps leave noise that stays.
_FIRST_TEMPERATURE, _LAST_TEMPERATURE = 0.04, 0.016  # for two players
_STEPS_A_POOLING, _MOST_POOLED = 2000, 4  # Once steps are short, several are taken as one.
_SHORT_SIGHTED_STEPS = 600
_AVERAGED = 0.2  # roughly, the latest share of the steps that the average covers
_SHARPNESS = 1.15  # a learner keeps trying worse moves, more than is good in play


@dataclass(frozen=True)
class Learner:
    weights: Floats
    average: Floats
    critic: Floats
    moments: Floats
    """The optimiser's, for both networks. Empty until the first step."""
    steps: int = 0
    """Taken by the policy. They set the schedule."""
    critics_steps: int = 0
    rounds: int = 0
    moves: int = 0
    """Played in the simulator, rollouts included."""

    @staticmethod
    def new(network: Floats | None = None) -> "Learner":
        """From nothing, or from the network that a table plays by."""
        weights = (
            initial_weights(0) if network is None else trainable(sharpened(network, 1 / _SHARPNESS))
        )
        return Learner(weights, weights, initial_critic(), np.zeros(0, np.float32))

    @property
    def table(self) -> Floats:
        """The weights that its table stores, and plays by."""
        return sharpened(self.average, _SHARPNESS)

    def joined(self, branches: Sequence["Learner"]) -> "Learner":
        """The mean of learners that each went on from this one."""
        others = len(branches) - 1
        arrays = {
            name: np.mean([getattr(each, name) for each in branches], axis=0)
            for name in ("weights", "average", "critic", "moments")
        }
        counts = {
            name: sum(getattr(each, name) for each in branches) - others * getattr(self, name)
            for name in ("steps", "critics_steps", "rounds", "moves")
        }
        return Learner(**arrays, **counts)


def rounds_per_step(game: Game) -> int:
    """About as many turns for any deck."""
    return _TURNS_A_STEP // max(10, sum(game.deck) * 2 // 3)


def moments_in(game: Game) -> int:
    return count_moments(NETWORK.layers(game)) + count_moments(CRITIC.layers(game))


def practise(
    learner: Learner,
    games: Game | Sequence[Game],
    steps: int,
    seed: Sequence[int],
    rivals: Player | None = None,
    face_up: Sequence[Card] = (),
    progress: Callable[[float], None] | None = None,
    warmth: float = 1.0,
) -> Learner:
    """The learner after more rounds, against itself or against fixed `rivals`.

    Several games of one edition take turns, so that one network learns them all. `warmth` scales
    the reward for mixing: more of it hides the hand better, and less wins more from plain rivals.
    """
    games = [games] if isinstance(games, Game) else games
    if isinstance(rivals, np.ndarray):  # One reader serves the table, so it must be theirs.
        weights, average = (
            with_reader(each, rivals) for each in (learner.weights, learner.average)
        )
        learner = replace(learner, weights=weights, average=average)
    own, seats = learner.weights, max(game.players for game in games)
    lineup = line_up([own, *[own if rivals is None else rivals] * (seats - 1)])
    studied = NONE if isinstance(rivals, np.ndarray) else int(lineup.players[1])
    weights, average, critic = lineup.networks[0], learner.average.copy(), aligned(learner.critic)
    moments = np.zeros(moments_in(games[0]), np.float32)
    moments[: len(learner.moments)] = learner.moments
    split = count_moments(layers := NETWORK.layers(games[0]))
    optimiser = Optimiser(weights, layers, moments[:split])
    critics = Optimiser(critic, CRITIC.layers(games[0]), moments[split:])
    works, trail = [workspace(game, face_up) for game in games], np.zeros(DECK_SLOTS, State.dtype())
    batch, rng = rounds_per_step(games[0]), np.random.default_rng([*seed, learner.rounds])
    gradients, pooled = (optimiser.gradient, critics.gradient), 0
    with threadpool_limits(1, "blas"):
        for done in range(1, steps + 1):
            step, age = learner.steps + done, learner.critics_steps + done
            players, work = games[step % len(games)].players, works[step % len(games)]
            temperature = _temperature(step, players) * warmth
            lesson = Lesson(
                temperature, _horizon(step, players), studied, critic, *gradients, trail
            )
            sample_regrets(lineup, work, int(rng.integers(2**63)), batch, lesson)
            pooled += 1
            if pooled > min(age // _STEPS_A_POOLING, _MOST_POOLED - 1) or done == steps:
                optimiser.step(_FIRST_STEP * (_heat(step) * pooled) ** 0.5 * _trust(step, age))
                critics.step(_CRITICS_FIRST_STEP * _heat(age) ** 0.6 * pooled**0.5)
                _draw_towards(average, weights, min(1, pooled / (_AVERAGED * step)))
                pooled = 0
            if progress:
                progress(done / steps)
    return replace(
        learner,
        weights=weights.copy(),
        average=average,
        critic=critic,
        moments=moments,
        steps=learner.steps + steps,
        critics_steps=learner.critics_steps + steps,
        rounds=learner.rounds + steps * batch,
        moves=learner.moves + sum(int(work.moves) for work in works),
    )


def _draw_towards(average: Floats, weights: Floats, share: float) -> None:
    """In place, since a temporary array of this size costs as much as a step."""
    average -= weights
    average *= 1 - share
    average += weights


def _heat(step: int) -> float:
    return 1 / (1 + step / _SETTLING_STEPS)


def _trust(step: int, age: int) -> float:
    """In a critic of this age. The better the policy was before it, the longer that takes."""
    return min(1, age / min(500, 100 + max(0, step - age) / 5)) ** 2


def _temperature(step: int, players: int) -> float:
    """Lower at a larger table, where less hangs on each move."""
    for_two = _LAST_TEMPERATURE + _heat(step) * (_FIRST_TEMPERATURE - _LAST_TEMPERATURE)
    return float(for_two * (2 / players) ** 0.6)


def _horizon(step: int, players: int) -> int:
    """The next turn shows what a move gives away, which the critic knows only roughly.

    At a large table, and to a beginner, that matters less than the noise that it adds.
    """
    return int(step >= _SHORT_SIGHTED_STEPS and players <= 4)
