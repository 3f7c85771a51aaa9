"""The stages of a solve, each of which takes a graph with a policy and gives a better one."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from loveletter.exact.game.cards import Array
from loveletter.exact.game.positions import Positions
from loveletter.exact.graph.certainty import take_all_certainties
from loveletter.exact.graph.mixing import uniform_policy
from loveletter.exact.graph.nodes import Graph, copy_rows, graph_of_positions, move_counts, seats
from loveletter.exact.graph.strategy import Strategy, round_policy
from loveletter.exact.train.cfr import NO_SEAT, Training, ascend, descend, match
from loveletter.exact.train.refine import Split, refine
from loveletter.kernels.simd import Floats, zero_matrices, zero_rows

BYTES_PER_NODE = 1300
"""A little over what training takes at its peak, for each node of its largest graph."""

_SLIP = 0.01  # added to each move's probability in deciding which edges matter
_TIED_SLIP, _RIVAL_SLIP = 0.003, 0.03  # the same in hardening, where the rival plays anything
_SMOOTHING = 0.003
_ROUNDING_SLIP = 0.1  # the rival's, in deciding which hands matter enough to mix finely
_RIVAL_WARMTH, _HEAD_START = 0.3, 2


class Played(NamedTuple):
    graph: Graph
    policy: Floats


@dataclass(frozen=True)
class Trainer:
    max_nodes: int
    tremble: float = 0.001
    """Added to each move's probability in training. It puts a floor under exploitability."""
    on_iteration: Callable[[], None] = lambda: None
    """It may raise, to stop the stage."""

    def refined(self, source: Played, threshold: float, iterations: int) -> Played:
        """A new graph that tells apart the edges of more flow than `threshold`, trained."""
        split = Split(threshold, threshold, (_SLIP, _SLIP))
        graph, origins = refine(*source, split, self.max_nodes)
        rows = graph.nodes["first_row"].copy()
        training = _start(graph, rows, graph.rows, source, origins)
        owners = [owners_of(graph, rows, seat) for seat in (0, 1)]
        _warm(graph, training)
        self._iterate(graph, training, owners, iterations, averaged=(0, 1))
        for seat in (0, 1):
            self._settle(graph, training, owners[seat])
        return Played(graph, training.policy)

    def hardened(self, source: Played, threshold: float, iterations: int, warmth: float) -> Played:
        """The same graph, with each seat retrained against a rival on a much finer one.

        With much `warmth` the retrained seat moves slowly, and its rival keeps up.
        """
        policy = zero_rows(source.graph.rows)
        row_seats = np.repeat(seats(source.graph), move_counts(source.graph))
        for tied in (0, 1):
            own = row_seats == tied
            policy[own] = self._harden(source, tied, threshold, iterations, warmth)[own]
        return Played(source.graph, policy)

    def _harden(
        self, source: Played, tied: int, threshold: float, iterations: int, warmth: float
    ) -> Floats:
        """The `tied` seat's nodes share the rows of the source's. The rival's rows follow those."""
        small = source.graph
        slips = (_TIED_SLIP, _RIVAL_SLIP) if tied == 0 else (_RIVAL_SLIP, _TIED_SLIP)
        split = Split(threshold, threshold / 10, slips, levels=8.0, watched=tied)
        fine, origins = refine(*source, split, self.max_nodes)
        free = seats(fine) != tied
        ends = small.rows + np.cumsum(move_counts(fine) * free)
        pooled = small.nodes["first_row"][origins]
        rows = np.where(free, ends - move_counts(fine), pooled).astype(np.uint32)
        training = _start(fine, rows, int(ends[-1]), source, origins)
        training.policy[: small.rows] = source.policy
        owners = [owners_of(fine, rows, 1 - tied)]
        owners.insert(tied, owners_of(small, small.nodes["first_row"], tied))
        _warm(fine, training)
        training.regret[: small.rows] *= warmth
        training.regret[small.rows :] *= _RIVAL_WARMTH
        for _ in range(_HEAD_START):
            update(fine, training, owners[1 - tied], 1 - tied, self.tremble, 0.0, (0.5, 0.3))
        self._iterate(fine, training, owners, iterations, averaged=(tied,))
        self._settle(small, training, owners[tied])
        return training.policy[: small.rows]

    def _iterate(
        self,
        graph: Graph,
        training: Training,
        owners: list[Array],
        iterations: int,
        averaged: tuple[int, ...],
    ) -> None:
        """Discounted CFR with alternating updates: alpha 1.5, beta 0.5 and gamma 2."""
        for t in range(1, iterations + 1):
            discounts = t**1.5 / (t**1.5 + 1), t**0.5 / (t**0.5 + 1)
            for seat in (0, 1):
                weight = float(t * t if 1 - seat in averaged else 0)
                update(graph, training, owners[seat], seat, self.tremble, weight, discounts)
            self.on_iteration()

    def _settle(self, graph: Graph, training: Training, owners: Array) -> None:
        """Makes the average the policy, without the traces of moves that were given up."""
        match(graph.positions, owners, training.average, training.policy, 1.0, 1.0)
        policy = training.policy[: graph.rows]
        weights = np.where(policy < 10 * self.tremble, np.float32(0), policy)
        match(graph.positions, owners, weights, training.policy, 1.0, 1.0)


def update(
    graph: Graph,
    training: Training,
    owners: Array,
    seat: int,
    tremble: float,
    weight: float,
    discounts: tuple[float, float],
) -> None:
    """One seat's half of an iteration."""
    descend(graph, training, seat, _SMOOTHING, tremble, weight)
    ascend(graph, training, seat)
    match(graph.positions, owners, training.regret, training.policy, *discounts)


def _warm(graph: Graph, training: Training) -> None:
    """Starts each move's regret at the probability with which the policy makes it."""
    descend(graph, training._replace(average=training.regret), NO_SEAT, 0.0, _SMOOTHING, 1.0)


def untrained(positions: Positions) -> Played:
    """Uniform play, on one node for each position. The first is the root if there is one set-up."""
    graph = graph_of_positions(positions)
    return Played(graph, uniform_policy(graph))


def one_node_each(source: Played, root: int, *, with_leads: bool) -> tuple[Graph, Array]:
    """A node for each position that `root` reaches, or for each lead in it too, and its origin."""
    split = Split(math.inf, 0.0 if with_leads else math.inf)
    return refine(*source, split, 8 * len(source.graph.nodes) + 1000, root)


def rounded(source: Played, grain: float) -> Strategy:
    """The policy as a table will play it. Hands less likely than `grain` do not mix."""
    graph, policy = source.graph, source.policy.copy()
    take_all_certainties(graph, policy)
    training = at_rest(Played(graph, policy))
    for rival in (0, 1):
        descend(graph, training, rival, _ROUNDING_SLIP, 0.0, 1.0)
    return round_policy(graph, policy, training.average, grain)


def at_rest(source: Played) -> Training:
    """No regrets, and the source's own policy as both policy and guide."""
    graph, rows = source.graph, source.graph.nodes["first_row"].copy()
    return _start(graph, rows, graph.rows, source, np.arange(len(rows)))


def _start(graph: Graph, rows: Array, count: int, source: Played, origins: Array) -> Training:
    guide_rows = source.graph.nodes["first_row"][origins]
    regret, policy, average = zero_rows(count), zero_rows(count), zero_rows(count)
    copy_rows(graph, source.policy, guide_rows, policy, rows)
    cells = zero_matrices(len(rows))
    return Training(rows, regret, policy, average, guide_rows, source.policy, cells)


def owners_of(graph: Graph, rows: Array, seat: int) -> Array:
    """A seat's nodes, as `match` takes them."""
    return np.column_stack([graph.nodes["position"], rows]).compress(seats(graph) == seat, axis=0)
