"""A network that plays like a bot, and can stand in for it where it would be too slow."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from loveletter.rules import Game, Move, View
from loveletter.sampled.compiled import kernel
from loveletter.sampled.decision import MOST_MOVES
from loveletter.sampled.encoding import workspace
from loveletter.sampled.inference import Inference
from loveletter.sampled.learning import Adam, Learner
from loveletter.sampled.llvm import Floats
from loveletter.sampled.moves import list_moves
from loveletter.sampled.network import NEVER, add_gradient, follow_network
from loveletter.sampled.players import Bot, line_up
from loveletter.sampled.rollouts import Workspace
from loveletter.sampled.state import Ints, State

_BATCH = 256
_PASSES = 30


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
        mixes, work, learner = np.array(self._mixes), workspace(self._game), Learner.fresh()
        adam = Adam(learner, line_up([learner.weights]).networks[0], 0)
        for batch in self._batches(seed):
            _add_imitation(adam.weights, work, states, mixes, batch, adam.gradient)
            adam.step()
        return adam.learner().average

    def _batches(self, seed: int) -> Iterator[Ints]:
        rng, count = np.random.default_rng(seed), len(self._states)
        for _ in range(_PASSES * count // _BATCH):
            yield rng.integers(count, size=_BATCH)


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
            work.pull[option] = mixes[index, option] * (decision.logit[option] > NEVER)
            covered += work.pull[option]
        for option in range(decision.count):
            work.pull[option] -= covered * decision.softmax[option]
        add_gradient(weights, states[index], decision, work.pull, gradient)
