"""A move as one integer, and the list of those that are legal."""

import numpy as np

from loveletter.engines.sampled.core.cards import KINDS, NONE, SEATS, Ints, cards_hit, has
from loveletter.engines.sampled.core.state import State, copies_in_hand, next_seat, pick, roll
from loveletter.kernels.compact import inline
from loveletter.kernels.linking import shared
from loveletter.kernels.rows import WIDTH, Floats
from loveletter.kernels.structs import Struct, array

# --- The record in which a decision is worked out, and the drawing of its move.

MOST_MOVES = 2 * (SEATS - 1) * KINDS  # two cards that guess
MOST_FEATURES = 512
SIGNS = 10


class Worksheet(Struct):
    count: int
    moves: Ints = array(np.int64, MOST_MOVES)
    policy: Floats = array(np.float32, MOST_MOVES)

    hidden: Ints = array(np.int64, KINDS)  # copies whose place the mover does not know
    odds: Floats = array(np.float32, SEATS, KINDS)  # of each rival's card, and of the next draw

    # The bots' working.
    beaten: Floats = array(np.float32, SEATS, KINDS)  # by each card, with a tie counting half
    outshone: Floats = array(np.float32, SEATS, KINDS)  # the same at the showdown
    saved_odds: Floats = array(np.float32, KINDS)
    ways: Ints = array(np.int64, KINDS)
    score: Floats = array(np.float32, MOST_MOVES)

    # The network's working, kept for its gradient. Rows by seat; the mover's stands for no rival.
    features: int
    feature_row: Ints = array(np.int32, MOST_FEATURES)
    feature_size: Floats = array(np.float32, MOST_FEATURES)
    feature_span: Ints = array(np.int64, SEATS, 2)
    first_layer: Floats = array(np.float32, SEATS, WIDTH)
    second_layer: Floats = array(np.float32, SEATS, WIDTH)
    logit: Floats = array(np.float32, MOST_MOVES)
    softmax: Floats = array(np.float32, MOST_MOVES)
    exposed: int  # the cards in hand that some rival knows
    lasting: float  # what known draws do to the chances of the move in hand
    claims: Floats = array(np.float32, SEATS, KINDS)

    # Its reader's working.
    deed: int
    signs: int
    sign: Floats = array(np.float32, SIGNS, KINDS)
    free: Floats = array(np.float32, KINDS)  # copies, less what other places claim
    lean: Floats = array(np.float32, KINDS)


@inline
def share_out(decision: Worksheet) -> None:
    """Scales the policy's weights so that they add up to 1."""
    total = np.float32(0)
    for option in range(decision.count):
        total += decision.policy[option]
    for option in range(decision.count):
        decision.policy[option] /= total


@inline
def draw_move(state: State, decision: Worksheet) -> int:
    """A move drawn from the policy. It always takes one roll, so that copies stay in step."""
    return int(decision.moves[pick(decision.policy, decision.count, roll(state))])


# --- Moves.

_BARE = NONE << 5 | NONE << 10 | NONE << 15
KEEP, DISCARD = _BARE, _BARE | 1  # the answers, which have 0 and 1 in place of a card


@inline
def move_of(card: int, target: int, named: int) -> int:
    """A Chancellor's return has the card kept as `card`, and the first placed as `named`."""
    return card | target << 5 | named << 10 | NONE << 15


@inline
def aimed_at_two(move: int, second: int) -> int:
    """Of two targets, the first is the one chosen for a look, or else the one in the lower seat."""
    return move & 0x7FFF | second << 15


@inline
def card_of(move: int) -> int:
    return move & 31


@inline
def target_of(move: int) -> int:
    return move >> 5 & 31


@inline
def named_of(move: int) -> int:
    return move >> 10 & 31


@inline
def second_of(move: int) -> int:
    return move >> 15


@inline
def is_guess(move: int) -> bool:
    return target_of(move) != NONE and named_of(move) != NONE


@inline
def way_of(move: int) -> int:
    """The move, without what it guesses."""
    return move | NONE << 10 if is_guess(move) else move


@inline
def is_wasted(state: State, move: int) -> bool:
    """Whether the move chooses a protected rival, and so does nothing."""
    return target_of(move) != NONE and state.protected[target_of(move)] != 0


@inline
def is_aimed(state: State, move: int) -> bool:
    """Whether the move has a target whom it can affect."""
    return target_of(move) != NONE and state.protected[target_of(move)] == 0


@inline
def is_hit(state: State, move: int) -> bool:
    """Whether a guess names its target's card."""
    hits = cards_hit(state.rules, card_of(move), named_of(move))
    return has(hits, state.hand[target_of(move)])


@inline
def kept_after(state: State, move: int) -> int:
    """The card that the mover is left with, before the move has its effect."""
    if state.returning:
        return card_of(move)
    held = int(state.hand[state.mover])
    return held if state.answering else int(held + state.drawn[0] - card_of(move))


@shared
def list_moves(state: State, decision: Worksheet) -> None:
    """Lists the legal moves, in an order that ignores which card was drawn."""
    decision.count = 0
    if state.returning:
        _list_returns(state, decision)
    elif state.answering:
        decision.moves[0], decision.moves[1], decision.count = KEEP, DISCARD, 2
    else:
        held, drawn = state.hand[state.mover], state.drawn[0]
        card, other = min(held, drawn), max(held, drawn)
        for _ in range(1 + (held != drawn)):
            if not has(state.rules.barred_by[card], other):
                _list_plays(state, card, decision)
            card, other = other, card


@inline
def count_ways(state: State, decision: Worksheet) -> None:
    """Fills in how many of the listed moves play each card, or keep it after a Chancellor."""
    for card in range(state.rules.kinds):
        decision.ways[card] = 0
    for option in range(decision.count):
        decision.ways[card_of(decision.moves[option])] += 1


@inline
def _list(decision: Worksheet, move: int) -> None:
    decision.moves[decision.count] = move
    decision.count += 1


@inline
def _list_plays(state: State, card: int, decision: Worksheet) -> None:
    rules, start = state.rules, decision.count
    sizes, guesses, seats = rules.sizes[card], rules.guesses[card], 0
    for seat in range(rules.players if sizes else 0):
        seats |= (state.out[seat] | state.protected[seat] == 0) << seat
    if not has(rules.includes_me, card):
        seats &= ~(1 << state.mover)
    for target in range(rules.players if seats else 0):
        if not has(seats, target):
            continue
        move, unmet = move_of(card, target, NONE), state.marked & ~(1 << target)
        if guesses and not unmet:
            count = decision.count
            for named in range(rules.kinds):  # What cannot be named is overwritten by the next.
                decision.moves[count] = move_of(card, target, named)
                count += has(guesses, named)
            decision.count = count
        elif has(sizes, 1) and not unmet:
            _list(decision, move)
        for second in range(rules.players if has(sizes, 2) else 0):
            looks = has(rules.looks, card) and target != state.mover and second != state.mover
            is_new = second > target or (looks and second < target)
            if is_new and has(seats, second) and not unmet & ~(1 << second):
                _list(decision, aimed_at_two(move, second))
    if decision.count == start:
        _list(decision, move_of(card, NONE, NONE))
    elif rules.may_choose_protected and has(sizes, 1) and not state.marked:
        _list_wasted(state, card, decision)


@inline
def _list_wasted(state: State, card: int, decision: Worksheet) -> None:
    """The next protected rival stands for them all."""
    seat = next_seat(state, state.mover)
    while seat != state.mover and not state.protected[seat]:
        seat = next_seat(state, seat)
    if seat != state.mover:
        _list(decision, move_of(card, seat, NONE))


@inline
def _list_returns(state: State, decision: Worksheet) -> None:
    for kept in range(state.rules.kinds):
        if copies_in_hand(state, kept) > 0:
            for first in range(state.rules.kinds):
                if copies_in_hand(state, first) > (first == kept):
                    _list(decision, move_of(kept, NONE, first))
