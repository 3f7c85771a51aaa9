"""A strategy in the form that a table stores: like nodes merged, and the rest in a fixed order.

A position's first node is its usual one, which has most parents. The others follow in the order in
which edges first reach them.
"""

import numpy as np

from loveletter.exact.game.cards import Array
from loveletter.exact.graph.excerpts import excerpt
from loveletter.exact.graph.nodes import Graph
from loveletter.exact.graph.strategy import Strategy
from loveletter.kernels.decorators import helper, kernel
from loveletter.kernels.simd import stir


def merged(strategy: Strategy) -> Strategy:
    """Nodes that play alike from there on become one."""
    stands_for = _representatives(strategy)
    return excerpt(strategy, _order(strategy.graph, stands_for), stands_for)


@kernel
def _representatives(strategy: Strategy) -> Array:
    """For each node, the one that stands for it. A collision would only change the policy."""
    graph = strategy.graph
    stands_for = np.zeros(len(graph.nodes), np.uint32)
    seen = {0: 0}
    for index in range(len(graph.nodes) - 1, -1, -1):
        node = graph.nodes[index]
        key = stir(1, node.lead)
        for i in range(strategy.first_choice[index], strategy.first_choice[index + 1]):
            key = stir(key, strategy.choices[i])
        for edge in range(graph.positions.at[node.position].edges):
            key = stir(key, stands_for[graph.children[node.first_child + edge]])
        stands_for[index] = seen.setdefault(key << 24 | node.position, index)
    return stands_for


@kernel
def _order(graph: Graph, stands_for: Array) -> Array:
    """Each position's nodes are listed in the room that they take in the graph."""
    listed, is_listed = np.full(len(graph.nodes), -1), np.zeros(len(graph.nodes), np.bool_)
    next_free = _list_usual_nodes(graph, stands_for, listed, is_listed)
    for index in listed:
        node = graph.nodes[index]
        for edge in range(graph.positions.at[node.position].edges if index >= 0 else 0):
            child = stands_for[graph.children[node.first_child + edge]]
            if not is_listed[child]:
                position = graph.nodes[child].position
                listed[next_free[position]], is_listed[child] = child, True
                next_free[position] += 1
    in_order: Array = listed[listed >= 0]
    return in_order


@helper
def _list_usual_nodes(graph: Graph, stands_for: Array, listed: Array, is_listed: Array) -> Array:
    """Gives the place in `listed` after each position's usual node."""
    parents = np.zeros(len(graph.nodes), np.int64)
    next_free = np.zeros(len(graph.positions.at), np.int64)
    for index, node in enumerate(graph.nodes):
        if next_free[node.position] == 0:
            next_free[node.position] = index + 1
        if stands_for[index] != index:
            continue
        first = next_free[node.position] - 1
        if listed[first] < 0 or parents[index] > parents[listed[first]]:
            listed[first] = index
        for edge in range(graph.positions.at[node.position].edges):
            parents[stands_for[graph.children[node.first_child + edge]]] += 1
    for index in listed:
        is_listed[max(index, 0)] = True
    return next_free
