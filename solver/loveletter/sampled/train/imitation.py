"""A network that plays like a bot, and can stand in for it where it would be too slow."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from loveletter.kernels.compact import kernel
from loveletter.kernels.rows import Floats
from loveletter.rules import Game, Move, View
from loveletter.sampled.beliefs.inference import Inference
from loveletter.sampled.game.cards import Ints
from loveletter.sampled.game.decision import MOST_MOVES
from loveletter.sampled.game.moves import list_moves
from loveletter.sampled.game.state import State
from loveletter.sampled.play.rollouts import Workspace, workspace
from loveletter.sampled.players.layout import NETWORK
from loveletter.sampled.players.lineup import Bot, line_up
from loveletter.sampled.players.network import NEVER, add_gradient, follow_network, initial_weights
from loveletter.sampled.train.optimiser import Optimiser, count_moments

_BATCH = 256
_PASSES = 12
_FIRST_STEP = 0.004


class Examples:
    """A bot's answers."""

    def __init__(self, game: Game) -> None:
        self._game, self._lineup = game, line_up([Bot.UNIFORM] * game.players)
        self._states: list[bytes] = []
        self._mixes: list[Floats] = []

    def __len__(self) -> int:
        return len(self._states)

    def add(self, view: View, mix: Mapping[Move, float]) -> None:
        inference, row = Inference(view, self._lineup, 0), np.zeros(MOST_MOVES, np.float32)
        row[inference.decide()] = [mix.get(move, 0) for move in view.legal_moves]
        self._states.append(np.asarray(inference.work.state).tobytes())
        self._mixes.append(row)

    def imitation(self, seed: int) -> Floats:
        states = np.frombuffer(bytearray().join(self._states), State.dtype())
        mixes, work, weights = np.array(self._mixes), workspace(self._game), initial_weights(0)
        layers = NETWORK.layers(self._game)
        optimiser = Optimiser(weights, layers, np.zeros(count_moments(layers), np.float32))
        rng, steps = np.random.default_rng(seed), _PASSES * len(self) // _BATCH
        with threadpool_limits(1, "blas"):
            for step in range(steps):
                batch = rng.integers(len(self), size=_BATCH)
                _add_imitation(weights, work, states, mixes, batch, optimiser.gradient)
                optimiser.step(_FIRST_STEP * (1 - step / steps))
        return weights


@kernel
def _add_imitation(
    weights: Floats,
    work: Workspace,
    states: NDArray[Any],
    mixes: Floats,
    batch: Ints,
    gradient: Floats,
) -> None:
    """The gradient of the log-likelihood of those of the bot's moves that a network can make."""
    decision = work.decision
    for index in batch:
        list_moves(states[index], decision)
        follow_network(weights, states[index], decision)
        covered = 0.0
        for option in range(decision.count):
            decision.score[option] = mixes[index, option] * (decision.logit[option] > NEVER)
            covered += decision.score[option]
        for option in range(decision.count):
            decision.score[option] -= covered * decision.softmax[option]
        add_gradient(weights, states[index], decision, gradient)
