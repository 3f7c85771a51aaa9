"""Cards, sets of them, and what is public at the start of a turn, packed into bits."""

from collections.abc import Callable
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from loveletter.kernels.simd import each, size
from loveletter.kernels.unsigned import inline

# --- Cards as lanes, sets of them as bits, and sets of pairs of them as 64 bits.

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


# --- What is public at the start of a turn, but for the lead, packed into one integer.
# Keys sort by the number of unseen cards first. Stored tables list positions in falling order of
# key, so this packing is part of their format.

_SEAT, _PROTECTED, _THEIRS, _MINE, _UNSEEN = 0, 1, 2, 10, 18
_COPIES_BITS = 4
_TOTAL = _UNSEEN + 8 * _COPIES_BITS
IMPOSSIBLE = 0


def pack(unseen: Deck, mine: int, theirs: int, protected: bool, seat: int) -> int:
    copies = sum(count << _UNSEEN + _COPIES_BITS * card for card, count in enumerate(unseen))
    hands = mine << _MINE | theirs << _THEIRS
    return sum(unseen) << _TOTAL | copies | hands | protected << _PROTECTED | seat << _SEAT


def unpack(key: int) -> tuple[Deck, int, int, bool, int]:
    places = range(_UNSEEN, _TOTAL, _COPIES_BITS)
    unseen = tuple([key >> place & (1 << _COPIES_BITS) - 1 for place in places])
    mine, theirs = key >> _MINE & ANY_CARD, key >> _THEIRS & ANY_CARD
    return unseen, mine, theirs, bool(key >> _PROTECTED & 1), key >> _SEAT & 1


def copies_in(keys: Array) -> Array:
    """For each key, the unseen copies of each card."""
    return keys[:, None] >> np.arange(_UNSEEN, _TOTAL, _COPIES_BITS) & (1 << _COPIES_BITS) - 1


def first_key(deck: Deck) -> int:
    present = sum(1 << card for card, count in enumerate(deck) if count)
    return pack(deck, present, present, protected=False, seat=0)


def lowest_key(total: int) -> int:
    """No position with this many unseen cards has a lower key."""
    return total << _TOTAL


@inline
def total_of(key: int) -> int:
    return key >> _TOTAL


@inline
def copies_of(key: int, card: int) -> int:
    return key >> _UNSEEN + _COPIES_BITS * card & (1 << _COPIES_BITS) - 1


@inline
def mine_of(key: int) -> int:
    """The cards that the mover's hand can be."""
    return key >> _MINE & ANY_CARD


@inline
def theirs_of(key: int) -> int:
    return key >> _THEIRS & ANY_CARD


@inline
def seat_of(key: int) -> int:
    return key >> _SEAT & 1


@inline
def is_protected(key: int) -> bool:
    """Whether the mover's rival is."""
    return has(key, _PROTECTED)


@inline
def without(key: int, card: int) -> int:
    """`key` once a copy of `card` has been seen."""
    return key - (1 << _TOTAL) - (1 << _UNSEEN + _COPIES_BITS * card)


@inline
def holding(key: int, mine: int, theirs: int) -> int:
    """`key` with these hands, less the cards that the unseen copies rule out, or IMPOSSIBLE."""
    present = single = 0
    for card in each(ANY_CARD):
        present |= (copies_of(key, card) > 0) << card
        single |= (copies_of(key, card) == 1) << card
    mine, theirs = mine & present, theirs & present
    for _ in range(2):
        theirs &= ~(mine & single) if size(mine) == 1 else ANY_CARD
        mine &= ~(theirs & single) if size(theirs) == 1 else ANY_CARD
    if mine == 0 or theirs == 0:
        return IMPOSSIBLE
    return key & ~(ANY_CARD << _MINE | ANY_CARD << _THEIRS) | mine << _MINE | theirs << _THEIRS


@inline
def passed(key: int, protected: bool) -> int:
    """`key` as the other player sees it, now that the turn is theirs."""
    hands = theirs_of(key) << _MINE | mine_of(key) << _THEIRS
    seat = (1 - seat_of(key)) << _SEAT
    return key >> _UNSEEN << _UNSEEN | hands | protected << _PROTECTED | seat
