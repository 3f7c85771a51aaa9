"""Cards as lanes, sets of them as bits, and sets of pairs of them as 64 bits."""

from collections.abc import Callable
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from loveletter.kernels.simd import each
from loveletter.kernels.unsigned import inline

LANES = 8
NO_CARD = -1
ANY_CARD = 0b11111111

LANE_HIGHER = 0x0080C0E0F0F8FCFE
LANE_LOWER = 0x7F3F1F0F07030100
LANE_EQUAL = ~(LANE_HIGHER | LANE_LOWER)
"""The entries of a matrix, by how the lane's card compares with the row's."""

SHOWDOWN = 3
"""With this many unseen cards or fewer (two hands and the face-down card), the deck is empty."""
MAX_UNSEEN = 16
"""The most cards that a set-up may have in play: a whole box."""

Deck: TypeAlias = tuple[int, ...]
"""By lane, the copies that are not face up."""
Array: TypeAlias = NDArray[Any]
Record: TypeAlias = Any
"""One element of a record array. Its fields are listed beside the array's dtype."""

signed = cast(Callable[[Any], int], np.int64)
"""For an unsigned field that shares a variable with other integers: Numba would make it a float."""


def lanes_of(cards: int) -> NDArray[np.float32]:
    """A range with one for each card in a set."""
    return (int(cards) >> np.arange(8) & 1).astype(np.float32)


@inline
def has(cards: int, card: int) -> bool:
    return cards >> card & 1 == 1


@inline
def pairs(rows: int, lanes: int) -> int:
    """The entries of a matrix that lie in these rows and these lanes."""
    entries = 0
    for row in each(rows):
        entries |= lanes << 8 * row
    return entries


@inline
def in_row(row: int) -> int:
    return ANY_CARD << 8 * row


@inline
def in_any_row(lanes: int) -> int:
    return 0x0101010101010101 * lanes
