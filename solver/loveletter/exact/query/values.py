"""The worth of every node of a strategy, kept small enough to serve all set-ups at once.

The last turns are not kept. They are valued afresh for each query, with the true lead, so that
ties count as they really fall even where a node has forgotten the lead.
"""

from typing import NamedTuple

import numpy as np

from loveletter.exact.game.cards import SHOWDOWN, Array, Record, has, signed
from loveletter.exact.game.leads import FORGOTTEN
from loveletter.exact.game.moves import MAX_MOVES
from loveletter.exact.game.positions import lead_after
from loveletter.exact.graph import worth
from loveletter.exact.graph.certainty import take_certainties
from loveletter.exact.graph.mixing import list_options, room_for_options
from loveletter.exact.graph.nodes import NODE, Graph
from loveletter.exact.graph.sharing import with_shared_children
from loveletter.exact.graph.strategy import Strategy, unpack
from loveletter.kernels.decorators import helper, inline, kernel
from loveletter.kernels.simd import (
    Floats,
    Vec,
    each,
    greater,
    in_lanes,
    matrices,
    sum_rows,
    vectors,
    zero_matrices,
)

_AFRESH = SHOWDOWN + 3
"""Nodes with this many unseen cards or fewer are not kept."""
_LARGEST = np.iinfo(np.int16).max

RANGES = 4
THEIRS, THEIRS_STRICT, MINE, MINE_STRICT = range(RANGES)
"""Each player's range from all that is public: allowing for slips, and if they never slip."""


class Values(NamedTuple):
    strategy: Strategy
    returns: Array  # int16: for each kept node, the expected return of each of its `hands`
    first_return: Array
    prior: Floats  # the ranges at the root


def evaluate(strategy: Strategy, prior: Floats | None = None) -> Values:
    """Without a `prior`, the root is a fair deal."""
    graph = with_shared_children(strategy.graph)
    strategy, at = strategy._replace(graph=graph), graph.positions.at
    position = graph.nodes["position"]
    kept = position[at["total"][position] > _AFRESH]
    first_return = np.zeros(len(kept) + 1, np.uint32)
    np.cumsum(np.bitwise_count(at["hands"][kept].view(np.uint64)), out=first_return[1:])
    prior = np.ones((RANGES, 8), np.float32) if prior is None else prior
    values = Values(strategy, np.zeros(first_return[-1], np.int16), first_return, prior)
    _evaluate(values, zero_matrices(len(graph.nodes)), np.zeros((MAX_MOVES, 8), np.float32))
    return values


def memory_of(values: Values) -> int:
    """In bytes, without the positions, which set-ups share."""
    (graph, *choices), *returns = values
    return sum(array.nbytes for array in (graph.nodes, graph.children, *choices, *returns))


@kernel
def _evaluate(values: Values, cells: Floats, policy: Floats) -> None:
    strategy, graph = values.strategy, values.strategy.graph
    options, flat = room_for_options(), policy.reshape(-1)
    hands, listed = 0, -1
    for index in range(len(graph.nodes) - 1, -1, -1):
        node = graph.nodes[index]
        at = graph.positions.at[node.position]
        if node.position != listed:
            hands, listed = list_options(graph.positions, node.position, options), node.position
        flat[:] = 0
        unpack(options, hands, strategy.choices, signed(strategy.first_choice[index]), flat)
        matrices(cells)[index] = worth.of_node(graph, node, vectors(policy), 0, cells)
        if at.total > _AFRESH:
            for i, pair in enumerate(each(at.hands)):
                ways = max(graph.positions.deals[at.deck, pair >> 3, pair & 7], 1)
                expected = cells[index, pair >> 3, pair & 7] / ways
                values.returns[values.first_return[index] + i] = np.rint(expected * _LARGEST)


@helper
def policy_at(strategy: Strategy, index: int, lead: int, options: Array, policy: Floats) -> None:
    """Fills `policy` with how the table plays at a node, given the true lead."""
    positions, node = strategy.graph.positions, strategy.graph.nodes[index]
    at, hands = positions.at[node.position], list_options(positions, node.position, options)
    policy[:] = 0
    start = signed(strategy.first_choice[index])
    unpack(options, hands, strategy.choices, start, policy.reshape(-1))
    if node.lead == FORGOTTEN and at.total <= SHOWDOWN + 2:
        take_certainties(positions, at, lead, vectors(policy), 0)


@helper
def move_worths(values: Values, index: int, lead: int, hand: int, rival: Vec, out: Floats) -> None:
    """Fills the rows of the moves of the cards in `hand` with their worth against a range."""
    graph, origins, policies = _unfold(values.strategy, index, lead, hand)
    cells = np.zeros((len(origins), 8, 8), np.float32)
    for here in np.argsort(graph.nodes["position"])[:0:-1]:
        _fill_cell(values, graph, here, origins[here], policies[here], cells)
    _against(graph, hand, rival, cells, out)


@helper
def _unfold(
    strategy: Strategy, index: int, lead: int, hand: int
) -> tuple[Graph, list[int], list[Floats]]:
    """The graph below a node, with true leads, as far as the nodes whose worth is kept."""
    source, positions, options = strategy.graph, strategy.graph.positions, room_for_options()
    origins, leads, first_child = [signed(index)], [signed(lead)], [0]
    policies, children = [np.zeros((0, 8), np.float32)], [np.uint32(0)]
    numbers = {-1: 0}
    for here, origin in enumerate(origins):
        node = source.nodes[origin]
        at = positions.at[node.position]
        if here and at.total > _AFRESH:
            continue
        if here:
            policies[here] = np.empty((MAX_MOVES, 8), np.float32)
            policy_at(strategy, origin, leads[here], options, policies[here])
        first_child[here] = len(children)
        for i in range(at.moves):
            move = positions.moves[at.first_move + i]
            played = greater(vectors(policies[here])[i], 0) != 0 if here else has(hand, move.card)
            for edge in range(move.first_edge, move.first_edge + move.edges):
                number = 0
                if played and not move.final:
                    child = signed(source.children[node.first_child + edge - at.first_edge])
                    its_lead = signed(lead_after(positions, positions.edges[edge], leads[here]))
                    number = numbers.setdefault(child << 8 | its_lead & 0xFF, len(origins))
                    if number == len(origins):
                        origins.append(child)
                        leads.append(its_lead)
                        first_child.append(0)
                        policies.append(policies[0])
                children.append(np.uint32(number))
    nodes: Record = np.zeros(len(origins), NODE)
    for here, node in enumerate(nodes):
        node.position = source.nodes[origins[here]].position
        node.lead, node.first_child = leads[here], first_child[here]
    return Graph(positions, nodes, np.array(children), 0), origins, policies


@inline
def _fill_cell(
    values: Values, graph: Graph, here: int, origin: int, policy: Floats, cells: Floats
) -> None:
    at = graph.positions.at[graph.nodes[here].position]
    if at.total <= _AFRESH:
        matrices(cells)[here] = worth.of_node(graph, graph.nodes[here], vectors(policy), 0, cells)
        return
    for i, pair in enumerate(each(at.hands)):
        expected = values.returns[values.first_return[origin] + i] / _LARGEST
        ways = graph.positions.deals[at.deck, pair >> 3, pair & 7]
        cells[here, pair >> 3, pair & 7] = expected * ways


@inline
def _against(graph: Graph, hand: int, rival: Vec, cells: Floats, out: Floats) -> None:
    node = graph.nodes[0]
    at = graph.positions.at[node.position]
    for i in range(at.moves):
        move = graph.positions.moves[at.first_move + i]
        if has(hand, move.card):
            child = node.first_child + move.first_edge - at.first_edge
            of_move = worth.of_move(graph, move, node.lead, child, cells)
            vectors(out)[i] = sum_rows(of_move * in_lanes(rival))
