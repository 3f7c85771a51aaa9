"""The record in which a decision is worked out, and the drawing of its move."""

import numpy as np

from loveletter.kernels.compact import inline
from loveletter.kernels.rows import WIDTH, Floats
from loveletter.kernels.structs import Struct, array
from loveletter.sampled.game.cards import KINDS, SEATS, Ints
from loveletter.sampled.game.chance import pick, roll
from loveletter.sampled.game.state import State

MOST_MOVES = 2 * (SEATS - 1) * KINDS  # two cards that guess
MOST_FEATURES = 512


class Decision(Struct):
    count: int
    moves: Ints = array(np.int64, MOST_MOVES)
    policy: Floats = array(np.float32, MOST_MOVES)

    hidden: Ints = array(np.int64, KINDS)  # copies whose place the mover does not know
    odds: Floats = array(np.float32, SEATS, KINDS)  # of each rival's card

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
    return int(decision.moves[pick(decision.policy, decision.count, roll(state))])
