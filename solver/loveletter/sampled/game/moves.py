"""A move as one integer, and the list of those that are legal."""

from loveletter.kernels.compact import inline
from loveletter.kernels.linking import shared
from loveletter.sampled.game.decision import Decision
from loveletter.sampled.game.state import (
    BARON,
    GUARD,
    KINDS,
    KING,
    NONE,
    PRIEST,
    PRINCE,
    State,
    copies_in_hand,
    forces_countess,
    has,
)

_TARGETED = sum(1 << effect for effect in (GUARD, PRIEST, BARON, PRINCE, KING))


@inline
def move_of(card: int, target: int, named: int) -> int:
    """A Chancellor's return has the card kept as `card`, and the first placed as `named`."""
    return card | target << 4 | named << 8


@inline
def card_of(move: int) -> int:
    return move & 15


@inline
def target_of(move: int) -> int:
    return move >> 4 & 15


@inline
def named_of(move: int) -> int:
    return move >> 8


@inline
def kept_after(state: State, move: int) -> int:
    """The card that the mover is left with, before the move has its effect."""
    if state.returning:
        return card_of(move)
    return int(state.hand[state.mover] + state.drawn[0] - card_of(move))


@shared
def list_moves(state: State, decision: Decision) -> None:
    """Lists the legal moves, in an order that ignores which card was drawn."""
    decision.count = 0
    held, drawn = state.hand[state.mover], state.drawn[0]
    low, high = min(held, drawn), max(held, drawn)
    if state.returning:
        _list_returns(state, decision)
        return
    if not forces_countess(state.rules, low, high):
        _list_plays(state, low, decision)
    if high != low and not forces_countess(state.rules, high, low):
        _list_plays(state, high, decision)


@inline
def count_ways(decision: Decision) -> None:
    """Fills in how many of the listed moves play each card, or keep it after a Chancellor."""
    for card in range(KINDS):
        decision.ways[card] = 0
    for option in range(decision.count):
        decision.ways[card_of(decision.moves[option])] += 1


@inline
def _list(decision: Decision, move: int) -> None:
    decision.moves[decision.count] = move
    decision.count += 1


@inline
def _list_plays(state: State, card: int, decision: Decision) -> None:
    rules, start = state.rules, decision.count
    effect = rules.effect[card]
    for target in range(rules.players if has(_TARGETED, effect) else 0):
        if state.out[target] or state.protected[target]:
            continue
        if effect == PRINCE or (effect != GUARD and target != state.mover):
            _list(decision, move_of(card, target, NONE))
        elif target != state.mover:
            for named in range(rules.kinds):
                if named != card:
                    _list(decision, move_of(card, target, named))
    if decision.count == start:
        _list(decision, move_of(card, NONE, NONE))


@inline
def _list_returns(state: State, decision: Decision) -> None:
    for kept in range(state.rules.kinds):
        if copies_in_hand(state, kept) > 0:
            for first in range(state.rules.kinds):
                if copies_in_hand(state, first) > (first == kept):
                    _list(decision, move_of(kept, NONE, first))
