"""A strategy as the three arrays that a table stores. docs/formats.md describes them.

Positions are not stored, since they follow from the root. An edge is stored as the rank of its
node among those of its position. Rank 0 is the node with most parents, and the others are ranked in
the order in which edges first reach them.
"""

from typing import NamedTuple

import numpy as np

from loveletter._compiled import helper, kernel
from loveletter.exact.cards import Array
from loveletter.exact.graph import NO_NODE, Graph, make_graph
from loveletter.exact.grouping import grouped, ungrouped
from loveletter.exact.leads import FORGOTTEN, MAX_LEAD
from loveletter.exact.positions import Positions
from loveletter.exact.simd import stir
from loveletter.exact.strategy import Strategy, read_choices

MAX_NODES = 20_000_000
_USUAL, _NEW = 0, 1  # any other link is a rank plus one
_MORE = 0x80  # links are seven bits to a byte, low bits first
_MAX_FINAL_EDGES = 40


class Streams(NamedTuple):
    leads: Array  # int8, one for each node
    links: Array  # uint8; by position, then by edge, then by node
    choices: Array  # uint8, in the order of `grouping`


class MalformedError(Exception):
    """The streams are not a strategy for the set-up."""


def encode(strategy: Strategy) -> Streams:
    """Nodes that play alike from there on become one."""
    graph = strategy.graph
    out = Streams(
        np.zeros(len(graph.nodes), np.int8),
        np.zeros(4 * len(graph.children), np.uint8),
        np.zeros(len(strategy.choices), np.uint8),
    )
    lengths = _encode(strategy, _representatives(strategy), out)
    leads, links, choices = (stream[:length] for stream, length in zip(out, lengths, strict=True))
    merged = _graph(graph.positions, int(graph.nodes["position"][0]), leads, links)
    return Streams(leads, links, grouped(merged, choices))


def decode(positions: Positions, root: int, streams: Streams) -> Strategy:
    """Checks everything on which the kernels rely."""
    leads, links, stored = streams
    if any(stream.ndim != 1 for stream in streams) or not 0 < len(leads) <= MAX_NODES:
        raise MalformedError(f"it must have from 1 to {MAX_NODES:,} nodes")
    if np.any((leads != FORGOTTEN) & ((leads < -MAX_LEAD) | (leads > MAX_LEAD))):
        raise MalformedError("a node has an impossible lead")
    graph = _graph(positions, root, leads, links)
    choices = ungrouped(graph, stored)
    strategy = None if choices is None else read_choices(graph, choices)
    if strategy is None:
        raise MalformedError("its policy does not fit its nodes")
    return strategy


def _graph(positions: Positions, root: int, leads: Array, links: Array) -> Graph:
    position = np.zeros(len(leads), np.uint32)
    children = np.zeros(len(links) + _MAX_FINAL_EDGES * len(leads), np.uint32)
    edges = _decode(positions, root, links, position, children)
    if edges < 0:
        raise MalformedError("its edges do not fit its nodes")
    return make_graph(positions, position, leads, children[:edges].copy())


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


@helper
def _usual_nodes(strategy: Strategy, stands_for: Array) -> Array:
    """For each position, its node with most parents."""
    graph = strategy.graph
    parents = np.zeros(len(graph.nodes), np.int64)
    usual = np.full(len(graph.positions.at), -1)
    for index, node in enumerate(graph.nodes):
        if stands_for[index] != index:
            continue
        if usual[node.position] < 0 or parents[index] > parents[usual[node.position]]:
            usual[node.position] = index
        for edge in range(graph.positions.at[node.position].edges):
            parents[stands_for[graph.children[node.first_child + edge]]] += 1
    return usual


@kernel
def _encode(strategy: Strategy, stands_for: Array, out: Streams) -> tuple[int, int, int]:
    graph, usual = strategy.graph, _usual_nodes(strategy, stands_for)
    # Each position's nodes are listed by rank in `ranked`, in the room that they take in the graph.
    first = np.searchsorted(graph.nodes["position"], np.arange(len(usual)))
    ranked, rank = np.zeros(len(graph.nodes), np.int64), np.zeros(len(graph.nodes), np.int64)
    counts = np.ones(len(usual), np.int64)
    nodes = links = choices = 0
    for position in np.flatnonzero(usual >= 0):
        at, members = graph.positions.at[position], ranked[first[position] :][: counts[position]]
        members[0] = usual[position]
        for index in members:
            out.leads[nodes] = graph.nodes[index].lead
            nodes += 1
            for i in range(strategy.first_choice[index], strategy.first_choice[index + 1]):
                out.choices[choices] = strategy.choices[i]
                choices += 1
        for edge in range(at.edges):
            target = graph.positions.edges[at.first_edge + edge].target
            for index in members:
                child = stands_for[graph.children[graph.nodes[index].first_child + edge]]
                if child == NO_NODE:
                    break
                link = _USUAL if child == usual[target] else rank[child] + 1
                if link == _NEW:
                    rank[child], ranked[first[target] + counts[target]] = counts[target], child
                    counts[target] += 1
                while link >= _MORE:
                    out.links[links], link, links = link & _MORE - 1 | _MORE, link >> 7, links + 1
                out.links[links], links = link, links + 1
    return nodes, links, choices


@kernel
def _decode(positions: Positions, root: int, links: Array, position: Array, children: Array) -> int:
    """Fills each node's position and children. Returns the number of edges, or -1."""
    counts, first = np.zeros(len(positions.at), np.int64), np.zeros(len(positions.at), np.int64)
    counts[root] = 1
    nodes = edges = read = 0
    for here in range(root, len(positions.at)):
        at, count = positions.at[here], counts[here]
        if nodes + count > len(position) or edges + count * at.edges > len(children):
            return -1
        first[here], position[nodes : nodes + count] = nodes, here
        for move in positions.moves[at.first_move : at.first_move + (at.moves if count else 0)]:
            for edge in range(move.first_edge, move.first_edge + (0 if move.final else move.edges)):
                target = positions.edges[edge].target
                counts[target] = max(counts[target], 1)
                for member in range(count):
                    link, read = _read_link(links, read)
                    if not 0 <= link <= counts[target]:
                        return -1
                    rank = counts[target] if link == _NEW else max(link - 1, 0)
                    counts[target] += link == _NEW
                    children[edges + member * at.edges + edge - at.first_edge] = rank
        nodes, edges = nodes + count, edges + count * at.edges
    if nodes != len(position) or read != len(links):
        return -1
    edges = 0
    for here in position:  # A showdown has no nodes, and its edges are left at NO_NODE.
        for edge in positions.edges[positions.at[here].first_edge :][: positions.at[here].edges]:
            children[edges] += first[edge.target] if counts[edge.target] else 0
            edges += 1
    return edges


@helper
def _read_link(links: Array, read: int) -> tuple[int, int]:
    link = 0
    for shift in range(0, 28, 7):
        if read == len(links):
            break
        link, read = link | (links[read] & _MORE - 1) << shift, read + 1
        if links[read - 1] < _MORE:
            return link, read
    return -1, read
