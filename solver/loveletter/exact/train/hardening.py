"""Retraining one seat against a rival who remembers more than the stored graph does.

The rival plays on a finer graph that is nested in the stored one, and tells the tied seat's ranges
apart. The tied seat's nodes there share the rows of the nodes that they came from.
"""

import numpy as np

from loveletter.exact.game.cards import Array
from loveletter.exact.graph.nodes import Graph, move_counts, seats
from loveletter.exact.train.cfr import Training
from loveletter.exact.train.refine import Split
from loveletter.exact.train.selfplay import Played, alternating, copied
from loveletter.kernels.simd import zero_rows

RIVAL_WARMTH = 0.6
# A rival who exploits a policy goes wherever it is weak, so the fine graph must be broad.
_RIVAL_SLIP, _LEVELS = 0.12, 6.0
_KEEP_LOSS = 0.9  # a move that has been bad must prove itself, or it would feed on the rival's lag


def fine_split(tied: int, threshold: float) -> Split:
    slips = (0.0, _RIVAL_SLIP) if tied == 0 else (_RIVAL_SLIP, 0.0)
    return Split(threshold, threshold, slips, _LEVELS, growth=0.0, watched=tied)


def tied_training(source: Played, fine: Graph, origins: Array, tied: int) -> Training:
    """The rival's rows follow all those of the stored graph."""
    small, free, counts = source.graph, seats(fine) != tied, move_counts(fine)
    own_rows = small.rows + np.cumsum(counts * free) - counts
    rows = np.where(free, own_rows, small.nodes["first_row"][origins]).astype(np.uint32)
    count = small.rows + int(counts[free].sum())
    training = copied(fine, source, origins, rows, count)
    training.policy[: small.rows] = source.policy
    shared = np.column_stack([small.nodes["position"], small.nodes["first_row"]])
    return training._replace(
        average=zero_rows(small.rows),
        shared=shared.compress(seats(small) == tied, axis=0),
        sharing_seat=tied,
        gains=zero_rows(small.rows),
    )


def tied_iteration(tied: int, iteration: int, iterations: int, tremble: float) -> Array:
    """The rival learns and then the tied seat does, in steps that its warmth keeps small.

    Iteration 0 is the rival's head start, and the last only adds to the average.
    """
    rival, parts = 1 - tied, alternating(np.array([max(iteration, 1)]), tremble)
    parts["weight"] = 0
    parts["weight"][rival, tied] = iteration
    parts["keep_gain"][tied, tied], parts["keep_loss"][tied, tied] = 1, _KEEP_LOSS
    if iteration == iterations:
        parts["learns"] = False
        return parts[[rival]]
    return parts[[rival, tied]]
