"""A strategy made of some of another's nodes."""

import numpy as np

from loveletter.exact.game.cards import Array
from loveletter.exact.graph.nodes import make_graph
from loveletter.exact.graph.strategy import Strategy


def excerpt(strategy: Strategy, order: Array, stands_for: Array) -> Strategy:
    """The nodes in `order`. They must include the node that stands for each child."""
    graph, first_choice = strategy.graph, strategy.first_choice
    nodes, numbers = graph.nodes[order], np.zeros(len(graph.nodes), np.uint32)
    numbers[order] = np.arange(len(order))
    edges = graph.positions.at["edges"][nodes["position"]]
    children, _ = spans(graph.children, nodes["first_child"], edges)
    children = numbers[stands_for[children]]
    small = make_graph(graph.positions, nodes["position"], nodes["lead"], children)
    lengths = first_choice[order + 1] - first_choice[order]
    return Strategy(small, *spans(strategy.choices, first_choice[order], lengths))


def spans(items: Array, first: Array, lengths: Array) -> tuple[Array, Array]:
    """Spans of `items` end to end, and where each now starts."""
    starts = np.append(0, np.cumsum(lengths, dtype=np.int64))
    places = np.repeat(first - starts[:-1], lengths) + np.arange(starts[-1])
    return items[places], starts.astype(np.uint32)
