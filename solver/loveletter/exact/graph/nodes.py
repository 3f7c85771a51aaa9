"""A graph: nodes, each a position with a policy of its own, shared by like histories.

Nodes are sorted by position. So every edge leads to a later node, and neighbours run the same
branches on the same moves, which is much of the engine's speed.

A policy for a graph is an array with one row for each move of each node. A row's lanes are the
card kept, and hold the probability of the move with that hand.
"""

from typing import NamedTuple

import numpy as np

from loveletter.exact.game.cards import Array
from loveletter.exact.game.leads import FORGOTTEN
from loveletter.exact.game.positions import Positions
from loveletter.kernels.simd import Floats, vectors
from loveletter.kernels.unsigned import hot_kernel

NODE = np.dtype(
    [
        ("position", "u4"),
        ("first_row", "u4"),  # in a policy
        ("first_child", "u4"),
        ("lead", "i1"),
    ]
)
NO_NODE = 0
"""No edge leads to the root, so its number is free to mean none."""


class Graph(NamedTuple):
    positions: Positions
    nodes: Array  # NODE; the first is the root
    children: Array  # the node to which each edge of each node leads; NO_NODE at the showdown
    rows: int


def make_graph(positions: Positions, position: Array, lead: Array, children: Array) -> Graph:
    nodes = np.empty(len(position), NODE)
    nodes["position"], nodes["lead"] = position, lead
    return Graph(positions, nodes, children, _lay_out(positions.at, nodes))


def graph_of_positions(positions: Positions) -> Graph:
    """One node for each position, under the same number. It has a root for each set-up."""
    count = len(positions.at)
    children = positions.edges["target"].copy()
    return make_graph(positions, np.arange(count), np.full(count, FORGOTTEN), children)


def seats(graph: Graph) -> Array:
    """Who moves at each node."""
    seat: Array = graph.positions.at["seat"][graph.nodes["position"]]
    return seat


def move_counts(graph: Graph) -> Array:
    return np.diff(graph.nodes["first_row"], append=graph.rows)


@hot_kernel
def copy_rows(graph: Graph, source: Floats, source_rows: Array, out: Floats, rows: Array) -> None:
    """Copies each node's rows from one policy to another, given where they start in each."""
    for index, node in enumerate(graph.nodes):
        for i in range(graph.positions.at[node.position].moves):
            vectors(out)[rows[index] + i] = vectors(source)[source_rows[index] + i]


@hot_kernel
def _lay_out(positions: Array, nodes: Array) -> int:
    rows = children = 0
    for node in nodes:
        node.first_row, node.first_child = rows, children
        rows += positions[node.position].moves
        children += positions[node.position].edges
    return rows
