"""A graph: nodes, each a position with a policy of its own, shared by like histories.

Nodes are sorted by position. So every edge leads to a later node, and neighbours run the same
branches on the same moves, which is much of the engine's speed.

A policy for a graph is an array with one row for each move of each node. A row's lanes are the
card kept, and hold the probability of the move with that hand.
"""

from typing import NamedTuple

import numpy as np

from loveletter.engines.exact.core.leads import FORGOTTEN
from loveletter.engines.exact.core.moves import MAX_MOVES
from loveletter.engines.exact.core.packing import LANE_EQUAL, Array, Record, has, signed
from loveletter.engines.exact.core.positions import Positions
from loveletter.kernels.decorators import helper
from loveletter.kernels.simd import (
    Floats,
    Matrix,
    Vecs,
    each,
    entries,
    if_positive,
    in_rows,
    matrices,
    only,
    scratch,
    transposed,
    vectors,
    zero_rows,
)
from loveletter.kernels.unsigned import hot_kernel, inline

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


# --- A node's policy by hand. The hand {p, k} has the moves of p keeping k and of k keeping p.

MAX_HANDS = 36
_NEGLIGIBLE = 1e-30


@inline
def by_hand(by_card: Matrix) -> Matrix:
    """Turns sums by card played and card kept into sums by hand."""
    return by_card + transposed(entries(by_card, ~LANE_EQUAL))


@inline
def normalise(positions: Positions, at: Record, weights: Vecs, policy: Vecs, row: int) -> None:
    """Plays each hand in proportion to `weights`. A hand that has none keeps its old policy."""
    total = scratch(8)
    matrices(total)[0] = in_rows(0)
    for i in range(at.moves):
        total[positions.moves[at.first_move + i].card] += weights[i]
    matrices(total)[0] = by_hand(matrices(total)[0])
    for i in range(at.moves):
        hand = total[positions.moves[at.first_move + i].card]
        policy[row + i] = if_positive(hand - _NEGLIGIBLE, weights[i] / hand, policy[row + i])


@helper
def room_for_options() -> Array:
    return np.zeros((MAX_HANDS, 1 + MAX_MOVES), np.int64)


@inline
def list_options(positions: Positions, position: int, options: Array) -> int:
    """Writes a row for each hand, by lower card and then higher, and returns how many there are.

    A row has the hand's number of options, and then each as `8 * move + card kept`.
    """
    at = positions.at[position]
    cards = hands = 0
    for i in range(at.moves):
        move = positions.moves[at.first_move + i]
        cards |= move.kept | 1 << move.card
    for low in each(cards):
        for high in each(cards >> low << low):
            count = 0
            for i in range(at.moves):
                move = positions.moves[at.first_move + i]
                kept = (low + high - move.card) & 7
                options[hands, count + 1] = 8 * i + kept
                count += (move.card == low or move.card == high) & has(move.kept, kept)
            options[hands, 0] = count
            hands += count > 0
    return hands


@inline
def cards_of(positions: Positions, position: int, option: int) -> tuple[int, int]:
    """The lower and the higher card of the hand that has an option."""
    played = signed(positions.moves[positions.at[position].first_move + option // 8].card)
    return min(played, option % 8), max(played, option % 8)


def uniform_policy(graph: Graph) -> Floats:
    policy = zero_rows(graph.rows)
    _fill_uniformly(graph, policy)
    return policy


@hot_kernel
def _fill_uniformly(graph: Graph, policy: Floats) -> None:
    positions, weights = graph.positions, scratch(MAX_MOVES)
    for node in graph.nodes:
        at = positions.at[node.position]
        for i in range(at.moves):
            weights[i] = only(1, positions.moves[at.first_move + i].kept)
        normalise(positions, at, weights, vectors(policy), node.first_row)


@hot_kernel
def play_in_proportion(graph: Graph, weights: Floats, policy: Floats, least: float) -> None:
    """`normalise` for every node, without the weights of `least` or less."""
    kept = scratch(MAX_MOVES)
    for node in graph.nodes:
        at = graph.positions.at[node.position]
        for i in range(at.moves):
            weight = vectors(weights)[node.first_row + i]
            kept[i] = if_positive(weight - least, weight, 0)
        normalise(graph.positions, at, kept, vectors(policy), node.first_row)
