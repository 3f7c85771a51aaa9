"""Two bots that play like casual people, and that no rival model may contain or be tuned on.

Advice is measured against them. They are compiled so that a move can be valued among them.
"""

import numpy as np

from loveletter.kernels.compact import inline
from loveletter.kernels.linking import shared
from loveletter.sampled.game.decision import Decision, share_out
from loveletter.sampled.game.moves import card_of, count_ways, kept_after, named_of, target_of
from loveletter.sampled.game.state import (
    NONE,
    PRINCESS,
    State,
    copies_in_hand,
    is_single,
    next_seat,
)

_OFF_HABIT = 0.15  # the weight of a choice that goes against the bot's habit
_AGGRESSION = np.array([3, 9, 5, 8, 2, 7, 4, 6, 1, 0])  # by effect


@shared
def play_as_novice(state: State, decision: Decision) -> None:
    """Keeps the higher card, aims at anyone, names any card that is not all face up, and forgets
    what it is shown."""
    for option in range(decision.count):
        move = decision.moves[option]
        decision.score[option] = _is_sane(state, move) + 1e-6
    _weigh_cards(state, decision, False)


@shared
def play_as_attacker(state: State, decision: Decision) -> None:
    """Plays its more aggressive card, mostly at the next player, and names the highest card that
    is left, or one that it knows."""
    for option in range(decision.count):
        move, weight = decision.moves[option], 1.0
        target, named = target_of(move), named_of(move)
        if target != NONE and target != next_seat(state, state.mover):
            weight *= _OFF_HABIT
        if target != NONE and named != NONE:
            if is_single(state.can_be[target, state.mover]):
                weight = 50.0 * (named == state.hand[target])
            else:
                weight *= 2.0 ** (named - state.rules.kinds)
        decision.score[option] = weight * _is_sane(state, move) + 1e-9
    _weigh_cards(state, decision, True)


@inline
def _is_sane(state: State, move: int) -> bool:
    target, named = target_of(move), named_of(move)
    if target == NONE or named == NONE:
        return target != state.mover
    return bool(state.unseen[named] > copies_in_hand(state, named))


@inline
def _weigh_cards(state: State, decision: Decision, is_aggressive: bool) -> None:
    """Chooses the card by habit, and then the way to play it in proportion to `score`."""
    effect = state.rules.effect
    count_ways(decision)
    for option in range(decision.count):
        move = decision.moves[option]
        card, kept, total = card_of(move), kept_after(state, move), 0.0
        for other in range(decision.count):
            total += decision.score[other] * (card_of(decision.moves[other]) == card)
        if state.returning:
            weight = 1.0 if card == card_of(decision.moves[decision.count - 1]) else 0.0
        elif effect[card] == PRINCESS:
            weight = 1e-9
        elif target_of(move) == state.mover and decision.ways[card] == 1:
            weight = 1e-6 if effect[kept] == PRINCESS else _OFF_HABIT
        elif is_aggressive:
            weight = 1.0 if _AGGRESSION[effect[card]] >= _AGGRESSION[effect[kept]] else _OFF_HABIT
        else:
            weight = 1.0 if card <= kept else _OFF_HABIT
        decision.policy[option] = weight * decision.score[option] / total
    share_out(decision)
