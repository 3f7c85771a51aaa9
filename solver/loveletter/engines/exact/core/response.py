"""The best response to a policy, which is the certificate.

It walks the unmerged tree with perfect recall and the true lead. The graph only supplies the other
seat's policy. A visit to a node is given the other seat's range, and finds for each card that the
responder can hold the sum, over the other's cards, of range times worth under best play.

Each card in play makes that walk nine times as long. So beyond `MOST_FOR_EXACT` cards, a late range
is replaced by the corners of a grid around it, whose results the memo can share. That only tells
the responder a little more than they could know, so the result is an upper bound.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from loveletter.engines.exact.core.flow import (
    at_once,
    carry,
    carry_back,
    hangs_on_the_lead,
    holding,
    take_certainties,
)
from loveletter.engines.exact.core.graph import Graph
from loveletter.engines.exact.core.leads import FORGOTTEN
from loveletter.engines.exact.core.moves import MAX_EDGES, MAX_MOVES
from loveletter.engines.exact.core.packing import (
    ANY_CARD,
    MAX_UNSEEN,
    SHOWDOWN,
    Array,
    Record,
    lanes_of,
)
from loveletter.engines.exact.core.positions import Positions, lead_after
from loveletter.kernels.simd import (
    Floats,
    Matrix,
    Vec,
    Vecs,
    entries,
    equal,
    greater,
    in_lanes,
    in_rows,
    largest,
    matrices,
    only,
    prefetch,
    scratch,
    size,
    splat,
    stir_lanes,
    sum_lanes,
    sum_rows,
    transposed,
    vectors,
    vmax,
    whole_part,
    zero_rows,
)
from loveletter.kernels.unsigned import hot_kernel, inline

MOST_FOR_EXACT = 13
"""The most cards in play with which a certificate is exact."""

_GRID = (0, 0, 0, 0, 0, 0, 0, 2, 2, 2, 4, 4)  # its steps, by the unseen cards; 0 is no grid
_MOST_SLOTS, _MOST_SLOTS_WITH_GRID = 1 << 20, 1 << 24
_ASKED = 4 * MAX_EDGES  # by one visit: an edge whose range has several cards asks for eight at most
_UNPLAYABLE = -1e9
_UNKNOWN, _NO, _YES = range(3)

_VISIT = np.dtype(
    [
        ("key", "i8"),  # the node and the lead; with the range, the memo's whole key
        ("slot", "u4"),
        ("node", "u4"),
        ("scale", "f4"),  # ranges are scaled to a maximum of one, so that more of them are equal
        ("edge", "u4"),  # by which the visit was reached
        ("move", "u2"),
        ("lead", "i2"),
    ],
    align=True,
)
_FRAME = np.dtype([("visit", "u4"), ("next", "u4"), ("end", "u4")])
_SLOT = np.dtype([("key", "i8"), ("range_and_worth", "f4", (2, 8))])


class _Walk(NamedTuple):
    responder: int
    policy: Floats
    hanging: Array  # by position, whether the policy takes what the true lead makes certain
    frames: Array  # the open visits, root first, and the span of the visits that each asked for
    visits: Array
    ranges: Floats  # by visit
    worths: Floats  # by frame and move
    grid: Array
    memo: Array
    stop: Array


class Bracket(NamedTuple):
    """Bounds on the first player's equilibrium share of the round.

    That is a half, plus half of the tokens by which they can expect to beat the rival.
    """

    lower: float
    upper: float

    @property
    def exploitability_pp(self) -> float:
        return max(0.0, 50 * (self.upper - self.lower))


class Stop:
    """Lets another thread end a measurement."""

    def __init__(self) -> None:
        self.flag = np.zeros(1, np.bool_)

    def set(self) -> None:
        self.flag[0] = True

    def check(self) -> None:
        if self.flag[0]:
            raise InterruptedError


def bracket_of(
    graph: Graph, policy: Floats, *, is_table: bool, stop: Stop | None = None, threads: int = 1
) -> Bracket:
    """A table takes what the true lead makes certain. Anyone else's policy is played as it is."""
    stop = stop or Stop()
    root = graph.positions.at[graph.nodes["position"][0]]
    in_play = lanes_of(root["mine"])

    def best_share(seat: int) -> float:
        worth = best_worth(graph, policy, seat, in_play, 0, is_table=is_table, stop=stop)
        deals = int(root["total"]) * (int(root["total"]) - 1)
        return 0.5 + 0.5 * float(worth @ in_play.astype(np.float64)) / deals

    # A response may take minutes, and Ctrl-C is not heard inside it.
    with ThreadPoolExecutor(min(threads, 2)) as pool:
        try:
            first, second = pool.map(best_share, (0, 1))
        except KeyboardInterrupt:
            stop.set()
            raise
    stop.check()
    return Bracket(1 - second, first)


def best_worth(
    graph: Graph,
    policy: Floats,
    responder: int,
    cards: Floats,
    lead: int,
    *,
    is_table: bool = True,
    stop: Stop | None = None,
) -> Floats:
    """For each card of the responder's, its worth at the root against the other seat's `cards`."""
    worth: Floats = _walked(graph, policy, responder, cards, lead, is_table, stop).ranges[0].copy()
    return worth


def best_move_worths(graph: Graph, policy: Floats, cards: Floats, lead: int) -> Floats:
    """By move and card kept, for a responder who moves at a table's root."""
    at = graph.positions.at[graph.nodes["position"][0]]
    walk = _walked(graph, policy, int(at["seat"]), cards, lead, True, None)
    chances = graph.positions.moves["chance"][at["first_move"] :][: at["moves"]]
    worths: Floats = walk.worths[: at["moves"]] * chances[:, None]
    return worths


def _walked(
    graph: Graph,
    policy: Floats,
    responder: int,
    cards: Floats,
    lead: int,
    is_table: bool,
    stop: Stop | None,
) -> _Walk:
    slots, grid = min(_MOST_SLOTS, 4 << len(graph.nodes).bit_length()), np.zeros(MAX_UNSEEN + 1)
    if graph.positions.at["total"][graph.nodes["position"][0]] > MOST_FOR_EXACT:
        slots = min(_MOST_SLOTS_WITH_GRID, 32 << len(graph.nodes).bit_length())
        grid[: len(_GRID)] = _GRID
    walk = _Walk(
        responder,
        policy,
        np.full(len(graph.positions.at), _UNKNOWN if is_table else _NO, np.int8),
        np.zeros(MAX_UNSEEN, _FRAME),
        np.zeros(MAX_UNSEEN * _ASKED, _VISIT),
        zero_rows(MAX_UNSEEN * _ASKED),
        zero_rows(MAX_UNSEEN * MAX_MOVES),
        grid,
        np.zeros(slots, _SLOT),
        (stop or Stop()).flag,
    )
    walk.ranges[0], walk.visits["lead"][0] = cards, lead
    _respond(graph, walk)
    return walk


@hot_kernel
def _respond(graph: Graph, walk: _Walk) -> None:
    """Starts from the first visit and range, and leaves the result in that range's place."""
    ranges = vectors(walk.ranges)
    depth, opening = 0, True
    walk.frames[0].end = walk.frames[0].next = 1
    while not walk.stop[0]:
        frame = walk.frames[depth]
        if opening:
            _open(graph, walk, depth)
        opening = False
        while frame.next < frame.end and not opening:
            visit, cards = walk.visits[frame.next], ranges[frame.next]
            slot = walk.memo[visit.slot]
            known = vectors(slot.range_and_worth)
            if slot.key == visit.key and equal(known[0], cards) == ANY_CARD:
                _report(graph.positions, walk, depth, visit, known[1])
            else:
                below = walk.frames[depth + 1]
                below.visit, below.next, below.end = frame.next, frame.end, frame.end
                opening = True
            frame.next += 1
        if opening:
            depth += 1
            continue
        worth = _close(graph, walk, depth)
        if depth == 0:
            ranges[0] = worth
            return
        visit = walk.visits[frame.visit]
        slot = walk.memo[visit.slot]
        known = vectors(slot.range_and_worth)
        slot.key, known[0], known[1] = visit.key, ranges[frame.visit], worth
        depth -= 1
        _report(graph.positions, walk, depth, visit, worth)


@inline
def _open(graph: Graph, walk: _Walk, depth: int) -> None:
    """Scores what each move settles at once, and asks for the visits that it leads to."""
    positions, frame = graph.positions, walk.frames[depth]
    visit, before = walk.visits[frame.visit], vectors(walk.ranges)[frame.visit]
    node = graph.nodes[visit.node]
    at = positions.at[node.position]
    moving = at.seat == walk.responder
    policy, row = vectors(walk.policy), node.first_row
    if not moving and node.lead == FORGOTTEN and _is_hanging(positions, walk, node.position):
        policy, row = (
            _with_certainties(positions, at, visit.lead, policy, row, scratch(MAX_MOVES)),
            0,
        )
    for i in range(at.moves):
        move, cards, worth = positions.moves[at.first_move + i], before, splat(0)
        if not moving:
            cards = holding(before, move) * policy[row + i]
        if greater(cards, 0):
            if move.final or move.wins | move.losses:
                worth = _against(cards, at_once(positions, move, visit.lead), moving)
            for j in range(0 if move.final else move.edges):
                index = move.first_edge + j
                after = _range_after(positions.edges[index], cards, moving)
                if greater(after, 0):
                    child = graph.children[node.first_child + index - at.first_edge]
                    lead = lead_after(positions, positions.edges[index], visit.lead)
                    # A range of several cards seldom comes twice, and the last turn is quick.
                    is_kept = at.total > SHOWDOWN + 2 or size(greater(after, 0)) == 1
                    if moving or walk.grid[at.total] == 0:
                        _ask(walk, frame, child, lead, after, i, index, is_kept)
                    else:
                        _ask_corners(walk, frame, child, lead, after, i, index, walk.grid[at.total])
                    prefetch(graph.nodes, child, 1)
        vectors(walk.worths)[depth * MAX_MOVES + i] = worth


@inline
def _is_hanging(positions: Positions, walk: _Walk, position: int) -> bool:
    if positions.at[position].total > SHOWDOWN + 2:
        return False
    if walk.hanging[position] == _UNKNOWN:
        hangs = hangs_on_the_lead(positions, positions.at[position])
        walk.hanging[position] = _YES if hangs else _NO
    return bool(walk.hanging[position] == _YES)


@inline
def _with_certainties(
    positions: Positions, at: Record, lead: int, policy: Vecs, row: int, out: Vecs
) -> Vecs:
    for i in range(at.moves):
        out[i] = policy[row + i]
    take_certainties(positions, at, lead, out, 0)
    return out


@inline
def _ask(
    walk: _Walk,
    frame: Record,
    node: int,
    lead: int,
    cards: Vec,
    move: int,
    edge: int,
    is_kept: bool,
) -> None:
    visit = walk.visits[frame.end]
    visit.node, visit.lead, visit.move, visit.edge = node, lead, move, edge
    visit.scale, visit.slot, visit.key = 1, 0, node << 8 | lead & 0xFF
    if is_kept:
        visit.scale = largest(cards)
        cards /= visit.scale
        visit.slot = stir_lanes(visit.key, cards) & len(walk.memo) - 1
        prefetch(walk.memo, visit.slot, 2)
    vectors(walk.ranges)[frame.end] = cards
    frame.end += 1


@inline
def _ask_corners(
    walk: _Walk, frame: Record, node: int, lead: int, cards: Vec, move: int, edge: int, steps: float
) -> None:
    """Asks for the ranges of whole steps that add up to `cards`: round down, then up one by one."""
    top = largest(cards)
    corner = whole_part(cards / top * steps)
    rest, above = cards / top * steps - corner, 1.0
    while above > 0:
        below = largest(rest)
        _ask(walk, frame, node, lead, corner, move, edge, True)
        walk.visits[frame.end - 1].scale *= (above - below) * top / steps
        lanes = equal(rest, splat(below))
        corner, rest, above = corner + only(1, lanes), only(rest, ~lanes), below


@inline
def _report(positions: Positions, walk: _Walk, depth: int, visit: Record, worth: Vec) -> None:
    """Adds the result of a visit to the move that asked for it."""
    edge = positions.edges[visit.edge]
    moved = positions.at[edge.target].seat != walk.responder
    before = _worth_before(edge, worth * visit.scale, moved)
    vectors(walk.worths)[depth * MAX_MOVES + visit.move] += before


@inline
def _close(graph: Graph, walk: _Walk, depth: int) -> Vec:
    """The best move of each of the responder's hands, or the sum of the other seat's moves."""
    positions, worths = graph.positions, vectors(walk.worths)
    at = positions.at[graph.nodes[walk.visits[walk.frames[depth].visit].node].position]
    total = splat(0)
    if at.seat != walk.responder:
        for i in range(at.moves):
            total += worths[depth * MAX_MOVES + i] * positions.moves[at.first_move + i].chance
        return total
    by_card = scratch(8)
    matrices(by_card)[0] = in_rows(_UNPLAYABLE)
    for i in range(at.moves):
        move = positions.moves[at.first_move + i]
        worth = only(worths[depth * MAX_MOVES + i] * move.chance, move.kept)
        by_card[move.card] = vmax(by_card[move.card], worth + only(_UNPLAYABLE, ~move.kept))
    best = matrices(by_card)[0]
    best = vmax(best, transposed(best))
    return sum_rows(entries(best, greater(best, _UNPLAYABLE)))


@inline
def _range_after(edge: Record, cards: Vec, responder_moved: bool) -> Vec:
    if responder_moved:
        return carry(cards, edge.rival_loses, edge.rival_holds)
    return carry(cards, edge.mover_loses, edge.mover_holds)


@inline
def _worth_before(edge: Record, worth: Vec, responder_moved: bool) -> Vec:
    worth *= edge.chance
    if responder_moved:
        return carry_back(worth, edge.mover_loses, edge.mover_holds)
    return carry_back(worth, edge.rival_loses, edge.rival_holds)


@inline
def _against(cards: Vec, worth: Matrix, responder_moves: bool) -> Vec:
    """The responder's side of a move's worth, summed over a range of the other seat."""
    if responder_moves:
        return sum_rows(worth * in_lanes(cards))
    return splat(0) - sum_lanes(worth * cards)
