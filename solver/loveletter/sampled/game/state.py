"""A round as kernels hold it, and the limits that its arrays set."""

import numpy as np
from numpy.typing import NDArray

from loveletter.kernels.compact import inline
from loveletter.kernels.structs import Struct, array

SEATS = 6
KINDS = 10
DECK_SLOTS = 64  # for the largest deck, and all that its Chancellors can put back
NONE = 15  # in place of a seat or a card
ANY_CARD = (1 << KINDS) - 1  # sets of cards, and of seats, are bit masks

SPY, GUARD, PRIEST, BARON, HANDMAID, PRINCE, CHANCELLOR, KING, COUNTESS, PRINCESS = range(10)

# Witnesses, whose knowledge of a hand is tracked: each seat, then these.
SHOWN_TO = 8  # plus a seat: what the holder knows that seat to know
PUBLIC = 15
WITNESSES = 16

Ints = NDArray[np.int64]


class Rules(Struct):
    players: int
    kinds: int
    effect: Ints = array(np.int8, KINDS)
    card_with: Ints = array(np.int8, KINDS)  # by effect
    value: Ints = array(np.int8, KINDS)
    copies: Ints = array(np.int8, KINDS)
    face_up: int  # how many cards are set aside face up
    fixed_face_up: Ints = array(np.int8, KINDS)  # copies that are face up in every deal
    discards_break_ties: bool


class State(Struct):
    rules: Rules
    random: np.uint64
    mover: int
    alive: int
    over: bool
    returning: bool  # the mover is in the middle of a Chancellor

    # Hidden from some or all of the players.
    hand: Ints = array(np.int64, SEATS)
    draws: int
    drawn: Ints = array(np.int64, 2)
    drawn_known_to: Ints = array(np.int64, 2)
    face_down: int
    deck: Ints = array(np.int8, DECK_SLOTS)  # from `top` to before `bottom`
    deck_known_to: Ints = array(np.int8, DECK_SLOTS)  # the seat that returned the card
    can_be: Ints = array(np.int16, SEATS, WITNESSES)

    # Public.
    top: int
    bottom: int
    unseen: Ints = array(np.int64, KINDS)
    out: Ints = array(np.int8, SEATS)
    protected: Ints = array(np.int8, SEATS)
    spied: Ints = array(np.int8, SEATS)
    discard_sum: Ints = array(np.int64, SEATS)
    clues: Ints = array(np.int8, SEATS, 3)  # played last from this hand, before that, and named
    range: NDArray[np.float32] = array(np.float32, SEATS, KINDS)


@inline
def has(members: int, member: int) -> bool:
    return (members >> member) & 1 == 1


@inline
def is_single(members: int) -> bool:
    return members & (members - 1) == 0


@inline
def deck_size(state: State) -> int:
    return state.bottom - state.top


@inline
def copies_in_hand(state: State, card: int) -> int:
    """How many of this card the mover holds."""
    second = state.draws == 2 and state.drawn[1] == card
    return int(state.hand[state.mover] == card) + int(state.drawn[0] == card) + int(second)


@inline
def next_seat(state: State, seat: int) -> int:
    """The next player who is still in."""
    while True:
        seat = seat + 1 if seat + 1 < state.rules.players else 0
        if not state.out[seat]:
            return seat


@inline
def forces_countess(rules: Rules, card: int, other: int) -> bool:
    """Whether `card` may not be played from a hand that also holds `other`."""
    return bool(rules.effect[other] == COUNTESS) and has(
        1 << KING | 1 << PRINCE, rules.effect[card]
    )
