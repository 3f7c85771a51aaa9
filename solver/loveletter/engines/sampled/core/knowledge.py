"""What each player can tell of each hand, kept up from the facts of each play.

`can_be[holder, witness]` is a set that always has the true card. It follows each hand by itself,
so it may keep a card that only a longer argument rules out; beliefs do not rely on it. `range`
and `clues` are public hints for the network: what a hand has played says what it has kept.
"""

import numpy as np

from loveletter.engines.sampled.core import roles
from loveletter.engines.sampled.core.cards import NONE, SEATS, any_card, has, is_single
from loveletter.engines.sampled.core.state import CLUES, PUBLIC, SHOWN_TO, WITNESSES, State
from loveletter.kernels.compact import inline

# A rough guess at how readily each card is played, which the network learns to correct.
_EAGERNESS = roles.by_role(
    {roles.SOLE_BONUS: 4, roles.GUESS: 6, roles.LOOK: 4, roles.COMPARE: 2, roles.PROTECT: 8}
    | {roles.REDRAW: 1.5, roles.EXCHANGE: 2, roles.TRADE: 0.4, roles.FORCED: 0.3}
    | {roles.FATAL: 0.01, roles.MILD_GUESS: 1, roles.COMPARE_LOW: 1.5, roles.SWAP: 3}
    | {roles.MARK: 3, roles.BET: 5, roles.AMBUSH: 0.7, roles.CONSOLATION: 8, roles.POINTS: 2}
    | {roles.BUSTS: 3, roles.IDLE: 0.5},
    np.float32,
)
_PLAYED_BEFORE = _EAGERNESS[:, None] / (_EAGERNESS[:, None] + _EAGERNESS)


@inline
def notice_new_hand(state: State, holder: int, known_to: int) -> None:
    for witness in range(WITNESSES):
        state.can_be[holder, witness] = any_card(state.rules)
    if known_to != NONE:
        state.can_be[holder, known_to] = 1 << state.hand[holder]
    for card in range(state.rules.kinds):
        state.range[holder, card] = 1
    for clue in range(CLUES):
        state.clues[holder, clue] = NONE
    _forget_had(state, holder)


@inline
def _forget_had(state: State, holder: int) -> None:
    for seat in range(SEATS):
        state.had[holder, seat] = NONE


@inline
def notice_play(state: State, card: int, named: int) -> None:
    """The card played was the one held, and then the one drawn is kept; or the reverse."""
    holder = state.mover
    _spread_range(state, card)
    state.clues[holder, 1], state.clues[holder, 3] = state.clues[holder, 0], state.clues[holder, 2]
    for seat in range(SEATS):
        if state.had[holder, seat] == card:
            state.had[holder, seat] = NONE
    state.clues[holder, 0], state.clues[holder, 2] = card, named

    allowed = any_card(state.rules) & ~state.rules.barred_by[card]
    knower, drawn = state.drawn_known_to[0], state.drawn[0]
    before = state.can_be[holder, min(knower, PUBLIC)]
    for witness in range(WITNESSES):
        held = state.can_be[holder, witness]
        state.can_be[holder, witness] = allowed if has(held, card) else held & allowed
    if knower != NONE:
        after = (1 << drawn if has(before, card) else 0) | (before if drawn == card else 0)
        state.can_be[holder, knower] = after & allowed


@inline
def _spread_range(state: State, card: int) -> None:
    """range(k) = P(play card | hold card, k) × (range(card) + range(k)), scaled to at most 1."""
    holder, role = state.mover, state.rules.role
    weights, public = state.range[holder], state.can_be[holder, PUBLIC]
    played = weights[card] * np.float32(has(public, card))
    largest = np.float32(1e-20)
    for kept in range(state.rules.kinds):
        either = played + weights[kept] * np.float32(has(public, kept))
        weights[kept] = either * _PLAYED_BEFORE[role[card], role[kept]]
        largest = max(largest, weights[kept])
    scale = np.float32(1) / largest
    for kept in range(state.rules.kinds):
        weights[kept] *= scale


@inline
def notice_return(state: State, had: int) -> None:
    """Only a player who knew all the cards that a Chancellor drew can still narrow the hand."""
    holder, knower = state.mover, state.drawn_known_to[0]
    cards = state.can_be[holder, min(knower, PUBLIC)] | 1 << state.drawn[0]
    if state.draws == 2:
        cards |= 1 << state.drawn[1] if state.drawn_known_to[1] == knower else any_card(state.rules)
    chancellor, knowers = state.clues[holder, 0], 0
    for seat in range(state.rules.players):
        knowers |= is_single(state.can_be[holder, seat]) << seat
    notice_new_hand(state, holder, NONE)
    state.clues[holder, 0] = chancellor
    for seat in range(state.rules.players):
        if has(knowers, seat):
            state.had[holder, seat] = had
    if knower != NONE:
        state.can_be[holder, knower] = cards


@inline
def notice_among(state: State, holder: int, cards: int) -> None:
    """Everyone learns that the hand is one of these cards."""
    for witness in range(WITNESSES):
        state.can_be[holder, witness] &= cards


@inline
def notice_look(state: State, seat: int, holder: int) -> None:
    state.can_be[holder, seat] = state.can_be[holder, SHOWN_TO + seat] = 1 << state.hand[holder]


@inline
def notice_tie(state: State, seat: int, other: int) -> None:
    """Each learns the other's card. The rest learn that the two are equal in value."""
    for _ in range(2):
        cards = 0
        for card in range(state.rules.kinds):
            cards |= (state.rules.equal[card] & state.can_be[other, PUBLIC] != 0) << card
        notice_among(state, seat, cards)
        notice_look(state, other, seat)
        _forget_had(state, seat)
        seat, other = other, seat


@inline
def notice_trade(state: State, seat: int, other: int) -> None:
    """What is known of a card goes with it, but its new holder cannot tell who else knows it."""
    can_be, weights, clues = state.can_be, state.range, state.clues
    for witness in range(WITNESSES):
        can_be[seat, witness], can_be[other, witness] = (
            can_be[other, witness],
            can_be[seat, witness],
        )
    for card in range(state.rules.kinds):
        weights[seat, card], weights[other, card] = weights[other, card], weights[seat, card]
    for clue in range(CLUES):
        clues[seat, clue], clues[other, clue] = clues[other, clue], clues[seat, clue]
    for _ in range(2):
        for witness in range(SHOWN_TO, PUBLIC):
            can_be[seat, witness] = can_be[seat, PUBLIC]
        notice_look(state, other, seat)
        _forget_had(state, seat)
        seat, other = other, seat
