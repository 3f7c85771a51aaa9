"""Random numbers (SplitMix64). They live in the state, so its copies share their future luck."""

import numpy as np

from loveletter.kernels.compact import inline
from loveletter.kernels.rows import Floats
from loveletter.sampled.game.state import State

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)


@inline
def _mix(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND
    return bits ^ (bits >> np.uint64(31))


@inline
def reseed(state: State, seed: int, stream: int) -> None:
    state.random = _mix(_mix(np.uint64(seed)) + np.uint64(stream))


@inline
def roll(state: State) -> float:
    """Uniform on [0, 1)."""
    state.random += _STEP
    return float(np.int64(_mix(state.random) >> np.uint64(11))) * 2.0**-53


@inline
def below(state: State, count: int) -> int:
    return int(roll(state) * count)


@inline
def pick(weights: Floats, count: int, point: float) -> int:
    """With the weights laid end to end, the one at this point. It is never one of zero."""
    chosen = 0
    for index in range(count):
        if weights[index] > 0 and point >= 0:
            chosen = index
            point -= weights[index]
    return chosen
