"""Two loose ways to play, which `people` mixes with the network's and the card counter's."""

import math

import numpy as np

from loveletter.engines.sampled.core import roles
from loveletter.engines.sampled.core.cards import NONE, any_card, cards_hit, has, is_single
from loveletter.engines.sampled.core.moves import (
    DISCARD,
    Worksheet,
    card_of,
    count_ways,
    is_wasted,
    kept_after,
    named_of,
    second_of,
    share_out,
    target_of,
)
from loveletter.engines.sampled.core.state import State, copies_in_hand, is_rival
from loveletter.kernels.compact import inline
from loveletter.kernels.linking import shared
from loveletter.kernels.rows import Floats

# --- Card counting, which every player but the careless starts from.


@shared
def count_hidden(state: State, decision: Worksheet) -> None:
    for card in range(state.rules.kinds):
        decision.hidden[card] = state.unseen[card] - copies_in_hand(state, card)
    for slot in range(state.top, state.bottom):
        if state.deck_known_to[slot] == state.mover:
            decision.hidden[state.deck[slot]] -= 1
    for seat in range(state.rules.players):
        if is_rival(state, seat) and is_single(state.can_be[seat, state.mover]):
            decision.hidden[state.hand[seat]] -= 1


@inline
def count_odds(state: State, decision: Worksheet, rival: int, lean: Floats) -> None:
    """The rival holds each card that it can be in proportion to its hidden copies × `lean`."""
    cards, odds = state.can_be[rival, state.mover], decision.odds[rival]
    total = np.float32(0)
    for card in range(state.rules.kinds):
        copies = 1 if is_single(cards) else decision.hidden[card]
        odds[card] = np.float32(copies * has(cards, card)) * (lean[card] + np.float32(1e-3))
        total += odds[card]
    scale = np.float32(1) / total
    for card in range(state.rules.kinds):
        odds[card] *= scale


@inline
def chance_of(decision: Worksheet, seat: int, cards: int, first: int) -> float:
    """That the seat holds one of these cards, none of which comes before `first`."""
    chance, card = 0.0, first
    while cards >> card:
        chance += decision.odds[seat, card] * has(cards, card)
        card += 1
    return chance


@inline
def chance_to_hit(state: State, decision: Worksheet, move: int) -> float:
    hits = cards_hit(state.rules, card_of(move), named_of(move))
    return chance_of(decision, target_of(move), hits, named_of(move))


# --- The two ways.

_READINESS = roles.by_role(  # to play a card
    {roles.SOLE_BONUS: 5, roles.GUESS: 4, roles.LOOK: 3, roles.COMPARE: 2.5, roles.PROTECT: 3.5}
    | {roles.REDRAW: 1, roles.EXCHANGE: 1, roles.TRADE: 0.3, roles.FORCED: 0.2, roles.FATAL: 0}
    | {roles.MILD_GUESS: 0.8, roles.COMPARE_LOW: 1, roles.SWAP: 2.5, roles.MARK: 2, roles.BET: 4}
    | {roles.AMBUSH: 1, roles.CONSOLATION: 3, roles.POINTS: 1.5, roles.BUSTS: 2, roles.IDLE: 0.6}
)
_SURE_HIT = 12.0  # how much more a known card tempts an attack
_OWN_PRINCE = 0.2  # and any other card aimed at its own player
_WASTED = 0.3  # a card spent on a protected rival
_SECOND_LOOK = 4.0
_KEEPS_HIGH = 0.6  # for each point of the card kept after a Chancellor, or after a hit
_MIDDLING = 6.0  # the card that is as likely to be kept as not, after a hit
_GUESSES_HIGH = 0.2  # for each point of the card named
_CARELESS_PRINCESS = 0.01


@inline
def gives_up(state: State, move: int) -> bool:
    """Whether the move lays down a card that puts its own player out."""
    if state.answering:
        return move == DISCARD and has(state.rules.fatal, state.hand[state.mover])
    return has(state.rules.fatal, card_of(move)) and not state.returning


@shared
def play_carelessly(state: State, decision: Worksheet) -> None:
    """Either card, though hardly ever the Princess, with any target and any guess."""
    count_ways(state, decision)
    for option in range(decision.count):
        move = decision.moves[option]
        weight = _CARELESS_PRINCESS if gives_up(state, move) else 1.0
        decision.policy[option] = weight / decision.ways[card_of(move)]
    share_out(decision)


@shared
def play_casually(state: State, decision: Worksheet) -> None:
    """Mostly the lower card, with an eye on the discards and on any card that has been shown."""
    rules = state.rules
    count_ways(state, decision)
    count_hidden(state, decision)
    for card in range(rules.kinds):
        decision.saved_odds[card] = 1
    for rival in range(rules.players):
        if is_rival(state, rival):
            count_odds(state, decision, rival, decision.saved_odds)
    for option in range(decision.count):
        move = decision.moves[option]
        if gives_up(state, move):
            weight = 0.0
        elif state.returning or state.answering:
            is_new = state.answering and move == DISCARD
            worth = _MIDDLING if is_new else rules.worth[kept_after(state, move)]
            weight = math.exp(_KEEPS_HIGH * worth)
        else:
            weight = _READINESS[rules.role[card_of(move)]] * _appeal(state, decision, move)
        decision.policy[option] = (weight + 1e-6) / decision.ways[card_of(move)]
    share_out(decision)


@inline
def _appeal(state: State, decision: Worksheet, move: int) -> float:
    """Of the move's targets and guess. It is about 1 for an ordinary one."""
    rules, card, target, kept = state.rules, card_of(move), target_of(move), kept_after(state, move)
    role = rules.role[card]
    if target == NONE:
        return 1.0
    if is_wasted(state, move):
        return _WASTED
    if target == state.mover or second_of(move) == state.mover:
        if role == roles.SWAP:
            return float(2 ** (3.0 - rules.worth[kept]))
        return 0.0 if role == roles.REDRAW and has(rules.fatal, kept) else _OWN_PRINCE
    temptation = _SURE_HIT if is_single(state.can_be[target, state.mover]) else 1.0
    if has(rules.names, card):
        guesses = rules.value[rules.kinds - 1] if has(rules.names_number, card) else rules.kinds - 1
        others = max(0.1, 1 - chance_of(decision, target, any_card(rules) & ~rules.nameable, 0))
        lean = (1 + _GUESSES_HIGH * rules.value[named_of(move)]) / 2
        return float(temptation * guesses * lean * chance_to_hit(state, decision, move) / others)
    if role in (roles.COMPARE, roles.COMPARE_LOW):
        beats = chance_of(decision, target, rules.above[kept], kept)
        if role == roles.COMPARE:
            beats = 1 - beats - chance_of(decision, target, rules.equal[kept], 0)
        return 0.08 + 2 * temptation * beats**2
    if role == roles.REDRAW:
        return 1 + temptation * chance_of(decision, target, rules.fatal, 0)
    return 1 / _SECOND_LOOK if has(rules.sizes[card], 2) and second_of(move) == NONE else 1.0
