"""Unfolding a graph afresh from the root, with more nodes where more probability flows."""

import math
from typing import NamedTuple

import numpy as np

from loveletter.engines.exact.core.flow import across, after_draw, arrive
from loveletter.engines.exact.core.graph import Graph, make_graph
from loveletter.engines.exact.core.leads import FORGOTTEN
from loveletter.engines.exact.core.moves import MAX_EDGES
from loveletter.engines.exact.core.packing import NO_CARD, SHOWDOWN, Array, Record, signed
from loveletter.engines.exact.core.positions import deals, lead_after
from loveletter.kernels.simd import (
    Floats,
    Matrix,
    Vec,
    entries,
    matrices,
    only,
    prefetch,
    scratch,
    stir,
    stir_lanes,
    sum_lanes,
    sum_rows,
    vectors,
    vsum,
    whole_part,
    zero_matrices,
)
from loveletter.kernels.unsigned import hot_kernel, inline

_NONE = 0  # no edge leads to the root
BOTH_SEATS = -1


class Splitting(NamedTuple):
    """Which edges into one position share a node. An edge's flow is its probability."""

    threshold: float  # edges of less flow go to the position's catch-all node
    forget_below: float  # and edges of less flow than this drop the lead
    slips: tuple[float, float] = (0.01, 0.01)  # added to each seat's probability of each move
    levels: float = 4.0  # the steps to which beliefs are rounded at the threshold
    growth: float = 0.5  # the steps grow as this power of the flow
    watched: int = BOTH_SEATS  # with one seat: tell only its ranges apart, and nest in the source


class Root(NamedTuple):
    node: int = 0
    lead: int = 0
    reach: Floats | None = None  # a fair deal, unless it is given


_FIRST = Root()


class TooManyNodesError(Exception):
    pass


class Refined(NamedTuple):
    graph: Graph
    origins: Array  # for each node, the source's node behind its heaviest edge


_DRAFT = np.dtype(
    [
        ("key", "i8"),
        ("position", "u4"),
        ("next", "u4"),  # another draft of the same position
        ("origin", "u4"),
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
    slots: Array  # a hash table of drafts
    cells: Floats
    children: Array
    order: Array
    last_children: Array  # by edge, where the node before led


def refine(
    source: Graph, policy: Floats, split: Splitting, max_nodes: int, root: Root = _FIRST
) -> Refined:
    """Follows `policy` from a node of `source`."""
    room = min(max_nodes, 16 * len(source.nodes) + 10_000)
    while not (refined := _refine(source, policy, split, room, root)):
        if room == max_nodes:
            raise TooManyNodesError
        room = min(max_nodes, 4 * room)
    return refined


def _refine(
    source: Graph, policy: Floats, split: Splitting, room: int, root: Root
) -> Refined | None:
    # The room that goes unused is never touched, so it costs no memory.
    room += MAX_EDGES
    drafts = _Drafts(
        np.zeros(room, _DRAFT),
        np.zeros(len(source.positions.at), np.uint32),
        np.zeros(2 << room.bit_length(), np.uint32),
        zero_matrices(room),
        np.zeros(32 * room, np.uint32),
        np.zeros(room, np.uint32),
        np.zeros(MAX_EDGES, np.uint32),
    )
    first, position = drafts.nodes[0], source.nodes["position"][root.node]
    first["position"], first["origin"], first["lead"] = position, root.node, root.lead
    total = int(source.positions.at["total"][position])
    drafts.cells[0] = 1 / (total * (total - 1)) if root.reach is None else root.reach
    count, edges = _unfold(source, policy, split, drafts)
    if count == 0:
        return None
    order, nodes = drafts.order[:count], drafts.nodes[:count]
    children = nodes["number"].copy()[drafts.children[:edges]]
    graph = make_graph(source.positions, nodes["position"][order], nodes["lead"][order], children)
    return Refined(graph, nodes["origin"][order])


@hot_kernel
def _unfold(source: Graph, policy: Floats, split: Splitting, drafts: _Drafts) -> tuple[int, int]:
    """From the first draft. Returns the numbers of nodes and edges, or zeros if they do not fit."""
    drafted, finished, edges = 1, 0, 0
    for position in range(signed(drafts.nodes[0].position), len(source.positions.at)):
        index = drafts.latest[position]
        while index != _NONE or finished == 0:
            if drafted + MAX_EDGES > len(drafts.nodes) or edges + MAX_EDGES > len(drafts.children):
                return 0, 0
            following = drafts.nodes[index].next
            _look_ahead(source, policy, drafts, following)
            if source.positions.at[position].total > SHOWDOWN + 1:
                drafted = _branch(source, policy, split, drafts, drafted, index, edges)
            drafts.nodes[index].number, drafts.order[finished] = finished, index
            finished, edges = finished + 1, edges + source.positions.at[position].edges
            index = following
    return finished, edges


@inline
def _look_ahead(source: Graph, policy: Floats, drafts: _Drafts, index: int) -> None:
    node = drafts.nodes[index]
    prefetch(drafts.nodes, node.next, 1)
    prefetch(matrices(drafts.cells), index, 4)
    prefetch(vectors(policy), source.nodes[node.origin].first_row, 4)


@inline
def _branch(
    source: Graph,
    policy: Floats,
    split: Splitting,
    drafts: _Drafts,
    drafted: int,
    index: int,
    first_child: int,
) -> int:
    """Finds or drafts the child at each edge of one draft. Gives the new number of drafts."""
    positions, cells, node = source.positions, matrices(drafts.cells), drafts.nodes[index]
    at, origin, arrived = positions.at[node.position], source.nodes[node.origin], scratch(16)
    arrive(cells[index], at, arrived)
    for i in range(at.moves):
        move = positions.moves[at.first_move + i]
        share = vectors(policy)[origin.first_row + i] + only(split.slips[at.seat], move.kept)
        played = after_draw(arrived, move) * share
        for j in range(0 if move.final else move.edges):
            edge, offset = positions.edges[move.first_edge + j], move.first_edge + j - at.first_edge
            target, behind = positions.at[edge.target], source.children[origin.first_child + offset]
            arriving = entries(across(edge, entries(played, edge.taken_by)), target.hands)
            flow, key = _bucket(split, target, deals(positions, target.deck), arriving)
            known = flow >= split.forget_below or not positions.rules.has_leads
            lead = lead_after(positions, edge, node.lead) if known else FORGOTTEN
            if target.seat == split.watched and target.total == SHOWDOWN + 1:
                key = 0  # Nobody is left to act on what its range tells.
            key = stir(stir(key, lead), 0 if split.watched == BOTH_SEATS else behind)
            # The position is kept whole, so that a collision only merges two of its nodes.
            key = key << 24 | edge.target
            child = drafts.last_children[offset]
            if drafts.nodes[child].key != key:
                child = drafts.last_children[offset] = _find(drafts, key, drafted)
            draft = drafts.nodes[child]
            if child == drafted:
                draft.key, draft.position, draft.lead, draft.heaviest = key, edge.target, lead, -1
                draft.next, drafts.latest[edge.target] = drafts.latest[edge.target], child
                drafted += 1
            drafts.children[first_child + offset] = child
            if edge.rival_shown == NO_CARD:
                cells[child] += arriving
            else:
                vectors(drafts.cells)[8 * child + edge.rival_shown] += arriving[edge.rival_shown]
            if flow > draft.heaviest:
                draft.origin, draft.heaviest = behind, flow
    return drafted


@inline
def _find(drafts: _Drafts, key: int, new: int) -> int:
    """The draft that has this key, or else `new`, which is noted as having it."""
    slot = stir(0, key) & len(drafts.slots) - 1
    while drafts.slots[slot] != _NONE and drafts.nodes[drafts.slots[slot]].key != key:
        slot = slot + 1 & len(drafts.slots) - 1
    if drafts.slots[slot] == _NONE:
        drafts.slots[slot] = new
    found: int = drafts.slots[slot]
    return found


@inline
def _bucket(split: Splitting, at: Record, ways: Matrix, arriving: Matrix) -> tuple[float, int]:
    """The flow of an edge into `at`, and a hash of its rounded beliefs."""
    waiting: Vec = sum_rows(arriving * ways)
    flow = vsum(waiting)
    if flow < split.threshold:
        return flow, 0
    moving = sum_lanes(arriving * ways)
    levels = 2.0 ** math.floor(math.log2(split.levels * (flow / split.threshold) ** split.growth))
    if split.watched != BOTH_SEATS:
        # Summed without the deals, the watched seat's range owes nothing to the other's.
        cards = sum_lanes(arriving) if split.watched == at.seat else sum_rows(arriving)
        waiting = moving = cards * sum_rows(ways)
    scale = levels / vsum(waiting)
    key = stir_lanes(int(levels), whole_part(waiting * scale + 0.5))
    return flow, stir_lanes(key, whole_part(moving * scale + 0.5))
