"""A strategy made of some of another's nodes."""

import numpy as np

from loveletter.exact.game.cards import Array
from loveletter.exact.graph.nodes import Graph, make_graph
from loveletter.exact.graph.strategy import Strategy
from loveletter.kernels.unsigned import hot_kernel


def excerpt(strategy: Strategy, order: Array, stands_for: Array | None = None) -> Strategy:
    """The nodes in `order`. They must include every child, or the node that stands for it."""
    graph, first_choice = strategy.graph, strategy.first_choice
    nodes, numbers = graph.nodes[order], np.zeros(len(graph.nodes), np.uint32)
    numbers[order] = np.arange(len(order))
    edges = graph.positions.at["edges"][nodes["position"]]
    children, _ = _spans(graph.children, nodes["first_child"], edges)
    children = numbers[children if stands_for is None else stands_for[children]]
    small = make_graph(graph.positions, nodes["position"], nodes["lead"], children)
    lengths = first_choice[order + 1] - first_choice[order]
    return Strategy(small, *_spans(strategy.choices, first_choice[order], lengths))


def below(strategy: Strategy, node: int) -> Strategy:
    """The rest of the round from one node, which becomes the root."""
    reached = np.zeros(len(strategy.graph.nodes), np.bool_)
    _mark(strategy.graph, node, reached)
    return excerpt(strategy, node + np.flatnonzero(reached[node:]))


def _spans(items: Array, first: Array, lengths: Array) -> tuple[Array, Array]:
    """Spans of `items` end to end, and where each now starts."""
    starts = np.append(0, np.cumsum(lengths, dtype=np.int64))
    places = np.repeat(first - starts[:-1], lengths) + np.arange(starts[-1])
    return items[places], starts.astype(np.uint32)


@hot_kernel
def _mark(graph: Graph, root: int, reached: Array) -> None:
    reached[root] = True
    for index in range(root, len(graph.nodes)):
        if reached[index]:
            node = graph.nodes[index]
            for edge in range(graph.positions.at[node.position].edges):
                reached[graph.children[node.first_child + edge]] = True
