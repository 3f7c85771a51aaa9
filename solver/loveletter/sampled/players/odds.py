"""Card counting, which every player but the careless starts from."""

import numpy as np

from loveletter.kernels.compact import inline
from loveletter.kernels.linking import shared
from loveletter.kernels.rows import Floats
from loveletter.sampled.game.cards import cards_hit, has, is_single
from loveletter.sampled.game.decision import Decision
from loveletter.sampled.game.moves import card_of, named_of, target_of
from loveletter.sampled.game.state import State, copies_in_hand, is_rival


@shared
def count_hidden(state: State, decision: Decision) -> None:
    for card in range(state.rules.kinds):
        decision.hidden[card] = state.unseen[card] - copies_in_hand(state, card)
    for slot in range(state.top, state.bottom):
        if state.deck_known_to[slot] == state.mover:
            decision.hidden[state.deck[slot]] -= 1
    for seat in range(state.rules.players):
        if is_rival(state, seat) and is_single(state.can_be[seat, state.mover]):
            decision.hidden[state.hand[seat]] -= 1


@inline
def count_odds(state: State, decision: Decision, rival: int, lean: Floats) -> None:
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
def chance_of(decision: Decision, seat: int, cards: int, first: int) -> float:
    """That the seat holds one of these cards, none of which comes before `first`."""
    chance, card = 0.0, first
    while cards >> card:
        chance += decision.odds[seat, card] * has(cards, card)
        card += 1
    return chance


@inline
def chance_to_hit(state: State, decision: Decision, move: int) -> float:
    hits = cards_hit(state.rules, card_of(move), named_of(move))
    return chance_of(decision, target_of(move), hits, named_of(move))
