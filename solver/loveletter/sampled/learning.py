"""Training a network: Adam on sampled regrets, and a running average of where it has been.

The schedule depends only on the rounds played so far, so training can stop or go on at any point.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from loveletter.rules import Card, Game
from loveletter.sampled.encoding import workspace
from loveletter.sampled.llvm import Floats, aligned
from loveletter.sampled.network import initial_weights
from loveletter.sampled.players import Player, line_up
from loveletter.sampled.regrets import sample_regrets

_FIRST_RATE = 0.008
_FIRST_TEMPERATURE, _LAST_TEMPERATURE = 0.04, 0.004
_SETTLING_STEPS = 500
_AVERAGED = 0.15  # roughly, the latest share of the steps that the average covers


@dataclass(frozen=True)
class Learner:
    weights: Floats
    average: Floats
    """The weights to play by."""
    momentum: Floats
    variance: Floats
    rounds: int = 0
    moves: int = 0
    """Played in the simulator, rollouts included."""

    @staticmethod
    def fresh(weights: Floats | None = None, rounds: int = 0) -> "Learner":
        weights = initial_weights(0) if weights is None else weights
        return Learner(weights, weights, np.zeros_like(weights), np.zeros_like(weights), rounds)

    def joined(self, branches: Sequence["Learner"]) -> "Learner":
        """The mean of learners that each went on from this one."""
        arrays = [(each.weights, each.average, each.momentum, each.variance) for each in branches]
        weights, average, momentum, variance = np.mean(arrays, axis=0)
        rounds = self.rounds + sum(branch.rounds - self.rounds for branch in branches)
        moves = self.moves + sum(branch.moves - self.moves for branch in branches)
        return Learner(weights, average, momentum, variance, rounds, moves)


class Adam:
    """Climbs from a learner, changing `weights` in place."""

    def __init__(self, learner: Learner, weights: Floats, steps: int) -> None:
        self.weights, self.steps = weights, steps
        self.gradient = aligned(np.zeros_like(weights))
        self._learner = learner
        self._average, self._momentum = learner.average.copy(), learner.momentum.copy()
        self._variance = learner.variance.copy()
        self._since_start = steps if self._variance.any() else 0

    def step(self) -> None:
        """Follows `gradient`, and clears it."""
        self.steps, self._since_start = self.steps + 1, self._since_start + 1
        rate = _FIRST_RATE / (1 + self.steps / _SETTLING_STEPS) ** 0.5
        self._momentum += 0.1 * (self.gradient - self._momentum)
        self._variance += max(0.005, 1 / self._since_start) * (self.gradient**2 - self._variance)
        self.weights += rate * self._momentum / (np.sqrt(self._variance) + 0.01)
        self._average += min(1, 1 / (_AVERAGED * self.steps)) * (self.weights - self._average)
        self.gradient.fill(0)

    def learner(self) -> Learner:
        arrays = self.weights.copy(), self._average, self._momentum, self._variance
        return Learner(*arrays, self._learner.rounds, self._learner.moves)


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
) -> Learner:
    """The learner after more rounds, against itself or against fixed `rivals`."""
    own = learner.weights.copy()  # A lineup takes one array in two seats for one player.
    lineup = line_up([own, *[own if rivals is None else rivals] * (game.players - 1)])
    work, batch = workspace(game, face_up), rounds_per_step(game)
    work.shares_misses = True
    adam = Adam(learner, lineup.networks[0], learner.rounds // batch)
    for step_seed in np.random.default_rng([*seed, learner.rounds]).integers(2**63, size=steps):
        excess = (_FIRST_TEMPERATURE - _LAST_TEMPERATURE) / (1 + adam.steps / _SETTLING_STEPS)
        sample_regrets(lineup, work, step_seed, batch, _LAST_TEMPERATURE + excess, adam.gradient)
        adam.step()
    rounds, moves = learner.rounds + steps * batch, learner.moves + int(work.moves)
    return replace(adam.learner(), rounds=rounds, moves=moves)
