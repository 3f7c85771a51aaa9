"""What each player can tell of each hand, kept up from the facts of each play.

`can_be[holder, witness]` is a set that always has the true card. It follows each hand by itself,
so it may keep a card that only a longer argument rules out; beliefs do not rely on it. `clues`
are public hints for the network: what a hand has played says what it has kept.
"""

from loveletter.engines.sampled.core.cards import NONE, SEATS, any_card, has, is_single
from loveletter.engines.sampled.core.state import (
    CLUES,
    DRAWN,
    HELD,
    PUBLIC,
    SHOWN_TO,
    WITNESSES,
    State,
)
from loveletter.kernels.compact import inline
from loveletter.kernels.rows import by_card, store


@inline
def notice_new_hand(state: State, holder: int, known_to: int) -> None:
    for witness in range(WITNESSES):
        state.can_be[holder, witness] = any_card(state.rules)
    for clue in range(CLUES):
        state.clues[holder, clue] = NONE
    for each in range(2):
        state.seen_by[holder, each] = state.knew_played[holder, each] = 0
    if known_to != NONE:
        state.can_be[holder, known_to] = 1 << state.hand[holder]
        state.seen_by[holder, 0] = (known_to != holder) << known_to
    _forget_had(state, holder)


@inline
def _forget_had(state: State, holder: int) -> None:
    for seat in range(SEATS):
        state.had[holder, seat] = NONE


@inline
def notice_play(state: State, card: int, named: int) -> None:
    """The card played was the one held, and then the one drawn is kept; or the reverse."""
    holder = state.mover
    state.clues[holder, 1], state.clues[holder, 3] = state.clues[holder, 0], state.clues[holder, 2]
    for seat in range(SEATS):
        if state.had[holder, seat] == card:
            state.had[holder, seat] = NONE
    state.clues[holder, 0], state.clues[holder, 2] = card, named

    allowed = any_card(state.rules) & ~state.rules.barred_by[card]
    knower, drawn = state.drawn_known_to[0], state.drawn[0]
    before, knew_held = state.can_be[holder, min(knower, PUBLIC)], 0
    for seat in range(SEATS):
        knew_held |= (state.can_be[holder, seat] == 1 << card) << seat
    knew_drawn = (knower != NONE) << knower
    state.knew_played[holder, HELD] = knew_held
    state.knew_played[holder, DRAWN] = knew_drawn * (drawn == card)
    state.seen_by[holder, 1] = (state.seen_by[holder, 0] | knew_drawn) & ~(1 << holder)
    state.seen_by[holder, 0] = 0
    for witness in range(WITNESSES):
        held = state.can_be[holder, witness]
        state.can_be[holder, witness] = allowed if has(held, card) else held & allowed
    if knower != NONE:
        after = (1 << drawn if has(before, card) else 0) | (before if drawn == card else 0)
        state.can_be[holder, knower] = after & allowed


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
    state.seen_by[holder, 0] |= 1 << seat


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
    can_be, ranges, clues = state.can_be, state.ranges.hands, state.clues
    for witness in range(WITNESSES):
        can_be[seat, witness], can_be[other, witness] = (
            can_be[other, witness],
            can_be[seat, witness],
        )
    for each in range(2):
        mine, theirs = by_card(ranges[seat, each]), by_card(ranges[other, each])
        store(ranges[seat, each], theirs)
        store(ranges[other, each], mine)
        for sets in (state.seen_by, state.knew_played):
            sets[seat, each], sets[other, each] = sets[other, each], sets[seat, each]
    for clue in range(CLUES):
        clues[seat, clue], clues[other, clue] = clues[other, clue], clues[seat, clue]
    for _ in range(2):
        for witness in range(SHOWN_TO, PUBLIC):
            can_be[seat, witness] = can_be[seat, PUBLIC]
        notice_look(state, other, seat)
        _forget_had(state, seat)
        seat, other = other, seat
