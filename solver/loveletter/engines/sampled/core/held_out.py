"""Two bots that play like casual people, and that no rival model may contain or be tuned on.

Advice is measured against them. They are compiled so that a move can be valued among them.
"""

from loveletter.engines.sampled.core import roles
from loveletter.engines.sampled.core.cards import NONE, cards_hit, has, is_single
from loveletter.engines.sampled.core.casual import gives_up
from loveletter.engines.sampled.core.moves import (
    DISCARD,
    Worksheet,
    card_of,
    count_ways,
    is_guess,
    is_hit,
    is_wasted,
    kept_after,
    named_of,
    second_of,
    share_out,
    target_of,
)
from loveletter.engines.sampled.core.state import State, copies_in_hand, next_seat
from loveletter.kernels.compact import inline
from loveletter.kernels.linking import shared

_OFF_HABIT = 0.15  # the weight of a choice that goes against the bot's habit
_LAST_RESORT = 1e-3  # the weight of wasting a card, which they do only to keep the Princess
_WORTH_KEEPING = 5  # for the novice, after a hit
_AGGRESSION = roles.by_role(
    {roles.SOLE_BONUS: 3, roles.GUESS: 9, roles.LOOK: 5, roles.COMPARE: 8, roles.PROTECT: 2}
    | {roles.REDRAW: 7, roles.EXCHANGE: 4, roles.TRADE: 6, roles.FORCED: 1, roles.FATAL: 0}
    | {roles.MILD_GUESS: 8.5, roles.COMPARE_LOW: 8, roles.SWAP: 6, roles.MARK: 4, roles.BET: 3}
    | {roles.AMBUSH: 1, roles.CONSOLATION: 3, roles.POINTS: 2, roles.BUSTS: 3, roles.IDLE: 1}
)


@shared
def play_by_habit(state: State, decision: Worksheet, is_attacker: int) -> None:
    """The novice keeps the higher card, aims at anyone, names any card that is not all face up,
    and forgets what it is shown.

    The attacker plays its more aggressive card, mostly at the next player, and names the highest
    card that is left, or one that it knows. It gives up a card that has been hit.
    """
    count_ways(state, decision)
    for option in range(decision.count):
        move = decision.moves[option]
        weight = _attackers_aim(state, move) if is_attacker else 1.0
        decision.score[option] = weight * _is_sane(state, move) + (1e-9 if is_attacker else 1e-6)
        if is_wasted(state, move):
            is_redraw = state.rules.role[card_of(move)] == roles.REDRAW
            is_at_stake = is_redraw and has(state.rules.fatal, kept_after(state, move))
            decision.score[option] = _LAST_RESORT * is_at_stake
    first = 0
    while first < decision.count:  # The ways to play a card are listed together.
        stop, total = first + decision.ways[card_of(decision.moves[first])], 0.0
        for option in range(first, stop):
            total += decision.score[option]
        habit = _habit(state, decision, decision.moves[first], is_attacker)
        for option in range(first, stop):
            decision.policy[option] = habit * decision.score[option] / total
        first = stop
    share_out(decision)


@inline
def _attackers_aim(state: State, move: int) -> float:
    rules, target, prey = state.rules, target_of(move), next_seat(state, state.mover)
    weight = 1.0 if target in (NONE, prey) or second_of(move) == prey else _OFF_HABIT
    if not is_guess(move):
        return weight
    if is_single(state.can_be[target, state.mover]):
        return 50.0 * is_hit(state, move)
    return float(weight * 2.0 ** (rules.value[named_of(move)] - rules.value[rules.kinds - 1] - 1))


@inline
def _is_sane(state: State, move: int) -> bool:
    if not is_guess(move):
        return target_of(move) != state.mover and second_of(move) != state.mover
    hits = cards_hit(state.rules, card_of(move), named_of(move))
    for card in range(state.rules.kinds):
        if has(hits, card) and state.unseen[card] > copies_in_hand(state, card):
            return True
    return False


@inline
def _habit(state: State, decision: Worksheet, move: int, is_attacker: int) -> float:
    """The weight of the move's card, however it is played."""
    rules, card, kept = state.rules, card_of(move), kept_after(state, move)
    if state.returning:
        return 1.0 if card == card_of(decision.moves[decision.count - 1]) else 0.0
    if gives_up(state, move):
        return 1e-9
    if state.answering:
        is_usual = (move == DISCARD) == (is_attacker != 0 or rules.worth[kept] < _WORTH_KEEPING)
    elif target_of(move) == state.mover and decision.ways[card] == 1:
        return 1e-6 if has(rules.fatal, kept) and rules.role[card] == roles.REDRAW else _OFF_HABIT
    elif is_attacker:
        is_usual = _AGGRESSION[rules.role[card]] >= _AGGRESSION[rules.role[kept]]
    else:
        is_usual = rules.worth[card] <= rules.worth[kept]
    return 1.0 if is_usual else _OFF_HABIT
