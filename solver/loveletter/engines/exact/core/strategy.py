"""A graph with its policy rounded and packed into bytes: a table in memory.

Each hand that has a choice takes one byte, the number of the option played. `_MIX` is followed
instead by a one-byte weight for each option, and `_FINE_MIX` by two-byte weights, low byte first.
"""

import math
from typing import NamedTuple

import numpy as np

from loveletter.engines.exact.core.graph import Graph, list_options, make_graph, room_for_options
from loveletter.engines.exact.core.moves import MAX_MOVES
from loveletter.engines.exact.core.packing import Array, signed
from loveletter.kernels.decorators import inline, kernel
from loveletter.kernels.simd import Floats, zero_rows

MAX_FINENESS = 15
"""A mix's weights add up to a power of two, at most this one."""

_MIX, _FINE_MIX = 16, 17
_BITS_TO_MIX = 2  # about what the code spends on saying that a hand mixes


class Strategy(NamedTuple):
    graph: Graph
    choices: Array  # uint8
    first_choice: Array  # for each node, and then the end


def round_policy(graph: Graph, policy: Floats, flows: Floats, grain: float) -> Strategy:
    """`flows` is how often each move is made with each hand.

    A hand's rounding costs its flow times its squared error, and a bit of the table costs `grain`.
    """
    _, choices, first_choice = room_for(graph)
    _pack(graph, policy.reshape(-1), flows.reshape(-1), grain, choices, first_choice)
    return Strategy(graph, choices[: first_choice[-1]].copy(), first_choice)


def room_for(graph: Graph) -> Strategy:
    """The room that goes unused is never touched, so it costs no memory."""
    choices = np.zeros(24 * graph.rows, np.uint8)
    return Strategy(graph, choices, np.zeros(len(graph.nodes) + 1, np.uint32))


def policy_of(strategy: Strategy) -> Floats:
    policy = zero_rows(strategy.graph.rows)
    _unpack_all(strategy, policy.reshape(-1))
    return policy


@kernel
def _pack(
    graph: Graph, policy: Array, flows: Array, grain: float, choices: Array, first_choice: Array
) -> None:
    options, weights, shares = (
        room_for_options(),
        np.zeros(MAX_MOVES, np.int64),
        np.zeros(MAX_MOVES),
    )
    hands, listed, end = 0, -1, 0
    for index, node in enumerate(graph.nodes):
        if node.position != listed:
            hands, listed = list_options(graph.positions, node.position, options), node.position
        for hand in range(hands):
            count, flow, total = options[hand, 0], 0.0, 0.0
            if count == 1:
                continue
            for option in range(count):
                place = 8 * signed(node.first_row) + options[hand, 1 + option]
                shares[option] = policy[place]
                flow, total = flow + flows[place], total + policy[place]
            for option in range(count):
                shares[option] /= total
            steps = _cheapest_steps(shares, count, flow / grain, weights)
            _apportion(shares, count, steps, weights)
            end = write_weights(weights, count, choices, end)
        first_choice[index + 1] = end


@inline
def _cheapest_steps(shares: Array, count: int, stakes: float, weights: Array) -> int:
    """The number of steps whose error, in bits, and whose weights together cost least."""
    cheapest, least = 1, math.inf
    for fineness in range(MAX_FINENESS + 1):
        steps = _apportion(shares, count, 1 << fineness, weights)
        error, played = 0.0, 0
        for option in range(count):
            error += stakes * (shares[option] - weights[option] / steps) ** 2
            played += weights[option] > 0
        cost = error + (played - 1) * (1 + math.log2(steps)) + _BITS_TO_MIX * (played > 1)
        if cost < least:
            cheapest, least = steps, cost
        if error < 1:
            break
    return cheapest


@inline
def _apportion(shares: Array, count: int, steps: int, weights: Array) -> int:
    """Largest remainders, so that a share of zero stays zero. Gives the sum in lowest terms."""
    left, bits = steps, 0
    for option in range(count):
        weights[option] = int(shares[option] * steps)
        left -= weights[option]
    for _ in range(left):
        best = 0
        for option in range(count):
            if shares[option] * steps - weights[option] > shares[best] * steps - weights[best]:
                best = option
        weights[best] += 1
    for option in range(count):
        bits |= weights[option]
    factor = bits & -bits  # their sum is a power of two, and so is any common factor
    for option in range(count):
        weights[option] //= factor
    return int(steps // factor)


@inline
def write_weights(weights: Array, count: int, choices: Array, start: int) -> int:
    """Packs one hand's weights, and returns where its bytes end."""
    total = heaviest = 0
    for option in range(count):
        total += weights[option]
        heaviest = option if weights[option] > weights[heaviest] else heaviest
    if total == 1:
        choices[start] = heaviest
        return start + 1
    width = 1 if weights[heaviest] < 256 else 2
    choices[start] = _MIX if width == 1 else _FINE_MIX
    for option in range(count):
        for byte in range(width):
            choices[start + 1 + option * width + byte] = weights[option] >> 8 * byte & 0xFF
    return start + 1 + count * width


@inline
def read_weights(choices: Array, start: int, weights: Array, count: int) -> None:
    width = _weight_width(choices[start])
    for option in range(count):
        weights[option] = (
            _weight(choices, start + 1 + option * width, width)
            if width
            else option == choices[start]
        )


@inline
def unpack(options: Array, hands: int, choices: Array, start: int, policy: Array) -> int:
    """Fills a node's zeroed rows of `policy`, flat. Returns where its bytes end."""
    for hand in range(hands):
        count = options[hand, 0]
        if count == 1:
            policy[options[hand, 1]] = 1
            continue
        choice, start = choices[start], start + 1
        if choice < count:
            policy[options[hand, 1 + choice]] = 1
            continue
        width, total = _weight_width(choice), 0
        for option in range(count):
            total += _weight(choices, start + option * width, width)
        for option in range(count):
            weight = _weight(choices, start + option * width, width)
            policy[options[hand, 1 + option]] = weight / total
        start += count * width
    return start


@inline
def _weight_width(choice: int) -> int:
    """The bytes of each weight that follow a hand's own byte."""
    return 1 if choice == _MIX else 2 if choice == _FINE_MIX else 0


@inline
def _weight(choices: Array, start: int, width: int) -> int:
    return int(choices[start] + (256 * choices[start + 1] if width == 2 else 0))


@kernel
def _unpack_all(strategy: Strategy, policy: Array) -> None:
    options, graph = room_for_options(), strategy.graph
    hands, listed, end = 0, -1, 0
    for node in graph.nodes:
        if node.position != listed:
            hands, listed = list_options(graph.positions, node.position, options), node.position
        end = unpack(options, hands, strategy.choices, end, policy[8 * signed(node.first_row) :])


# --- A strategy made of some of another's nodes.


def excerpt(strategy: Strategy, order: Array, stands_for: Array) -> Strategy:
    """The nodes in `order`. They must include the node that stands for each child."""
    graph, first_choice = strategy.graph, strategy.first_choice
    nodes, numbers = graph.nodes[order], np.zeros(len(graph.nodes), np.uint32)
    numbers[order] = np.arange(len(order))
    edges = graph.positions.at["edges"][nodes["position"]]
    children, _ = spans(graph.children, nodes["first_child"], edges)
    children = numbers[stands_for[children]]
    small = make_graph(graph.positions, nodes["position"], nodes["lead"], children)
    lengths = first_choice[order + 1] - first_choice[order]
    return Strategy(small, *spans(strategy.choices, first_choice[order], lengths))


def spans(items: Array, first: Array, lengths: Array) -> tuple[Array, Array]:
    """Spans of `items` end to end, and where each now starts."""
    starts = np.append(0, np.cumsum(lengths, dtype=np.int64))
    places = np.repeat(first - starts[:-1], lengths) + np.arange(starts[-1])
    return items[places], starts.astype(np.uint32)
