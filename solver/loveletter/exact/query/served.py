"""A strategy as it is served: with the worth of its nodes, and small enough to keep hundreds.

It has no `Positions`, since a query lists the few that it meets. Nor has it the edges that lead to
their position's first node, which are most. A node is found by its position's key, and its rank
among the nodes of that position.
"""

from typing import NamedTuple

import numpy as np

from loveletter.exact.game.cards import SHOWDOWN, Array, Record, signed
from loveletter.exact.game.moves import MAX_MOVES
from loveletter.exact.game.positions import Positions, positions_from
from loveletter.exact.game.rules import Rules
from loveletter.exact.graph.excerpts import spans
from loveletter.exact.graph.mixing import list_options, room_for_options
from loveletter.exact.graph.nodes import Graph, make_graph
from loveletter.exact.graph.strategy import Strategy, unpack
from loveletter.exact.query.outlook import MEASURES, TOKENS, Outlook, fill_cell
from loveletter.kernels.decorators import helper, inline, kernel
from loveletter.kernels.simd import Floats, each, size, zero_matrices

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
