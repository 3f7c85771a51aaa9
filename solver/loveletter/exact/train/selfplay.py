"""Training both seats on one graph: how it starts, what an iteration is, and how it ends."""

from typing import NamedTuple

import numpy as np

from loveletter.exact.game.cards import Array
from loveletter.exact.graph.mixing import play_in_proportion
from loveletter.exact.graph.nodes import Graph, copy_rows
from loveletter.exact.train.cfr import Training
from loveletter.exact.train.sweeps import Sweeper, idle_parts
from loveletter.kernels.simd import Floats, zero_matrices, zero_rows

_SMOOTHING = 0.003  # the learner's slip
_TRACE = 15  # a move of so many trembles, or fewer, has been given up
_NO_SEAT = -1


class Played(NamedTuple):
    graph: Graph
    policy: Floats


def copied(
    graph: Graph, source: Played, origins: Array, rows: Array | None = None, count: int = 0
) -> Training:
    """Each node starts with its origin's policy, which stays its guide.

    The nodes have rows of their own, unless they are given their `rows` among `count`.
    """
    if rows is None:
        rows, count = graph.nodes["first_row"].copy(), graph.rows
    guide_rows = source.graph.nodes["first_row"][origins]
    regret, policy, average = zero_rows(count), zero_rows(count), zero_rows(count)
    copy_rows(graph, source.policy, guide_rows, policy, rows)
    cells = zero_matrices(len(rows))
    unshared = np.zeros((0, 2), np.uint32), _NO_SEAT, zero_rows(0)
    return Training(rows, regret, policy, average, guide_rows, source.policy, cells, *unshared)


def at_rest(source: Played) -> Training:
    """No regrets, and the source's own policy as both policy and guide."""
    return copied(source.graph, source, np.arange(len(source.graph.nodes)))


def warm(sweeper: Sweeper) -> None:
    """Starts each move's regret at the probability with which the policy makes it."""
    parts, training = idle_parts(1), sweeper.training
    parts["slip"], parts["weight"] = _SMOOTHING, 1
    sweeper.training = training._replace(average=training.regret)
    sweeper.run(parts)
    sweeper.training = training


def alternating(iterations: Array, tremble: float) -> Array:
    """Discounted CFR, in which the seats learn in turn: alpha 1.5, beta 0.5 and gamma 2.

    The learner's own moves count by the guide, so that the histories that share a node weigh as
    much as they are really played.
    """
    parts, t = idle_parts(2 * len(iterations)), iterations.astype(float)
    for seat in (0, 1):
        learner, other = parts[seat::2, seat], parts[seat::2, 1 - seat]
        learner["guided"] = learner["learns"] = True
        learner["keep_gain"], learner["keep_loss"] = t**1.5 / (t**1.5 + 1), t**0.5 / (t**0.5 + 1)
        learner["slip"], other["slip"], other["weight"] = _SMOOTHING, tremble, t * t
    return parts


def settled(graph: Graph, training: Training, tremble: float) -> Played:
    """The average as a policy, without the traces of moves that were given up."""
    policy = zero_rows(graph.rows)
    policy[:] = training.policy[: graph.rows]
    play_in_proportion(graph, training.average, policy, 0.0)
    play_in_proportion(graph, policy, policy, _TRACE * tremble)
    return Played(graph, policy)
