"""A graph in less memory, for one that is only read: nodes with the same children share a list."""

import numpy as np

from loveletter.exact.game.cards import Array, signed
from loveletter.exact.graph.nodes import Graph
from loveletter.kernels.decorators import kernel
from loveletter.kernels.simd import stir

_SLOTS = 1 << 14  # Like lists are close together, and one that is forgotten only costs its room.


def with_shared_children(graph: Graph) -> Graph:
    shared = graph._replace(nodes=graph.nodes.copy(), children=np.empty_like(graph.children))
    used = _share(graph.children, shared, np.zeros(_SLOTS, np.uint32))
    return shared._replace(children=shared.children[:used].copy())


@kernel
def _share(old: Array, graph: Graph, latest: Array) -> int:
    """`latest` has, by hash, where a list was last put. Gives the room that the lists take."""
    used = 0
    for node in graph.nodes:
        first, edges, key = signed(node.first_child), graph.positions.at[node.position].edges, 1
        for edge in range(edges):
            graph.children[used + edge] = old[first + edge]
            key = stir(key, old[first + edge])
        seen, is_new = signed(latest[key % _SLOTS]), False
        for edge in range(edges):
            is_new |= seen + edge >= used or graph.children[seen + edge] != old[first + edge]
        if is_new:
            latest[key % _SLOTS] = seen = used
            used += edges
        node.first_child = seen
    return used
