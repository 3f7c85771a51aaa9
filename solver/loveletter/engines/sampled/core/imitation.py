"""A network that plays like a bot, and can stand in for it where it would be too slow."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from loveletter.engines.sampled.core.cards import Ints
from loveletter.engines.sampled.core.layout import NETWORK
from loveletter.engines.sampled.core.learning import Optimiser, count_moments
from loveletter.engines.sampled.core.lineup import line_up
from loveletter.engines.sampled.core.moves import MOST_MOVES, list_moves
from loveletter.engines.sampled.core.network import (
    NEVER,
    add_gradient,
    follow_network,
    initial_weights,
    with_reader,
)
from loveletter.engines.sampled.core.playout import Shadow, Workspace, workspace
from loveletter.engines.sampled.core.state import State
from loveletter.kernels.compact import kernel
from loveletter.kernels.rows import Floats, aligned
from loveletter.rules import Game, Move, Round

_BATCH = 512
_PASSES = 24
_FIRST_STEP, _FIRST_STEP_IF_TRAINED = 0.01, 0.003
_HELD_OUT = 0.04  # the share of the examples by which a fit is judged


class Examples:
    """A bot's answers. Their rounds are read by the `trained` network, if there is one."""

    def __init__(self, game: Game, trained: Floats | None = None) -> None:
        self._game, self._trained = game, trained
        self._lineup = line_up([initial_weights(0) if trained is None else trained])
        self._states: list[bytes] = []
        self._mixes: list[Floats] = []

    def __len__(self) -> int:
        return len(self._states)

    def shadow(self, round: Round) -> Shadow:
        return Shadow(round, self._lineup)

    def add(self, shadow: Shadow, mix: Mapping[Move, float]) -> None:
        row = np.zeros(MOST_MOVES, np.float32)
        row[shadow.options()] = [mix.get(move, 0) for move in shadow.round.legal_moves]
        self._states.append(shadow.state().tobytes())
        self._mixes.append(row)

    def imitation(self, seed: int) -> Floats:
        """The closer of a network that starts from nothing, and one that starts from `trained`."""
        states = np.frombuffer(bytearray().join(self._states), State.dtype())
        mixes, rng = np.array(self._mixes), np.random.default_rng(seed)
        (reader,) = self._lineup.networks
        starts = [(aligned(with_reader(initial_weights(0), reader)), _FIRST_STEP)]
        starts += [] if self._trained is None else [(aligned(reader), _FIRST_STEP_IF_TRAINED)]
        with threadpool_limits(1, "blas"):
            fits = [_fit(self._game, states, mixes, rng, *start) for start in starts]
        return starts[np.argmax(fits)][0]


def _fit(
    game: Game,
    states: NDArray[Any],
    mixes: Floats,
    rng: np.random.Generator,
    weights: Floats,
    first_step: float,
) -> float:
    """Changes the weights in place, and gives how like the bot they came to be."""
    work, layers = workspace(game), NETWORK.layers(game)
    optimiser = Optimiser(weights, layers, np.zeros(count_moments(layers), np.float32))
    taught = int(len(states) * (1 - _HELD_OUT))
    steps = _PASSES * taught // _BATCH
    for step in range(steps):
        batch = rng.integers(taught, size=_BATCH)
        _add_imitation(weights, work, states, mixes, batch, optimiser.gradient)
        optimiser.step(first_step * (1 - step / steps))
    held_out = np.arange(taught, len(states))
    return _add_imitation(weights, work, states, mixes, held_out, optimiser.gradient)


@kernel
def _add_imitation(
    weights: Floats,
    work: Workspace,
    states: NDArray[Any],
    mixes: Floats,
    batch: Ints,
    gradient: Floats,
) -> float:
    """The gradient of the log-likelihood of those of the bot's moves that a network can make.

    Gives the probability that the two have in common, summed over the batch.
    """
    decision, shared = work.decision, 0.0
    for index in batch:
        list_moves(states[index], decision)
        follow_network(weights, states[index], decision)
        covered = 0.0
        for option in range(decision.count):
            decision.score[option] = mixes[index, option] * (decision.logit[option] > NEVER)
            covered += decision.score[option]
            shared += min(mixes[index, option], decision.policy[option])
        for option in range(decision.count):
            decision.score[option] -= covered * decision.softmax[option]
        add_gradient(weights, states[index], decision, gradient)
    return shared
