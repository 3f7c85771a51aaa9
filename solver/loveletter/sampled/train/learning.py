"""Training a network on sampled regrets, while keeping an average of where it has been.

The schedule depends only on the steps taken so far, so training can stop or go on at any point.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from loveletter.kernels.rows import Floats, aligned
from loveletter.rules import Card, Game
from loveletter.sampled.game.state import DECK_SLOTS, State
from loveletter.sampled.play.rollouts import workspace
from loveletter.sampled.players.layout import BLUFFS, NETWORK
from loveletter.sampled.players.lineup import Player, line_up
from loveletter.sampled.players.network import initial_weights, sharpened
from loveletter.sampled.train.critic import CRITIC, initial_critic
from loveletter.sampled.train.optimiser import Optimiser, count_moments
from loveletter.sampled.train.regrets import Lesson, sample_regrets

_TURNS_A_STEP = 1500
_SETTLING_STEPS = 300
_FIRST_STEP, _CRITICS_FIRST_STEP = 0.003, 0.003
_FIRST_TEMPERATURE, _LAST_TEMPERATURE = 0.04, 0.016  # for two players
_SHORT_SIGHTED_STEPS = 600
_AVERAGED = 0.15  # roughly, the latest share of the steps that the average covers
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
    def new(table: Floats | None = None, sharpness: float = _SHARPNESS) -> "Learner":
        """From nothing, or from the weights of a table."""
        weights = initial_weights(0) if table is None else sharpened(table, 1 / sharpness)
        weights[BLUFFS, 0] = 1
        return Learner(weights, weights, initial_critic(), np.zeros(0, np.float32))

    @property
    def table(self) -> Floats:
        """The weights to play by."""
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
    own, seats = learner.weights, max(game.players for game in games)
    lineup = line_up([own, *[own if rivals is None else rivals] * (seats - 1)])
    weights, average, critic = lineup.networks[0], learner.average.copy(), aligned(learner.critic)
    moments = np.zeros(moments_in(games[0]), np.float32)
    moments[: len(learner.moments)] = learner.moments
    split = count_moments(layers := NETWORK.layers(games[0]))
    optimiser = Optimiser(weights, layers, moments[:split])
    critics = Optimiser(critic, CRITIC.layers(games[0]), moments[split:])
    works, trail = [workspace(game, face_up) for game in games], np.zeros(DECK_SLOTS, State.dtype())
    batch, rng = rounds_per_step(games[0]), np.random.default_rng([*seed, learner.rounds])
    with threadpool_limits(1, "blas"):
        for done in range(1, steps + 1):
            step, age = learner.steps + done, learner.critics_steps + done
            players, work = games[step % len(games)].players, works[step % len(games)]
            temperature = _temperature(step, players) * warmth
            gradients = optimiser.gradient, critics.gradient
            lesson = Lesson(temperature, _horizon(step, players), critic, *gradients, trail)
            sample_regrets(lineup, work, int(rng.integers(2**63)), batch, lesson)
            optimiser.step(_FIRST_STEP * _heat(step) ** 0.5 * _trust(step, age))
            critics.step(_CRITICS_FIRST_STEP * _heat(age) ** 0.6)
            average += min(1, 1 / (_AVERAGED * step)) * (weights - average)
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
