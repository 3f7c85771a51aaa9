"""A strategy as the bytes that a table stores. docs/formats.md gives the outline."""

from typing import NamedTuple

import numpy as np

from loveletter.engines.exact.core.graph import MAX_HANDS, Graph, list_options, make_graph
from loveletter.engines.exact.core.leads import FORGOTTEN
from loveletter.engines.exact.core.moves import MAX_EDGES, MAX_MOVES
from loveletter.engines.exact.core.packing import Array, Record, signed
from loveletter.engines.exact.core.positions import Positions, lead_after
from loveletter.engines.exact.core.range_coder import (
    ODDS,
    Coder,
    code_bit,
    code_number,
    has_overrun,
    is_spent,
    reader,
    remembering,
    writer,
    written,
)
from loveletter.engines.exact.core.strategy import (
    MAX_FINENESS,
    Strategy,
    excerpt,
    read_weights,
    room_for,
    write_weights,
)
from loveletter.kernels.decorators import helper, hot_kernel, inline, kernel
from loveletter.kernels.simd import stir

# --- A strategy in the form that a table stores: like nodes merged, and the rest in a fixed order.
# A position's first node is its usual one, which has most parents. The others follow in the order
# in which edges first reach them.


def merged(strategy: Strategy) -> Strategy:
    """Nodes that play alike from there on become one."""
    stands_for = _representatives(strategy)
    return excerpt(strategy, _order(strategy.graph, stands_for), stands_for)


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


@kernel
def _order(graph: Graph, stands_for: Array) -> Array:
    """Each position's nodes are listed in the room that they take in the graph."""
    listed, is_listed = np.full(len(graph.nodes), -1), np.zeros(len(graph.nodes), np.bool_)
    next_free = _list_usual_nodes(graph, stands_for, listed, is_listed)
    for index in listed:
        node = graph.nodes[index]
        for edge in range(graph.positions.at[node.position].edges if index >= 0 else 0):
            child = stands_for[graph.children[node.first_child + edge]]
            if not is_listed[child]:
                position = graph.nodes[child].position
                listed[next_free[position]], is_listed[child] = child, True
                next_free[position] += 1
    in_order: Array = listed[listed >= 0]
    return in_order


@helper
def _list_usual_nodes(graph: Graph, stands_for: Array, listed: Array, is_listed: Array) -> Array:
    """Gives the place in `listed` after each position's usual node."""
    parents = np.zeros(len(graph.nodes), np.int64)
    next_free = np.zeros(len(graph.positions.at), np.int64)
    for index, node in enumerate(graph.nodes):
        if next_free[node.position] == 0:
            next_free[node.position] = index + 1
        if stands_for[index] != index:
            continue
        first = next_free[node.position] - 1
        if listed[first] < 0 or parents[index] > parents[listed[first]]:
            listed[first] = index
        for edge in range(graph.positions.at[node.position].edges):
            parents[stands_for[graph.children[node.first_child + edge]]] += 1
    for index in listed:
        is_listed[max(index, 0)] = True
    return next_free


# --- The bits of a merged graph: the node to which each edge leads, and then each node's lead.
# Positions are not stored, since they follow from the root. An edge is stored as the rank of its
# node among those of its position.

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


# --- The bits of a merged strategy's policy.
# For each hand that has a choice: which options it plays, and if several, the power of two to which
# their weights add up, and the weights. The best guide is the same hand in the nodes before.


class _Model(NamedTuple):
    options: Array
    weights: Array  # of the current hand
    habits: Array  # by hand and option, whether the position's last nodes played it
    shares: Array  # and a running mean of its share
    played_first: Array  # ODDS, like the rest
    played: Array
    finer: Array
    weight: Array


def write_policy(coder: Coder, strategy: Strategy) -> None:
    _code_policy(coder, strategy, _model())


def read_policy(coder: Coder, graph: Graph) -> Strategy:
    """Any bits at all give every hand a policy."""
    graph, choices, first_choice = strategy = room_for(graph)
    _code_policy(coder, strategy, _model())
    return Strategy(graph, choices[: first_choice[-1]].copy(), first_choice)


def _model() -> _Model:
    finenesses = MAX_FINENESS + 1
    return _Model(
        np.zeros((MAX_HANDS, 1 + MAX_MOVES), np.int64),
        np.zeros(MAX_MOVES, np.int64),
        np.zeros((MAX_HANDS, MAX_MOVES), np.int64),
        np.zeros((MAX_HANDS, MAX_MOVES), np.int64),
        played_first=np.zeros((8, 8, 9, 3, 4, 4), ODDS),
        played=np.zeros((16, 3, 3, 4, 4, 3), ODDS),
        finer=np.zeros((finenesses, finenesses, 3, finenesses), ODDS),
        weight=np.zeros((2, 9, 9, 16), ODDS),
    )


@hot_kernel
def _code_policy(coder: Coder, strategy: Strategy, model: _Model) -> None:
    graph, hands, listed, end = strategy.graph, 0, -1, 0
    for index, node in enumerate(graph.nodes):
        if node.position != listed:
            listed = node.position
            hands = list_options(graph.positions, listed, model.options)
            for hand in range(hands):
                for option in range(model.options[hand, 0]):
                    model.habits[hand, option], model.shares[hand, option] = 1, 0
        finest = fineness = 0
        for hand in range(hands):
            count = model.options[hand, 0]
            if count == 1:
                continue
            if coder.writing:
                read_weights(strategy.choices, end, model.weights, count)
            played = _code_played(coder, graph, node, model, hand, min(finest, 3))
            if played > 1:
                fineness = _code_fineness(coder, model, count, played, finest, fineness)
                finest = max(finest, fineness)
            _code_weights(coder, model, hand, played, fineness if played > 1 else 0)
            end = write_weights(model.weights, count, strategy.choices, end)
        strategy.first_choice[index + 1] = end
        if has_overrun(coder):
            return


@inline
def _code_played(
    coder: Coder, graph: Graph, node: Record, model: _Model, hand: int, finest: int
) -> int:
    """Leaves a weight above zero on each option played, and gives their number."""
    at, count, habits = graph.positions.at[node.position], model.options[hand, 0], model.habits
    played = expected = 0  # `expected` counts the later options that the node before played
    for option in range(count):
        expected += habits[hand, option] & 1
    for option in range(count):
        habit, left = habits[hand, option], min(count - 1 - option, 3)
        expected -= habit & 1
        move = graph.positions.moves[at.first_move + model.options[hand, 1 + option] // 8]
        if habit == 1:
            kept = model.options[hand, 1 + option] & 7
            odds = model.played_first[move.card, kept, move.guess + 1, min(played, 2), left, finest]
        else:
            future = _future(graph, node, move)
            odds = model.played[habit, min(played, 2), min(expected, 2), left, finest, future]
        plays = left + played == 0 or code_bit(coder, odds, model.weights[option] > 0)
        model.weights[option] = max(model.weights[option], 1) * plays
        habits[hand, option], played = remembering(habit, plays), played + plays
    return played


@inline
def _future(graph: Graph, node: Record, move: Record) -> int:
    """A move that is played tends to lead to a node other than its position's usual one."""
    if move.final or move.edges == 0:
        return 2
    edge = move.first_edge - graph.positions.at[node.position].first_edge
    child = signed(graph.children[node.first_child + edge])
    return int(graph.nodes[child].position == graph.nodes[child - 1].position)


@inline
def _code_fineness(
    coder: Coder, model: _Model, count: int, played: int, finest: int, last: int
) -> int:
    total, fineness = 0, 1
    for option in range(count):
        total += model.weights[option]
    while 1 << fineness < played:
        fineness += 1
    odds = model.finer[finest, last, min(played - 2, 2)]
    while fineness < MAX_FINENESS and code_bit(coder, odds[fineness], total > 1 << fineness):
        fineness += 1
    return fineness


@inline
def _code_weights(coder: Coder, model: _Model, hand: int, played: int, fineness: int) -> None:
    """The last weight is what the others leave."""
    count, weights, shares = model.options[hand, 0], model.weights, model.shares
    left, shares_left = 1 << fineness, 0
    for option in range(count):
        shares_left += shares[hand, option] * (weights[option] > 0)
    for option in range(count):
        if weights[option]:
            played -= 1
            if played:
                usual = 1 + 8 * shares[hand, option] // (shares_left + 1) if shares_left else 0
                odds = model.weight[min(played - 1, 1), usual, min(left - played - 1, 8)]
                weights[option] = code_number(coder, odds, weights[option], 1, left - played)
            else:
                weights[option] = left
            left, shares_left = left - weights[option], shares_left - shares[hand, option]
        share = weights[option] << MAX_FINENESS - fineness
        shares[hand, option] = (shares[hand, option] >> 1) + share


# --- The whole code.

MAX_NODES = 20_000_000


class Encoded(NamedTuple):
    nodes: int
    code: Array  # uint8


class MalformedError(Exception):
    """The bytes are not a strategy for the set-up."""


def encode(strategy: Strategy) -> Encoded:
    strategy = merged(strategy)
    graph = strategy.graph
    coder = writer(room=8 * (len(graph.nodes) + len(graph.children) + len(strategy.choices)))
    write_graph(coder, graph)
    write_policy(coder, strategy)
    return Encoded(len(graph.nodes), written(coder))


def decode(positions: Positions, root: int, encoded: Encoded) -> Strategy:
    """Whatever it returns is safe for the kernels: every edge and every hand is sound."""
    if encoded.code.ndim != 1 or not 0 < encoded.nodes <= MAX_NODES:
        raise MalformedError(f"it must have from 1 to {MAX_NODES:,} nodes")
    coder = reader(encoded.code)
    graph = read_graph(coder, positions, root, encoded.nodes)
    if graph is None:
        raise MalformedError("its edges do not fit its nodes")
    strategy = read_policy(coder, graph)
    if not is_spent(coder):
        raise MalformedError("its policy does not fit its nodes")
    return strategy
