"""The bits of a merged graph: the node to which each edge leads, and then each node's lead.

Positions are not stored, since they follow from the root. An edge is stored as the rank of its node
among those of its position.
"""

from typing import NamedTuple

import numpy as np

from loveletter.exact.codec.coder import (
    ODDS,
    Coder,
    code_bit,
    code_number,
    has_overrun,
    remembering,
)
from loveletter.exact.game.cards import Array, signed
from loveletter.exact.game.leads import FORGOTTEN
from loveletter.exact.game.moves import MAX_EDGES
from loveletter.exact.game.positions import Positions, lead_after
from loveletter.exact.graph.nodes import Graph, make_graph
from loveletter.kernels.decorators import hot_kernel, inline

_RANKED, _NEW, _REPEATED = range(3)
_UNREACHED = 127  # among leads


class _Links(NamedTuple):
    counts: Array  # by position, the nodes that edges have reached so far
    habits: Array  # by edge of the current position, which of its last nodes left the usual path
    latest: Array  # and the rank to which it last led then
    unusual: Array  # ODDS, like the rest
    new: Array
    repeated: Array
    rank: Array


def write_graph(coder: Coder, graph: Graph) -> None:
    position = graph.nodes["position"].copy()
    ranks = graph.children - np.searchsorted(position, position)[graph.children]
    links = _link_model(graph.positions)
    _code_links(coder, graph.positions, int(position[0]), links, position, ranks.astype(np.uint32))
    _code_leads(coder, graph, *_lead_model(graph))


def read_graph(coder: Coder, positions: Positions, root: int, nodes: int) -> Graph | None:
    """`None` unless the bits make a graph of this many nodes."""
    # Nodes have about eight edges. The room that goes unused is never touched.
    position, ranks = np.zeros(nodes, np.uint32), np.zeros(32 * nodes + (1 << 16), np.uint32)
    links = _link_model(positions)
    edges = _code_links(coder, positions, root, links, position, ranks)
    if edges < 0:
        return None
    graph = make_graph(positions, position, np.zeros(nodes, np.int8), ranks[:edges].copy())
    _number_children(graph, (np.cumsum(links.counts) - links.counts) * (links.counts > 0))
    _code_leads(coder, graph, *_lead_model(graph))
    return graph


def _lead_model(graph: Graph) -> tuple[Array, Array]:
    return np.full(len(graph.nodes), _UNREACHED, np.int8), np.zeros(4, ODDS)


def _link_model(positions: Positions) -> _Links:
    return _Links(
        np.zeros(len(positions.at), np.int64),
        np.zeros(MAX_EDGES, np.int64),
        np.zeros(MAX_EDGES, np.int64),
        unusual=np.zeros((16, 4, 4, 8), ODDS),
        new=np.zeros((2, 4, 3, 8), ODDS),
        repeated=np.zeros((2, 3, 8), ODDS),
        rank=np.zeros((8, 16), ODDS),
    )


@hot_kernel
def _code_links(
    coder: Coder, positions: Positions, root: int, links: _Links, position: Array, ranks: Array
) -> int:
    """Fills each node's position and each edge's rank. Returns the number of edges, or -1."""
    links.counts[root] = 1
    nodes = edges = 0
    for here in range(root, len(positions.at)):
        at, count = positions.at[here], links.counts[here]
        if nodes + count > len(position) or edges + count * at.edges > len(ranks):
            return -1
        for edge in range(at.edges if count else 0):
            links.habits[edge], links.latest[edge] = 1, 0
        for _ in range(count):
            _code_node(coder, positions, here, links, ranks, edges)
            position[nodes], nodes, edges = here, nodes + 1, edges + at.edges
            if has_overrun(coder):
                return -1
    return edges if nodes == len(position) else -1


@inline
def _code_node(
    coder: Coder, positions: Positions, here: int, links: _Links, ranks: Array, start: int
) -> None:
    """A node that often leaves the usual path is a busy one, and is likely to do so again."""
    at = positions.at[here]
    unusual = stayed = 0  # `stayed` counts where the node before left it, and this one did not
    kind = _RANKED  # how its last unusual edge was written
    for i in range(at.moves):
        move = positions.moves[at.first_move + i]
        for j in range(0 if move.final else move.edges):
            edge = signed(move.first_edge) + j - signed(at.first_edge)
            target, habit = positions.edges[move.first_edge + j].target, links.habits[edge]
            count, rank = max(links.counts[target], 1), signed(ranks[start + edge])
            crowd, last = _size_class(count), links.latest[edge]
            odds = links.unusual[habit, min(unusual, 3), min(stayed, 3), crowd]
            if not code_bit(coder, odds, rank > 0):
                rank = 0
            elif count == 1 or code_bit(
                coder, links.new[min(last, 1), min(unusual, 3), kind, crowd], rank == count
            ):
                rank, count, kind = count, count + 1, _NEW
            elif last and code_bit(coder, links.repeated[habit & 1, kind, crowd], rank == last):
                rank, kind = last, _REPEATED
            else:
                rank, kind = code_number(coder, links.rank[crowd], rank, 1, count - 1), _RANKED
            unusual += rank > 0
            stayed += rank == 0 and habit > 1 and habit & 1 == 1
            links.habits[edge] = remembering(habit, rank > 0)
            links.counts[target], links.latest[edge] = count, rank or last
            ranks[start + edge] = rank


@inline
def _size_class(count: int) -> int:
    size_class = 0
    for power in range(7):
        size_class += count > 1 << power
    return size_class


@hot_kernel
def _number_children(graph: Graph, first_nodes: Array) -> None:
    """Turns ranks into nodes. A showdown has none, so its edges are left at NO_NODE."""
    for node in graph.nodes:
        at = graph.positions.at[node.position]
        for edge in range(at.edges):
            target = graph.positions.edges[at.first_edge + edge].target
            graph.children[node.first_child + edge] += first_nodes[target]


@hot_kernel
def _code_leads(coder: Coder, graph: Graph, inherited: Array, odds: Array) -> None:
    """A node has the lead on which all its parents agree, unless one bit says that it forgets."""
    positions, inherited[0] = graph.positions, 0
    for index, node in enumerate(graph.nodes):
        at = positions.at[node.position]
        usual = index == 0 or graph.nodes[index - 1].position != node.position
        alone = index + 1 == len(graph.nodes) or graph.nodes[index + 1].position != node.position
        known = inherited[index] != FORGOTTEN and inherited[index] != _UNREACHED
        known = known and code_bit(coder, odds[2 * usual + alone], node.lead != FORGOTTEN)
        node.lead = inherited[index] if known else FORGOTTEN
        for edge in range(at.edges):
            child = graph.children[node.first_child + edge]
            lead = lead_after(positions, positions.edges[at.first_edge + edge], node.lead)
            agrees = inherited[child] == _UNREACHED or inherited[child] == lead
            inherited[child] = lead if agrees else FORGOTTEN
