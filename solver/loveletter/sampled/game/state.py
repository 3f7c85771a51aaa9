"""A round as kernels hold it."""

import numpy as np
from numpy.typing import NDArray

from loveletter.kernels.compact import inline
from loveletter.kernels.structs import Struct, array
from loveletter.sampled.game.cards import KINDS, SEATS, Ints, Rules

DECK_SLOTS = 64  # for the largest deck, and all that its Chancellors can put back
CLUES = 4  # the card played last from a hand, the one before, and what each of them named

# Witnesses, whose knowledge of a hand is tracked: each seat, then these.
SHOWN_TO = SEATS  # plus a seat: what the holder knows that seat to know
PUBLIC = 2 * SEATS
WITNESSES = 3 * SEATS  # The rest are padding, so that a loop over them is three vector operations.


class State(Struct):
    rules: Rules
    random: np.uint64
    mover: int  # who decides next
    turn: int  # whose turn it is
    alive: int
    over: bool
    returning: bool  # the mover is in the middle of a Chancellor
    answering: bool  # the mover, out of turn, keeps or discards
    is_match_won: bool
    winners: int  # once the round is over

    # Hidden from some or all of the players.
    hand: Ints = array(np.int64, SEATS)
    draws: int
    drawn: Ints = array(np.int64, 2)  # `NONE` beyond `draws`
    drawn_known_to: Ints = array(np.int64, 2)
    face_down: int
    deck: Ints = array(np.int8, DECK_SLOTS)  # from `top` to before `bottom`
    deck_known_to: Ints = array(np.int8, DECK_SLOTS)  # the seat that returned the card
    can_be: Ints = array(np.int32, SEATS, WITNESSES)
    had: Ints = array(np.int8, SEATS, SEATS)  # the card each seat knew a Chancellor's player had

    # Public.
    top: int
    bottom: int
    unseen: Ints = array(np.int64, KINDS)
    marked: int  # a set of one seat, or of none
    out: Ints = array(np.int8, SEATS)
    protected: Ints = array(np.int8, SEATS)
    tokens: Ints = array(np.int8, SEATS)  # from this round, so far
    bets: Ints = array(np.int8, SEATS, SEATS)  # by who made them, and on whom
    clues: Ints = array(np.int8, SEATS, CLUES)
    range: NDArray[np.float32] = array(np.float32, SEATS, KINDS)

    # What each seat's discards come to.
    discard_sum: Ints = array(np.int64, SEATS)
    spied: Ints = array(np.int8, SEATS)  # whether one of them has a sole bonus
    consolations: Ints = array(np.int8, SEATS)
    points: Ints = array(np.int8, SEATS)


@inline
def deck_size(state: State) -> int:
    return state.bottom - state.top


@inline
def copies_in_hand(state: State, card: int) -> int:
    """How many of this card the mover holds."""
    held = int(state.hand[state.mover] == card)
    return held + int(state.drawn[0] == card) + int(state.drawn[1] == card)


@inline
def is_rival(state: State, seat: int) -> bool:
    return seat != state.mover and not state.out[seat]


@inline
def next_seat(state: State, seat: int) -> int:
    """The next player who is still in."""
    while True:
        seat = seat + 1 if seat + 1 < state.rules.players else 0
        if not state.out[seat]:
            return seat
