"""Training a network on sampled regrets, while keeping an average of where it has been.

The schedule depends only on the rounds played so far, so training can stop or go on at any point.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from loveletter.kernels.rows import Floats
from loveletter.rules import Card, Game
from loveletter.sampled.play.rollouts import workspace
from loveletter.sampled.players.lineup import Player, line_up
from loveletter.sampled.players.network import initial_weights, sharpened
from loveletter.sampled.train.optimiser import MOMENTS, Optimiser
from loveletter.sampled.train.regrets import sample_regrets

_FIRST_STEP = 0.0012
_FIRST_TEMPERATURE, _LAST_TEMPERATURE = 0.04, 0.008
_SETTLING_STEPS = 500
_AVERAGED = 0.2  # roughly, the latest share of the steps that the average covers
_SHARPNESS = 3.0  # a learner keeps trying worse moves, more than is good in play


@dataclass(frozen=True)
class Learner:
    weights: Floats
    average: Floats
    momentum: Floats
    moments: Floats
    rounds: int
    moves: int = 0
    """Played in the simulator, rollouts included."""

    @staticmethod
    def new(table: Floats | None = None, rounds: int = 0) -> "Learner":
        """From nothing, or from the weights of a table."""
        weights = initial_weights(0) if table is None else sharpened(table, 1 / _SHARPNESS)
        moments = np.zeros(MOMENTS, np.float32)
        return Learner(weights, weights, np.zeros_like(weights), moments, rounds)

    @property
    def table(self) -> Floats:
        """The weights to play by."""
        return sharpened(self.average, _SHARPNESS)

    def joined(self, branches: Sequence["Learner"]) -> "Learner":
        """The mean of learners that each went on from this one."""
        arrays = [(each.weights, each.average, each.momentum) for each in branches]
        weights, average, momentum = np.mean(arrays, axis=0)
        moments = np.mean([each.moments for each in branches], axis=0)
        rounds = self.rounds + sum(each.rounds - self.rounds for each in branches)
        moves = self.moves + sum(each.moves - self.moves for each in branches)
        return Learner(weights, average, momentum, moments, rounds, moves)


def rounds_per_step(game: Game) -> int:
    """About the same work for any table size."""
    return 1024 // game.players**2


def practise(
    learner: Learner,
    game: Game,
    steps: int,
    seed: Sequence[int],
    rivals: Player | None = None,
    face_up: Sequence[Card] = (),
    progress: Callable[[float], None] | None = None,
) -> Learner:
    """The learner after more rounds, against itself or against fixed `rivals`."""
    own = learner.weights
    lineup = line_up([own, *[own if rivals is None else rivals] * (game.players - 1)])
    weights, average = lineup.networks[0], learner.average.copy()
    momentum, moments = learner.momentum.copy(), learner.moments.copy()
    optimiser, work = Optimiser(weights, momentum, moments), workspace(game, face_up)
    work.shares_misses = True
    batch, rng = rounds_per_step(game), np.random.default_rng([*seed, learner.rounds])
    first = learner.rounds // batch + 1
    for step in range(first, first + steps):
        heat = 1 / (1 + step / _SETTLING_STEPS)
        temperature = _LAST_TEMPERATURE + heat * (_FIRST_TEMPERATURE - _LAST_TEMPERATURE)
        step_seed = int(rng.integers(2**63))
        sample_regrets(lineup, work, step_seed, batch, temperature, optimiser.gradient)
        optimiser.step(_FIRST_STEP * heat**0.5)
        average += min(1, 1 / (_AVERAGED * step)) * (weights - average)
        if progress:
            progress((step + 1 - first) / steps)
    rounds, moves = learner.rounds + steps * batch, learner.moves + int(work.moves)
    return Learner(weights.copy(), average, momentum, moments, rounds, moves)
