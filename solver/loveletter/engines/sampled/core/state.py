"""A round as kernels hold it."""

import numpy as np

from loveletter.engines.sampled.core.cards import KINDS, SEATS, Ints, Rules
from loveletter.kernels.compact import inline
from loveletter.kernels.rows import Floats
from loveletter.kernels.structs import Struct, array

DECK_SLOTS = 64  # for the largest deck, and all that its Chancellors can put back
CLUES = 4  # the card played last from a hand, the one before, and what each of them named

# Witnesses, whose knowledge of a hand is tracked: each seat, then these.
SHOWN_TO = SEATS  # plus a seat: what the holder knows that seat to know
PUBLIC = 2 * SEATS
WITNESSES = 3 * SEATS  # The rest are padding, so that a loop over them is three vector operations.

HELD, DRAWN = range(2)  # The origin of a hand's card, before its holder's last play.
RETURNED_RANGES = 4  # A deck with more Chancellors shares them, which makes for worse odds.


class Ranges(Struct):
    """As `ranges` explains. They depend on no hidden card."""

    hands: Floats = array(np.float32, SEATS, 2, KINDS)  # a part for each origin
    returned: Floats = array(np.float32, RETURNED_RANGES, KINDS)  # by slot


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
    knew_played: Ints = array(np.int16, SEATS, 2)  # by origin, who knew it of the card last played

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
    seen_by: Ints = array(np.int16, SEATS, 2)  # since its holder's last play, and just before it
    ranges: Ranges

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


# --- Random numbers (SplitMix64). They live in the state, so its copies share their future luck.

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
