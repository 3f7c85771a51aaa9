"""Two loose ways to play, which `people` mixes with the table's and the card counter's."""

import math

import numpy as np

from loveletter.kernels.compact import inline
from loveletter.kernels.linking import shared
from loveletter.sampled.game.decision import Decision, count_hidden, count_odds, is_rival, share_out
from loveletter.sampled.game.moves import card_of, count_ways, kept_after, named_of, target_of
from loveletter.sampled.game.state import (
    BARON,
    GUARD,
    KINDS,
    NONE,
    PRINCE,
    PRINCESS,
    State,
    is_single,
)

_READINESS = np.array([5, 4, 3, 2.5, 3.5, 1, 1, 0.3, 0.2, 0])  # to play a card, by its effect
_SURE_HIT = 12.0  # how much more a known card tempts an attack
_OWN_PRINCE = 0.2
_KEEPS_HIGH = 0.6  # for each point of the card kept after a Chancellor
_GUESSES_HIGH = 0.2  # for each point of the card named
_CARELESS_PRINCESS = 0.01


@shared
def play_carelessly(state: State, decision: Decision) -> None:
    """Either card, though hardly ever the Princess, with any target and any guess."""
    count_ways(decision)
    for option in range(decision.count):
        card = card_of(decision.moves[option])
        is_fatal = state.rules.effect[card] == PRINCESS and not state.returning
        weight = _CARELESS_PRINCESS if is_fatal else 1.0
        decision.policy[option] = weight / decision.ways[card]
    share_out(decision)


@shared
def play_casually(state: State, decision: Decision) -> None:
    """Mostly the lower card, with an eye on the discards and on any card that has been shown."""
    count_ways(decision)
    count_hidden(state, decision)
    for card in range(KINDS):
        decision.saved_odds[card] = 1
    for rival in range(state.rules.players):
        if is_rival(state, rival):
            count_odds(state, decision, rival, decision.saved_odds)
    for option in range(decision.count):
        move = decision.moves[option]
        card = card_of(move)
        if state.returning:
            weight = math.exp(_KEEPS_HIGH * state.rules.value[card])
        else:
            weight = _READINESS[state.rules.effect[card]] * _appeal(state, decision, move)
        decision.policy[option] = (weight + 1e-6) / decision.ways[card]
    share_out(decision)


@inline
def _appeal(state: State, decision: Decision, move: int) -> float:
    """Of the move's target and guess. It is about 1 for an ordinary one."""
    rules, target, kept = state.rules, target_of(move), kept_after(state, move)
    effect = rules.effect[card_of(move)]
    if target == NONE:
        return 1.0
    if target == state.mover:
        return 0.0 if rules.effect[kept] == PRINCESS else _OWN_PRINCE
    odds = decision.odds[target]
    temptation = _SURE_HIT if is_single(state.can_be[target, state.mover]) else 1.0
    if effect == GUARD:
        named, others = named_of(move), max(0.1, 1 - odds[card_of(move)])
        lean = (1 + _GUESSES_HIGH * rules.value[named]) / 2
        return float(temptation * (rules.kinds - 1) * lean * odds[named] / others)
    if effect == BARON:
        beats = 0.0
        for card in range(rules.kinds):
            beats += odds[card] * (rules.value[card] < rules.value[kept])
        return float(0.08 + 2 * temptation * beats**2)
    if effect == PRINCE:
        return float(1 + temptation * odds[rules.card_with[PRINCESS]])
    return 1.0
