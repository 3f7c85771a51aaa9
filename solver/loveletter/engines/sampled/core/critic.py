"""A second network, which sees every hand and estimates one seat's payoff between two turns.

    pooled = Σ over rivals of relu(features of the seat + features of the rival) / √rivals
    value  = OUTPUT · relu(features of the seat + MIXED · pooled)

It stands in for the end of a rollout, whose luck would drown the differences between moves. Only
training uses it. It is not shown a card just drawn, unless someone put it there.
"""

import math

import numpy as np

from loveletter.engines.sampled.core.cards import KINDS, NONE, has, is_single
from loveletter.engines.sampled.core.features import describe_pile
from loveletter.engines.sampled.core.layout import (
    CARD,
    RETURNED,
    SEAT,
    Layout,
    add,
    add_to,
    back_through,
    back_to_seat,
    relu,
    sum_seat,
    times,
)
from loveletter.engines.sampled.core.moves import Worksheet
from loveletter.engines.sampled.core.odds import is_passed_over
from loveletter.engines.sampled.core.ranges import public_chance
from loveletter.engines.sampled.core.simulator import result
from loveletter.engines.sampled.core.state import PUBLIC, SHOWN_TO, State, deck_size, next_seat
from loveletter.kernels.compact import inline
from loveletter.kernels.linking import shared
from loveletter.kernels.rows import WIDTH, Floats, load, splat, store, total, where_positive

CRITIC = Layout()
_add = CRITIC.add
_DECK, _TURNS = 24, 4  # greater counts are not told apart

# Features of the seat and the table.
_HOLDS = _add("first", "holds", CARD, _TURNS)  # by the turns that it has left
_OUT = _add("first", "out")
_ALIVE = _add("first", "players in", SEAT)
_PLAYERS = _add("first", "players", SEAT)
_DECK_SIZE = _add("first", "deck", _DECK)
_WAIT = _add("first", "wait", SEAT)
_IN_DECK = _add("first", "in the deck", CARD)
_COMING = _add("first", "coming", RETURNED, 2, 2)  # whether the seat knows it, and will draw it
_OWN_LAST = _add("first", "own last play", CARD)
_OWN_TELL = _add("first", "own tell", 4)
_OWN_STATE = _add("first", "own state", 2)
_OWN_PILE = _add("first", "own pile", 3)
# Features of a rival.
_THEY_HOLD = _add("first", "they hold", CARD)
_COMPARED = _add("first", "compared", 3)
_AT_SHOWDOWN = _add("first", "at the showdown", 3, _TURNS)
_THEIR_WAIT = _add("first", "their wait", SEAT)
_THEIR_TURNS = _add("first", "their turns", _TURNS, 2)  # and whether they move before the seat
_KNOWN = _add("first", "known", 4)
_THEIR_TELL = _add("first", "their tell", 4)
_THEIR_STATE = _add("first", "their state", 2)
_THEIR_PILE = _add("first", "their pile", 3)
_BETS = _add("first", "bets", 2)

_MIXED = _add("second", "mixed", WIDTH)
_OUTPUT = _add("output", "output")
_SCALE = 0.2  # of the output, so that one size of step suits all layers


def initial_critic() -> Floats:
    weights = np.random.default_rng(0).standard_normal((CRITIC.rows, WIDTH), np.float32)
    weights[:_MIXED] *= 0.1
    weights[_MIXED:] *= WIDTH**-0.5
    return weights


@shared
def expected_payoff(critic: Floats, state: State, decision: Worksheet, seat: int) -> float:
    """The seat's payoff by the round's end."""
    so_far = result(state, seat)[1]
    if state.over:
        return so_far
    _describe(state, decision, seat)
    own, pooled = sum_seat(critic, decision, seat), splat(0)
    for rival in range(state.rules.players):
        if rival != seat and not state.out[rival]:
            first = relu(own + sum_seat(critic, decision, rival))
            store(decision.first_layer[rival], first)
            pooled += first
    store(decision.first_layer[seat], pooled * _pooling(state, seat))
    second = relu(own + times(critic, _MIXED, decision.first_layer[seat]))
    store(decision.second_layer[seat], second)
    return so_far + _SCALE * float(total(second * load(critic[_OUTPUT])))


@inline
def add_critics_gradient(
    critic: Floats, state: State, decision: Worksheet, seat: int, pull: float, gradient: Floats
) -> None:
    """Of pull × value, just after `expected_payoff`."""
    second = load(decision.second_layer[seat])
    add_to(gradient[_OUTPUT], second * pull)
    at_own = where_positive(second, load(critic[_OUTPUT]) * pull)
    store(decision.second_layer[seat], at_own)
    back_through(critic, _MIXED, decision, seat, gradient)
    at_pooled = load(decision.second_layer[seat]) * _pooling(state, seat)
    for rival in range(state.rules.players):
        if rival != seat and not state.out[rival]:
            at_first = where_positive(load(decision.first_layer[rival]), at_pooled)
            back_to_seat(decision, rival, at_first, gradient)
            at_own += at_first
    back_to_seat(decision, seat, at_own, gradient)


@inline
def _pooling(state: State, seat: int) -> float:
    return 1 / math.sqrt(state.alive - 1 + state.out[seat])


@inline
def _describe(state: State, decision: Worksheet, seat: int) -> None:
    """Goes round from the mover, so that each seat's wait is its place in the loop."""
    decision.features, other, own_wait = 0, state.mover, NONE
    for wait in range(state.alive):
        if other == seat:
            own_wait = wait
        else:
            decision.feature_span[other, 0] = decision.features
            _describe_rival(state, decision, seat, other, wait, own_wait == NONE)
            decision.feature_span[other, 1] = decision.features
        other = next_seat(state, other)
    decision.feature_span[seat, 0] = decision.features
    _describe_table(state, decision, seat, own_wait)
    add(decision, _OUT, state.out[seat])
    if not state.out[seat]:
        add(decision, _HOLDS + state.hand[seat] * _TURNS + _turns_left(state, own_wait), 1.0)
        add(decision, _WAIT + own_wait, 1.0)
        add(decision, _OWN_LAST + state.clues[seat, 0], state.clues[seat, 0] != NONE)
        _describe_seat(state, decision, seat, _OWN_TELL, _OWN_STATE, _OWN_PILE)
    decision.feature_span[seat, 1] = decision.features


@inline
def _describe_table(state: State, decision: Worksheet, seat: int, wait: int) -> None:
    size = deck_size(state)
    add(decision, _ALIVE + state.alive - 1, 1.0)
    add(decision, _PLAYERS + state.rules.players - 1, 1.0)
    add(decision, _DECK_SIZE + min(size, _DECK - 1), 1.0)
    for card in range(KINDS):
        decision.hidden[card] = state.unseen[card]
    for other in range(state.rules.players):
        if not state.out[other]:
            decision.hidden[state.hand[other]] -= 1
    for card in range(state.rules.kinds):
        add(decision, _IN_DECK + card, decision.hidden[card] * 3 / (size + 2))
    for depth in range(size + 1):  # The first is the card just drawn.
        slot = state.top - 1 + depth
        knower = state.deck_known_to[slot]
        if knower != NONE:
            row = _COMING + 4 * state.deck[slot] + 2 * (knower == seat)
            add(decision, row + (depth % state.alive == wait), 1.0)


@inline
def _describe_rival(
    state: State, decision: Worksheet, seat: int, rival: int, wait: int, is_sooner: bool
) -> None:
    rules, mine, theirs = state.rules, state.hand[seat], state.hand[rival]
    turns = _turns_left(state, wait)
    add(decision, _THEY_HOLD + theirs, 1.0)
    add(decision, _THEIR_WAIT + wait, 1.0)
    add(decision, _THEIR_TURNS + 2 * turns + is_sooner, 1.0)
    add(decision, _BETS, state.bets[seat, rival])
    _describe_seat(state, decision, rival, _THEIR_TELL, _THEIR_STATE, _THEIR_PILE)
    if state.out[seat]:
        return
    add(decision, _BETS + 1, state.bets[rival, seat])
    add(decision, _COMPARED + 1 + np.sign(rules.value[mine] - rules.value[theirs]), 1.0)
    lead = _strength(state, seat, rival) - _strength(state, rival, seat)
    add(decision, _AT_SHOWDOWN + (1 + np.sign(lead)) * _TURNS + turns, 1.0)
    add(decision, _KNOWN, is_single(state.can_be[seat, rival]))
    add(decision, _KNOWN + 1, is_single(state.can_be[rival, seat]))
    add(decision, _KNOWN + 2, is_single(state.can_be[seat, SHOWN_TO + rival]))
    add(decision, _KNOWN + 3, is_single(state.can_be[rival, SHOWN_TO + seat]))


@inline
def _describe_seat(
    state: State, decision: Worksheet, seat: int, tell: int, standing: int, pile: int
) -> None:
    card, named, knowers = state.hand[seat], state.clues[seat, 2], 0
    for other in range(state.rules.players):
        knowers += other != seat and not state.out[other] and is_single(state.can_be[seat, other])
    add(decision, tell, 3 * public_chance(state, seat, card))
    add(decision, tell + 1, math.sqrt(knowers) * (not is_single(state.can_be[seat, PUBLIC])))
    if named != NONE:
        add(decision, tell + 2, named == card)
        add(decision, tell + 3, is_passed_over(state, named, card))
    add(decision, standing, state.protected[seat])
    add(decision, standing + 1, state.spied[seat])
    describe_pile(state, decision, pile, seat)


@inline
def _turns_left(state: State, wait: int) -> int:
    """If every turn takes one card, and nobody goes out."""
    ahead, alive = deck_size(state) - wait, state.alive
    return int(ahead >= 0) + int(ahead >= alive) + int(ahead >= 2 * alive)


@inline
def _strength(state: State, seat: int, against: int) -> int:
    rules, card = state.rules, state.hand[seat]
    if has(rules.loses_to[card], state.hand[against]):
        return -1
    tie_break = state.discard_sum[seat] if rules.discards_break_ties else 0
    return int((rules.worth[card] + state.points[seat]) * 1024 + tie_break)
