"""The record in which a decision is worked out, and the card counting that it starts from."""

import numpy as np

from loveletter.kernels.compact import inline
from loveletter.kernels.rows import WIDTH, Floats
from loveletter.kernels.structs import Struct, array
from loveletter.sampled.game.chance import roll
from loveletter.sampled.game.state import (
    KINDS,
    SEATS,
    Ints,
    State,
    copies_in_hand,
    has,
    is_single,
)

MOST_MOVES = (SEATS - 1) * KINDS + SEATS
MOST_FEATURES = 256


class Decision(Struct):
    count: int
    moves: Ints = array(np.int64, MOST_MOVES)
    policy: Floats = array(np.float32, MOST_MOVES)

    hidden: Ints = array(np.int64, KINDS)  # copies whose place the mover does not know
    odds: Floats = array(np.float32, SEATS, KINDS)  # of each rival's card

    # The bots' working.
    beaten: Floats = array(np.float32, SEATS, KINDS)  # by each card, with a tie counting half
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


@inline
def is_rival(state: State, seat: int) -> bool:
    return seat != state.mover and not state.out[seat]


@inline
def count_hidden(state: State, decision: Decision) -> None:
    for card in range(KINDS):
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
    for card in range(KINDS):
        copies = 1 if is_single(cards) else decision.hidden[card]
        odds[card] = np.float32(copies * has(cards, card)) * (lean[card] + np.float32(1e-3))
        total += odds[card]
    scale = np.float32(1) / total
    for card in range(KINDS):
        odds[card] *= scale


@inline
def share_out(decision: Decision) -> None:
    """Scales the policy's weights so that they add up to 1."""
    total = np.float32(0)
    for option in range(decision.count):
        total += decision.policy[option]
    for option in range(decision.count):
        decision.policy[option] /= total


@inline
def draw_move(state: State, decision: Decision) -> int:
    """A move drawn from the policy. It always takes one roll, so that copies stay in step."""
    left, chosen = roll(state), 0
    for option in range(decision.count):
        if decision.policy[option] > 0 and left >= 0:
            chosen = option
            left -= decision.policy[option]
    return int(decision.moves[chosen])
