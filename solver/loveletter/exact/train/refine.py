"""Unfolding a graph afresh from the root, with more nodes where more probability flows."""

import math
from typing import NamedTuple

import numpy as np

from loveletter.exact.game.cards import Array, Record
from loveletter.exact.game.leads import FORGOTTEN
from loveletter.exact.game.moves import MAX_EDGES
from loveletter.exact.game.positions import deals, lead_after
from loveletter.exact.graph import reach
from loveletter.exact.graph.nodes import Graph, make_graph
from loveletter.kernels.decorators import helper, inline, kernel
from loveletter.kernels.simd import (
    Floats,
    Matrix,
    entries,
    matrices,
    only,
    stir,
    stir_lanes,
    sum_lanes,
    sum_rows,
    vectors,
    vsum,
    whole_part,
    zero_matrices,
)

_NONE = -1
BOTH_SEATS = -1


class Split(NamedTuple):
    """Which edges into one position share a node. An edge's flow is its probability."""

    threshold: float  # edges of less flow go to the position's catch-all node
    forget_below: float  # and edges of less flow than this drop the lead
    slips: tuple[float, float] = (0.01, 0.01)  # added to each seat's probability of each move
    levels: float = 4.0  # the steps to which beliefs are rounded at the threshold
    growth: float = 0.5  # the steps grow as this power of the flow
    watched: int = BOTH_SEATS  # with one seat: tell only its ranges apart, and nest in the source


class TooManyNodesError(Exception):
    pass


class Refined(NamedTuple):
    graph: Graph
    origins: Array  # for each node, the source's node behind its heaviest edge


_DRAFT = np.dtype(
    [
        ("position", "i4"),
        ("next", "i4"),  # another draft of the same position
        ("origin", "i4"),
        ("heaviest", "f4"),  # the flow of the edge that gave the origin
        ("number", "u4"),  # in the finished graph
        ("lead", "i1"),
    ],
    align=True,
)


class _Drafts(NamedTuple):
    """Nodes in the order in which edges first reach them."""

    nodes: Array
    latest: Array  # by position
    cells: Floats
    children: Array
    order: Array


def refine(source: Graph, policy: Floats, split: Split, max_nodes: int, root: int = 0) -> Refined:
    """Follows `policy` from the node `root` of `source`."""
    # The room that goes unused is never touched, so it costs no memory.
    room = max_nodes + MAX_EDGES
    drafts = _Drafts(
        np.zeros(room, _DRAFT),
        np.full(len(source.positions.at), _NONE, np.int32),
        zero_matrices(room),
        np.zeros(32 * room, np.uint32),
        np.zeros(room, np.uint32),
    )
    count, edges = _unfold(source, policy, split, root, drafts)
    if count == 0:
        raise TooManyNodesError
    order, nodes = drafts.order[:count], drafts.nodes[:count]
    children = nodes["number"].copy()[drafts.children[:edges]]
    graph = make_graph(source.positions, nodes["position"][order], nodes["lead"][order], children)
    return Refined(graph, nodes["origin"][order])


@kernel
def _unfold(
    source: Graph, policy: Floats, split: Split, root: int, drafts: _Drafts
) -> tuple[int, int]:
    """Returns the numbers of nodes and edges, or zeros if they do not fit."""
    start = source.nodes[root].position
    _draft(drafts, 0, start, 0).origin = root
    matrices(drafts.cells)[0] = reach.at_root(source.positions.at[start])
    draft_of = {-1: 0}
    finished = edges = 0
    for position in range(start, len(source.positions.at)):
        index = drafts.latest[position]
        while index != _NONE:
            if len(draft_of) + MAX_EDGES > len(drafts.nodes):
                return 0, 0
            if edges + MAX_EDGES > len(drafts.children):
                return 0, 0
            _branch(source, policy, split, drafts, draft_of, index, edges)
            drafts.nodes[index].number, drafts.order[finished] = finished, index
            finished, edges = finished + 1, edges + source.positions.at[position].edges
            index = drafts.nodes[index].next
    return finished, edges


@helper
def _branch(
    source: Graph,
    policy: Floats,
    split: Split,
    drafts: _Drafts,
    draft_of: dict[int, int],
    index: int,
    first_child: int,
) -> None:
    """Finds or drafts the child at each edge of one draft."""
    positions, cells, node = source.positions, matrices(drafts.cells), drafts.nodes[index]
    at, origin = positions.at[node.position], source.nodes[node.origin]
    arrived = entries(cells[index], at.hands)
    for i in range(at.moves):
        move = positions.moves[at.first_move + i]
        share = vectors(policy)[origin.first_row + i] + only(split.slips[at.seat], move.kept)
        played = reach.after_draw(arrived, move) * share
        for j in range(0 if move.final else move.edges):
            edge, offset = positions.edges[move.first_edge + j], move.first_edge + j - at.first_edge
            target, behind = positions.at[edge.target], source.children[origin.first_child + offset]
            arriving = entries(reach.across(edge, entries(played, edge.taken_by)), target.hands)
            flow, key = _bucket(split, target, deals(positions, target.deck), arriving)
            known = flow >= split.forget_below
            lead = lead_after(positions, edge, node.lead) if known else FORGOTTEN
            key = stir(stir(key, lead), 0 if split.watched == BOTH_SEATS else behind)
            # The position is kept whole, so that a collision only merges two of its nodes.
            drafted = len(draft_of)
            child = draft_of.setdefault(key << 24 | edge.target, drafted)
            if child == drafted:
                _draft(drafts, child, edge.target, lead)
            drafts.children[first_child + offset] = child
            cells[child] += arriving
            if flow > drafts.nodes[child].heaviest:
                drafts.nodes[child].origin, drafts.nodes[child].heaviest = behind, flow


@inline
def _draft(drafts: _Drafts, index: int, position: int, lead: int) -> Record:
    node = drafts.nodes[index]
    node.position, node.lead, node.heaviest = position, lead, -1
    node.next, drafts.latest[position] = drafts.latest[position], index
    return node


@inline
def _bucket(split: Split, at: Record, ways: Matrix, arriving: Matrix) -> tuple[float, int]:
    """The flow of an edge into `at`, and a hash of its rounded beliefs."""
    waiting, moving = sum_rows(arriving * ways), sum_lanes(arriving * ways)
    flow = vsum(waiting)
    if flow < split.threshold:
        return flow, 0
    levels = 2.0 ** math.floor(math.log2(split.levels * (flow / split.threshold) ** split.growth))
    if split.watched != BOTH_SEATS:
        # Summed without the deals, the watched seat's range owes nothing to the other's.
        cards = sum_lanes(arriving) if split.watched == at.seat else sum_rows(arriving)
        waiting = moving = cards * sum_rows(ways)
    scale = levels / vsum(waiting)
    key = stir_lanes(int(levels), whole_part(waiting * scale + 0.5))
    return flow, stir_lanes(key, whole_part(moving * scale + 0.5))
