"""A game as kernels hold it: each card's aim, steps and traits, as numbers and sets."""

import numpy as np
from numpy.typing import NDArray

from loveletter.engines.sampled.core.roles import ROLES
from loveletter.kernels.compact import inline
from loveletter.kernels.rows import KINDS as KINDS
from loveletter.kernels.structs import Struct, array

SEATS = 8
MOST_STEPS = 4
NONE = 31  # in place of a seat or a card. Sets of cards, and of seats, are bit masks.

# The steps, each with its argument if it has one.
GUESS = 0  # how many of the next steps happen only after a hit
LOOK = 1
COMPARE = 2  # whether it is the higher card that is out
SWAP = 3
REDRAW = 4  # whether the target may refuse
EXCHANGE = 5
PUT_OUT = 6
EARN = 7  # the card whose naming earns nothing, or `NONE`
PROTECT = 8
MARK = 9
BET = 10

Ints = NDArray[np.int64]
Numbers = NDArray[np.float64]


class Rules(Struct):
    players: int
    kinds: int
    face_up: int  # how many cards are set aside face up
    copies: Ints = array(np.int8, KINDS)
    fixed_face_up: Ints = array(np.int8, KINDS)  # copies that are face up in every deal
    needs: Ints = array(np.int8, SEATS)  # the tokens that would win each seat the match
    discards_break_ties: bool
    ties_win: bool
    may_choose_protected: bool

    value: Ints = array(np.int8, KINDS)
    equal: Ints = array(np.int32, KINDS)  # the cards of the same value
    above: Ints = array(np.int32, KINDS)
    role: Ints = array(np.int8, KINDS)
    card_with: Ints = array(np.int8, ROLES)  # by role, or `NONE`

    # Aims. Those that are not by card are sets of cards.
    sizes: Ints = array(np.int8, KINDS)  # the set of the numbers of targets
    includes_me: int
    looks: int
    names: int
    names_number: int
    nameable: int
    guesses: Ints = array(np.int32, KINDS)  # what it can name

    steps: Ints = array(np.int8, KINDS)
    step: Ints = array(np.int8, KINDS, MOST_STEPS)
    argument: Ints = array(np.int8, KINDS, MOST_STEPS)

    # Traits.
    fatal: int
    sole_bonus: int
    consoling: int
    barred_by: Ints = array(np.int32, KINDS)  # the cards beside which it cannot be played
    busts_with: Ints = array(np.int32, KINDS)
    ambushed_by: Ints = array(np.int32, KINDS)
    loses_to: Ints = array(np.int32, KINDS)
    points: Ints = array(np.int8, KINDS)  # at the showdown, from among the discards
    worth: Ints = array(np.int8, KINDS)  # at the showdown, in the hand
    busting: int
    has_plain_showdown: bool  # a card counts for its value there, and for nothing else


@inline
def has(members: int, member: int) -> bool:
    return (members >> member) & 1 == 1


@inline
def is_single(members: int) -> bool:
    return members & (members - 1) == 0


@inline
def any_card(rules: Rules) -> int:
    return (1 << rules.kinds) - 1


@inline
def cards_hit(rules: Rules, card: int, named: int) -> int:
    """The cards that a guess with `card` hits."""
    if named == NONE:
        return 0
    named_cards = rules.equal[named] if has(rules.names_number, card) else 1 << named
    return int(named_cards & ~rules.ambushed_by[card])
