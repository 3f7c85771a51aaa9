"""A strategy as it is served: with the worth of its nodes, and small enough to keep hundreds.

It has no `Positions`, since a query lists the few that it meets. Nor has it the edges that lead to
their position's first node, which are most. A node is found by its position's key, and its rank
among the nodes of that position.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from loveletter.engines.exact.core import flow
from loveletter.engines.exact.core.flow import across
from loveletter.engines.exact.core.graph import Graph, list_options, make_graph, room_for_options
from loveletter.engines.exact.core.moves import MAX_MOVES, RIVAL_REDRAWS
from loveletter.engines.exact.core.packing import (
    LANE_EQUAL,
    SHOWDOWN,
    Array,
    Record,
    in_any_row,
    signed,
)
from loveletter.engines.exact.core.positions import Positions, deals, positions_from
from loveletter.engines.exact.core.rules import Rules
from loveletter.engines.exact.core.strategy import Strategy, spans, unpack
from loveletter.kernels.decorators import helper, inline, kernel
from loveletter.kernels.simd import (
    Floats,
    Matrix,
    each,
    entries,
    greater,
    in_rows,
    matrices,
    size,
    vectors,
    zero_matrices,
)

# --- What can be expected of a round, and the worth of a move by each of those measures.
# A measure other than `TOKENS` is a chance. It flows up the graph as a return does, counted for
# seat 0 and against seat 1.

MEASURES = 4
TOKENS, DEAD_TIE, STARTERS_SECOND, OTHERS_SECOND = range(MEASURES)


class Outlook(NamedTuple):
    """For one player. What was not measured is zero."""

    tokens: float
    """Those that they can expect, less the rival's."""
    dead_tie: float = 0.0
    """The chance of a showdown that nothing settles."""
    second_token: float = 0.0
    """The chance of winning with a second token."""
    rivals_second_token: float = 0.0

    @property
    def won(self) -> float:
        """The chance of winning alone. A dead tie that was not measured counts as half."""
        margin = self.tokens - self.second_token + self.rivals_second_token
        return min(1.0, max(0.0, (1 - self.dead_tie + margin) / 2))

    @property
    def rivals(self) -> "Outlook":
        return Outlook(-self.tokens, self.dead_tie, self.rivals_second_token, self.second_token)

    @staticmethod
    def mean(outlooks: Sequence["Outlook"], weights: Sequence[float]) -> "Outlook":
        return Outlook(*np.average(outlooks, 0, weights).tolist())

    @staticmethod
    def of(seat: int, by_measure: list[float]) -> "Outlook":
        """From what each measure is worth to `seat`."""
        tokens, dead_tie, starters, others = by_measure
        seconds = (abs(others), abs(starters)) if seat else (abs(starters), abs(others))
        return Outlook(tokens, abs(dead_tie), *seconds)


@helper
def fill_worths(
    graph: Graph, node: Record, measure: int, played: Floats, cells: Floats, out: Floats
) -> None:
    """A matrix in `out` for each move that has anything in its row of `played`."""
    positions, child = graph.positions, node.first_child
    at = positions.at[node.position]
    for i in range(at.moves):
        move = positions.moves[at.first_move + i]
        if greater(vectors(played)[i], 0):
            if measure == TOKENS:
                matrices(out)[i] = flow.of_move(graph, move, node.lead, child, cells)
            else:
                matrices(out)[i] = _now(positions, at, move, node.lead, measure) * (1 - 2 * at.seat)
                if not move.final:
                    matrices(out)[i] += flow.pull(graph, move, child, cells)
        child += move.edges


@helper
def fill_cell(
    graph: Graph, index: int, measure: int, policy: Floats, cells: Floats, room: Floats
) -> None:
    """From its children's cells. `room` has a matrix for each move."""
    node = graph.nodes[index]
    fill_worths(graph, node, measure, policy, cells, room)
    at = graph.positions.at[node.position]
    matrices(cells)[index] = flow.of_moves(graph.positions, at, vectors(room), vectors(policy), 0)


@inline
def _now(positions: Positions, at: Record, move: Record, lead: int, measure: int) -> Matrix:
    """The deals in which the move itself ends the round in the way that is measured."""
    if measure != DEAD_TIE:
        is_counted = move.is_paid and at.seat == measure - STARTERS_SECOND
        return flow.second_tokens(positions, move) if is_counted else in_rows(0)
    ties = move.ties if lead + move.gain == 0 else 0
    dead = entries(deals(positions, move.deck), LANE_EQUAL & in_any_row(ties))
    for j in range(move.edges if move.final and move.route >= RIVAL_REDRAWS else 0):
        edge = positions.edges[move.first_edge + j]
        if lead + edge.gain == 0:
            end = positions.at[edge.target]
            level = entries(deals(positions, end.deck), end.hands & LANE_EQUAL)
            dead += entries(across(edge, level), edge.taken_by)
    return dead


# --- Serving.

AFRESH = SHOWDOWN + 3
"""The worth of nodes with this many unseen cards or fewer is not kept."""
RANGES = 4
THEIRS, THEIRS_STRICT, MINE, MINE_STRICT = range(RANGES)
"""Each player's range from all that is public: allowing for slips, and if they never slip."""

_RANK_BITS = 25  # of a link, under the edge's number


class Served(NamedTuple):
    rules: Rules
    prior: Floats  # the ranges at the root
    measures: Array  # those that `returns` has
    # By position that has any node:
    falling_keys: Array  # negated, so that they can be searched
    first_node: Array
    first_return: Array
    # By node:
    leads: Array
    first_choice: Array
    first_link: Array
    # And what those point into:
    choices: Array
    links: Array  # an edge, and the rank above zero of the node to which it leads
    returns: Array  # int16: by measure, for each kept node, that of each pair of its `hands`

    @property
    def size(self) -> int:
        """In bytes, without the rules, which set-ups share."""
        return sum(array.nbytes for array in self[1:] if isinstance(array, np.ndarray))


def serve(
    strategy: Strategy, measures: tuple[int, ...] = (TOKENS,), prior: Floats | None = None
) -> Served:
    """Without a `prior`, the root is a fair deal."""
    graph, positions = strategy.graph, strategy.graph.positions
    position = graph.nodes["position"]
    first_node = np.flatnonzero(np.append(True, position[1:] != position[:-1]))
    at, counts = positions.at[position[first_node]], np.diff(first_node, append=len(position))
    kept = np.bitwise_count(at["hands"].view(np.uint64)) * counts * (at["total"] > AFRESH)
    first_return = np.append(0, np.cumsum(kept))
    ranks = np.arange(len(position)) - np.repeat(first_node, counts)
    first_link, links = np.zeros(len(position) + 1, np.uint32), np.empty_like(graph.children)
    _list_links(graph, ranks, first_link, links)
    served = Served(
        positions.rules,
        np.ones((RANGES, 8), np.float32) if prior is None else prior,
        np.array(measures),
        -positions.keys[position[first_node]],
        first_node.astype(np.uint32),
        first_return.astype(np.uint32),
        graph.nodes["lead"].copy(),
        strategy.first_choice,
        first_link,
        strategy.choices,
        links[: first_link[-1]].copy(),
        np.zeros((len(measures), first_return[-1]), np.int16),
    )
    cells = zero_matrices(len(position))
    for measure, returns in zip(measures, served.returns, strict=True):
        _fill_cells(strategy, measure, cells, returns)
    return served


def outlook_of(strategy: Strategy, measures: tuple[int, ...]) -> Outlook:
    """The starter's, before the deal."""
    graph, by_measure = strategy.graph, [0.0] * MEASURES
    cells, total = zero_matrices(len(graph.nodes)), graph.positions.at["total"].max().item()
    for measure in measures:
        _fill_cells(strategy, measure, cells, np.zeros(0, np.int16))
        by_measure[measure] = -float(cells[0].sum(dtype=float)) / (total * (total - 1))
    return Outlook.of(0, by_measure)


def below(served: Served, key: int, node: int) -> Strategy:
    """The rest of the round from one node, which becomes the root."""
    positions, position = positions_from(served.rules, [key]), np.full(len(served.leads), -1)
    position[node] = 0
    children = _reach(served, positions, node, position)
    order = np.flatnonzero(position >= 0)
    children = np.searchsorted(order, children).astype(np.uint32)
    graph = make_graph(positions, position[order], served.leads[order], children)
    first_choice = served.first_choice[order]
    lengths = served.first_choice[order + 1] - first_choice
    return Strategy(graph, *spans(served.choices, first_choice, lengths))


@helper
def child_of(served: Served, node: int, edge: int, key: int) -> int:
    """Where the node's edge of this number leads. `key` is that edge's target."""
    first = signed(served.first_node[_place_of(served, key)])
    for index in range(served.first_link[node], served.first_link[node + 1]):
        link = signed(served.links[index])
        if link >> _RANK_BITS == edge:
            return first + (link & (1 << _RANK_BITS) - 1)
    return first


@helper
def fill_kept_cell(served: Served, row: int, node: int, key: int, at: Record, cell: Floats) -> None:
    """By the measure in this row of `returns`."""
    place = _place_of(served, key)
    first = served.first_return[place] + (node - served.first_node[place]) * size(at.hands)
    for i, pair in enumerate(each(at.hands)):
        expected = served.returns[row, first + i] / _steps(served.rules)
        cell[pair >> 3, pair & 7] = expected * served.rules.deals[at.deck, pair >> 3, pair & 7]


@inline
def _steps(rules: Rules) -> int:
    """To a token, in `returns`."""
    return 16383 if rules.paying else 32767


@inline
def _place_of(served: Served, key: int) -> int:
    low, high = 0, len(served.falling_keys) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if served.falling_keys[middle] < -key else (low, middle)
    return low


@kernel
def _list_links(graph: Graph, ranks: Array, first_link: Array, links: Array) -> None:
    end = 0
    for index, node in enumerate(graph.nodes):
        for edge in range(graph.positions.at[node.position].edges):
            rank = ranks[graph.children[signed(node.first_child) + signed(edge)]]
            if rank:
                links[end] = signed(edge) << _RANK_BITS | rank
                end += 1
        first_link[index + 1] = end


@kernel
def _fill_cells(strategy: Strategy, measure: int, cells: Floats, returns: Array) -> None:
    """It also fills `returns`, unless that is empty."""
    graph, rules, options = strategy.graph, strategy.graph.positions.rules, room_for_options()
    policy, room = np.zeros((MAX_MOVES, 8), np.float32), np.zeros((MAX_MOVES, 8, 8), np.float32)
    flat, hands, listed, first = policy.reshape(-1), 0, -1, len(returns)
    for index in range(len(graph.nodes) - 1, -1, -1):
        node = graph.nodes[index]
        at = graph.positions.at[node.position]
        if node.position != listed:
            hands, listed = list_options(graph.positions, node.position, options), node.position
        flat[:] = 0
        unpack(options, hands, strategy.choices, signed(strategy.first_choice[index]), flat)
        fill_cell(graph, index, measure, policy, cells, room)
        if at.total > AFRESH and len(returns):
            first -= size(at.hands)
            for i, pair in enumerate(each(at.hands)):
                ways = max(rules.deals[at.deck, pair >> 3, pair & 7], 1)
                returns[first + i] = np.rint(
                    cells[index, pair >> 3, pair & 7] / ways * _steps(rules)
                )


@kernel
def _reach(served: Served, positions: Positions, root: int, position: Array) -> Array:
    """Gives each node below `root` its position, and lists their children: the root for none."""
    children = [root]
    for node in range(root, len(position)):
        if position[node] >= 0:
            at = positions.at[position[node]]
            for edge in range(signed(at.edges)):
                child, target = root, signed(positions.edges[at.first_edge + edge].target)
                if positions.at[target].total > SHOWDOWN:
                    child = child_of(served, node, edge, positions.keys[target])
                    position[child] = target
                children.append(child)
    return np.array(children)[1:]
