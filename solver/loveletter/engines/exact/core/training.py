"""The stages of a solve, each of which takes a graph with a policy and gives a better one."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from loveletter.engines.exact.core.cfr import Entry, Sweeper, Training, idle_parts
from loveletter.engines.exact.core.flow import take_all_certainties
from loveletter.engines.exact.core.graph import (
    Graph,
    copy_rows,
    graph_of_positions,
    move_counts,
    play_in_proportion,
    seats,
    uniform_policy,
)
from loveletter.engines.exact.core.packing import Array
from loveletter.engines.exact.core.positions import Positions
from loveletter.engines.exact.core.refine import Root, Splitting, refine
from loveletter.engines.exact.core.strategy import Strategy, round_policy
from loveletter.kernels.simd import Floats, zero_matrices, zero_rows

# --- Training both seats on one graph: how it starts, what an iteration is, and how it ends.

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


# --- Retraining one seat against a rival who remembers more than the stored graph does.
# The rival plays on a finer graph that is nested in the stored one, and tells the tied seat's
# ranges apart. The tied seat's nodes there share the rows of the nodes that they came from.

RIVAL_INERTIA = 0.6
# A rival who exploits a policy goes wherever it is weak, so the fine graph must be broad.
_RIVAL_SLIP, _LEVELS = 0.12, 6.0
_KEEP_LOSS = 0.9  # a move that has been bad must prove itself, or it would feed on the rival's lag


def fine_split(tied: int, threshold: float) -> Splitting:
    slips = (0.0, _RIVAL_SLIP) if tied == 0 else (_RIVAL_SLIP, 0.0)
    return Splitting(threshold, threshold, slips, _LEVELS, growth=0.0, watched=tied)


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
    """The rival learns and then the tied seat does, in steps that its inertia keeps small.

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


# --- The stages.

BYTES_PER_NODE = 1300
"""A little over what training takes at its peak, for each node of its largest graph."""

_SLIP = 0.01  # added to each move's probability in deciding which edges matter
_ROUNDING_SLIP = 0.1  # the rival's, in deciding which hands matter enough to mix finely
_LEAD_ABOVE = 5  # thresholds of flow, below which a node forgets the lead


@dataclass(frozen=True)
class Trainer:
    max_nodes: int
    tremble: float = 0.001
    """Added to each move's probability in training. It puts a floor under exploitability."""
    on_iteration: Callable[[], None] = lambda: None
    """It may raise, to stop the stage."""
    threads: int = 1

    def refined(self, source: Played, threshold: float, iterations: int) -> Played:
        """A new graph that tells apart the edges of more flow than `threshold`, after self-play."""
        split = Splitting(threshold, _LEAD_ABOVE * threshold, (_SLIP, _SLIP))
        graph, origins = refine(*source, split, self.max_nodes)
        sweeper = Sweeper(graph, copied(graph, source, origins), self.threads)
        warm(sweeper)
        for iteration in range(1, iterations + 1):
            sweeper.run(alternating(np.array([iteration]), self.tremble))
            self.on_iteration()
        return settled(graph, sweeper.training, self.tremble)

    def hardened(self, source: Played, threshold: float, iterations: int, inertia: float) -> Played:
        """The same graph, with each seat retrained against a rival on a much finer one.

        With much `inertia` the retrained seat moves slowly, and its rival keeps up.
        """
        policy = zero_rows(source.graph.rows)
        row_seats = np.repeat(seats(source.graph), move_counts(source.graph))
        for tied in (0, 1):
            own = row_seats == tied
            policy[own] = self._harden(source, tied, threshold, iterations, inertia)[own]
        return Played(source.graph, policy)

    def _harden(
        self, source: Played, tied: int, threshold: float, iterations: int, inertia: float
    ) -> Floats:
        fine, origins = refine(*source, fine_split(tied, threshold), self.max_nodes)
        training = tied_training(source, fine, origins, tied)
        sweeper = Sweeper(fine, training, self.threads)
        warm(sweeper)
        training.regret[: source.graph.rows] *= inertia
        training.regret[source.graph.rows :] *= RIVAL_INERTIA
        for iteration in range(iterations + 1):
            sweeper.run(tied_iteration(tied, iteration, iterations, self.tremble))
            self.on_iteration()
        return settled(source.graph, training, self.tremble).policy


def untrained(positions: Positions) -> Played:
    """Uniform play, on one node for each position. The first is the root if there is one set-up."""
    graph = graph_of_positions(positions)
    return Played(graph, uniform_policy(graph))


def one_node_each(source: Played, root: int, *, with_leads: bool) -> tuple[Graph, Array]:
    """A node for each position that `root` reaches, or for each lead in it too, and its origin."""
    split = Splitting(math.inf, 0.0 if with_leads else math.inf)
    return refine(*source, split, 8 * len(source.graph.nodes) + 1000, Root(root))


def rounded(source: Played, grain: float, entry: Entry | None = None) -> Strategy:
    """The policy as a table will play it. The larger the `grain`, the coarser its mixes."""
    graph, policy = source.graph, source.policy.copy()
    take_all_certainties(graph, policy)
    training, parts = at_rest(Played(graph, policy)), idle_parts(2)
    parts["slip"], parts["weight"] = _ROUNDING_SLIP * np.eye(2), 1 - np.eye(2)
    Sweeper(graph, training, entry=entry).run(parts)
    return round_policy(graph, policy, training.average, grain)
