"""What the network is told: the mover's situation, and the same few facts about each rival.

A feature is a row of weights and a size. None may depend on a card hidden from the mover.
Stored tables depend on this layout, so a change to it needs a new version of their format.
"""

import itertools

import numpy as np

from loveletter.sampled.compiled import inline
from loveletter.sampled.decision import Decision, count_hidden, count_odds, is_rival
from loveletter.sampled.state import (
    GUARD,
    KINDS,
    NONE,
    PUBLIC,
    SEATS,
    SHOWN_TO,
    State,
    deck_size,
    has,
    is_single,
    next_seat,
)

_COPIES, _DEPTH, _DECK = 5, 4, 18  # greater counts are not told apart

(
    # The mover's situation.
    _HAND,
    _HELD,
    _HELD_TO_RETURN,
    _HIDDEN,
    _STAGE,
    _DECK_SIZE,
    _COMING,
    _RULED_OUT,
    _OWN_CLUE,
    _OWN_SPY,
    # A rival.
    _ODDS,
    _BEST_GUESS,
    _BEATEN_BY,
    _CERTAIN,
    _KNOWS_MINE,
    _CLUE,
    _ORDER,
    _PROTECTED,
    _SPY,
    _LEAD,
    FEATURES,
) = itertools.accumulate(
    [
        *(KINDS**2, KINDS, KINDS, KINDS * _COPIES, SEATS * _DECK, _DECK, KINDS * _DEPTH),
        *(KINDS, KINDS, 1),
        *(KINDS, 1, 4, 1, KINDS + 2, 3 * KINDS, 2 * SEATS, 1, 1, 3),
    ],
    initial=0,
)


@inline
def describe(state: State, decision: Decision) -> None:
    count_hidden(state, decision)
    decision.features = 0
    for seat in range(state.rules.players):
        decision.feature_span[seat, 0] = decision.features
        if seat == state.mover:
            _describe_hand(state, decision)
            _describe_table(state, decision)
        elif is_rival(state, seat):
            count_odds(state, decision, seat, state.range[seat])
            _describe_card(state, decision, seat)
            _describe_rival(state, decision, seat)
        decision.feature_span[seat, 1] = decision.features


@inline
def _add(decision: Decision, row: int, size: float) -> None:
    """Written without a branch: a feature of no size is overwritten by the next."""
    decision.feature_row[decision.features] = row
    decision.feature_size[decision.features] = size
    decision.features += size != 0


@inline
def _pair(state: State) -> tuple[int, int]:
    """The mover's lowest card and highest."""
    held, drawn, last = state.hand[state.mover], state.drawn[0], state.drawn[state.draws - 1]
    return min(held, drawn, last), max(held, drawn, last)


@inline
def _describe_hand(state: State, decision: Decision) -> None:
    seat, (low, high) = state.mover, _pair(state)
    held = _HELD_TO_RETURN if state.returning else _HELD
    _add(decision, _HAND + low * KINDS + high, not state.returning)
    _add(decision, held + low, 1.0)
    _add(decision, held + high, 1.0)
    if state.draws == 2:
        _add(decision, held + state.hand[seat] + state.drawn[0] + state.drawn[1] - low - high, 1.0)
    for card in (low, high):
        _add(decision, _RULED_OUT + card, not has(state.can_be[seat, PUBLIC], card))
    _add(decision, _OWN_CLUE + state.clues[seat, 0], state.clues[seat, 0] != NONE)
    _add(decision, _OWN_SPY, state.spied[seat])


@inline
def _describe_table(state: State, decision: Decision) -> None:
    size = min(deck_size(state), _DECK - 1)
    _add(decision, _STAGE + (state.alive - 1) * _DECK + size, 1.0)
    _add(decision, _DECK_SIZE + size, 1.0)
    for card in range(state.rules.kinds):
        _add(decision, _HIDDEN + card * _COPIES + min(decision.hidden[card], _COPIES - 1), 1.0)
    for depth in range(min(size, _DEPTH)):
        slot = state.top + depth
        known = state.deck_known_to[slot] == state.mover
        _add(decision, _COMING + state.deck[slot] * _DEPTH + depth, known)


@inline
def _describe_card(state: State, decision: Decision, rival: int) -> None:
    rules, odds = state.rules, decision.odds[rival]
    best_guess = np.float32(0)
    for card in range(rules.kinds):
        _add(decision, _ODDS + card, 3.0 * odds[card])
        best_guess = max(best_guess, odds[card] * np.float32(rules.effect[card] != GUARD))
    _add(decision, _BEST_GUESS, 2 * float(best_guess))
    for row, mine in enumerate(_pair(state)):
        lower = higher = np.float32(0)
        for card in range(KINDS):
            lower += odds[card] * np.float32(rules.value[card] < rules.value[mine])
            higher += odds[card] * np.float32(rules.value[card] > rules.value[mine])
        _add(decision, _BEATEN_BY + 2 * row, 2 * float(lower))
        _add(decision, _BEATEN_BY + 2 * row + 1, 2 * float(higher))
    _add(decision, _CERTAIN, is_single(state.can_be[rival, state.mover]))
    for clue in range(3):
        card = state.clues[rival, clue]
        _add(decision, _CLUE + clue * KINDS + card, card != NONE)


@inline
def _describe_rival(state: State, decision: Decision, rival: int) -> None:
    seat = state.mover
    if is_single(state.can_be[seat, SHOWN_TO + rival]):
        _add(decision, _KNOWS_MINE + state.hand[seat], 1.0)
        _add(decision, _KNOWS_MINE + KINDS + (state.hand[seat] == _pair(state)[0]), 1.0)
    order, other = 0, next_seat(state, seat)
    while other != rival:
        order, other = order + 1, next_seat(state, other)
    _add(decision, _ORDER + 2 * order + (order < deck_size(state)), 1.0)
    _add(decision, _PROTECTED, state.protected[rival])
    _add(decision, _SPY, state.spied[rival])
    if state.rules.discards_break_ties and deck_size(state) < state.alive:
        lead = state.discard_sum[seat] - state.discard_sum[rival]
        _add(decision, _LEAD + (lead > -5) + (lead > 0), 1.0)
