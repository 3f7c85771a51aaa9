"""An adaptive binary range coder, whose calls are the same for writing and for reading.

Each call takes a value and returns one. Writing returns the value given; reading ignores it and
returns what was written. So one function describes both directions, and they cannot drift apart.
All arithmetic is on integers, so every machine reads the same bits.
"""

from typing import NamedTuple

import numpy as np

from loveletter.engines.exact.core.packing import Array, Record
from loveletter.kernels.decorators import inline

ODDS = np.dtype([("lean", "i4"), ("seen", "i4")])
"""What one context has taught so far. Zeros are even odds."""

_STATE = np.dtype([("low", "i8"), ("high", "i8"), ("window", "i8"), ("used", "i8")])
_PRECISION = 24
_EVEN = 1 << _PRECISION - 1
_SURE = _EVEN - (_EVEN >> 11)
_MEMORY = 255
_RATES = (2 << 16) // (2 * np.arange(_MEMORY + 1) + 3)
_WINDOW_BYTES, _WINDOW = 4, 0xFFFFFFFF


class Coder(NamedTuple):
    writing: bool
    data: Array  # uint8
    state: Array  # one _STATE


def writer(room: int) -> Coder:
    return Coder(True, np.zeros(room, np.uint8), np.array([(0, _WINDOW, 0, 0)], _STATE))


def written(coder: Coder) -> Array:
    low, _, _, used = coder.state[0].tolist()
    return np.append(coder.data[:used], np.frombuffer(low.to_bytes(_WINDOW_BYTES), np.uint8))


def reader(data: Array) -> Coder:
    window = int.from_bytes(data[:_WINDOW_BYTES].tobytes())
    return Coder(False, data, np.array([(0, _WINDOW, window, _WINDOW_BYTES)], _STATE))


def is_spent(coder: Coder) -> bool:
    """Whether a reader has used its bytes exactly."""
    return bool(coder.state["used"][0] == len(coder.data))


@inline
def has_overrun(coder: Coder) -> bool:
    return bool(coder.state[0].used > len(coder.data))


@inline
def code_bit(coder: Coder, odds: Record, bit: bool) -> bool:
    state = coder.state[0]
    middle = state.low + ((state.high - state.low) * (_EVEN + odds.lean) >> _PRECISION)
    bit = bit if coder.writing else state.window <= middle
    state.low, state.high = state.low if bit else middle + 1, middle if bit else state.high
    odds.lean += ((_SURE if bit else -_SURE) - odds.lean) * _RATES[odds.seen] >> 16
    odds.seen += odds.seen < _MEMORY
    while state.low >> 24 == state.high >> 24:
        if state.used < len(coder.data):
            if coder.writing:
                coder.data[state.used] = state.low >> 24
            state.window = (state.window << 8 | coder.data[state.used]) & _WINDOW
        state.low, state.high = state.low << 8 & _WINDOW, (state.high << 8 | 0xFF) & _WINDOW
        state.used += 1
    return bit


@inline
def code_number(coder: Coder, odds: Array, number: int, low: int, high: int) -> int:
    """A number from `low` to `high`, by halving. Each early question has odds of its own."""
    path = 1
    while low < high:
        middle = (low + high) >> 1
        above = code_bit(coder, odds[path if path < len(odds) else 0], number > middle)
        low, high, path = middle + 1 if above else low, high if above else middle, 2 * path + above
    return low


@inline
def remembering(habit: int, bit: bool) -> int:
    """A context made of the last three bits at most, after a leading one."""
    habit = habit << 1 | bit
    return habit if habit < 16 else habit & 7 | 8
