"""The stages of a solve, each of which takes a graph with a policy and gives a better one."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from loveletter.exact.game.cards import Array
from loveletter.exact.game.positions import Positions
from loveletter.exact.graph.certainty import take_all_certainties
from loveletter.exact.graph.mixing import uniform_policy
from loveletter.exact.graph.nodes import Graph, graph_of_positions, move_counts, seats
from loveletter.exact.graph.strategy import Strategy, round_policy
from loveletter.exact.train.entry import Entry
from loveletter.exact.train.hardening import RIVAL_WARMTH, fine_split, tied_iteration, tied_training
from loveletter.exact.train.refine import Root, Split, refine
from loveletter.exact.train.selfplay import Played, alternating, at_rest, copied, settled, warm
from loveletter.exact.train.sweeps import Sweeper, idle_parts
from loveletter.kernels.simd import Floats, zero_rows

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
        split = Split(threshold, _LEAD_ABOVE * threshold, (_SLIP, _SLIP))
        graph, origins = refine(*source, split, self.max_nodes)
        sweeper = Sweeper(graph, copied(graph, source, origins), self.threads)
        warm(sweeper)
        for iteration in range(1, iterations + 1):
            sweeper.run(alternating(np.array([iteration]), self.tremble))
            self.on_iteration()
        return settled(graph, sweeper.training, self.tremble)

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
        fine, origins = refine(*source, fine_split(tied, threshold), self.max_nodes)
        training = tied_training(source, fine, origins, tied)
        sweeper = Sweeper(fine, training, self.threads)
        warm(sweeper)
        training.regret[: source.graph.rows] *= warmth
        training.regret[source.graph.rows :] *= RIVAL_WARMTH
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
    split = Split(math.inf, 0.0 if with_leads else math.inf)
    return refine(*source, split, 8 * len(source.graph.nodes) + 1000, Root(root))


def rounded(source: Played, grain: float, entry: Entry | None = None) -> Strategy:
    """The policy as a table will play it. Hands less likely than `grain` do not mix."""
    graph, policy = source.graph, source.policy.copy()
    take_all_certainties(graph, policy)
    training, parts = at_rest(Played(graph, policy)), idle_parts(2)
    parts["slip"], parts["weight"] = _ROUNDING_SLIP * np.eye(2), 1 - np.eye(2)
    Sweeper(graph, training, entry=entry).run(parts)
    return round_policy(graph, policy, training.average, grain)
