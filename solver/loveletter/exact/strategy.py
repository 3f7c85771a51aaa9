"""A graph with its policy rounded and packed into bytes: what a table holds.

Each hand that has a choice takes one byte, the number of the option played. `_MIX` is followed
instead by a one-byte weight for each option, and `_FINE_MIX` by two-byte weights, low byte first.
"""

import math
from typing import NamedTuple

import numpy as np

from loveletter._compiled import helper, inline, kernel
from loveletter.exact.cards import Array, signed
from loveletter.exact.graph import Graph
from loveletter.exact.mixing import list_options, room_for_options
from loveletter.exact.moves import MAX_MOVES
from loveletter.exact.simd import Floats, zero_rows

_MIX, _FINE_MIX = 16, 17
_MAX_STEPS = 1 << 15
UNREADABLE = -1


class Strategy(NamedTuple):
    graph: Graph
    choices: Array  # uint8
    first_choice: Array  # for each node, and then the end


def round_policy(graph: Graph, policy: Floats, flows: Floats, grain: float) -> Strategy:
    """`flows` is how often each move is made with each hand. Hands rarer than `grain` never mix."""
    choices = np.zeros(24 * graph.rows, np.uint8)
    first_choice = np.zeros(len(graph.nodes) + 1, np.uint32)
    _pack(graph, policy.reshape(-1), flows.reshape(-1), grain, choices, first_choice)
    return Strategy(graph, choices[: first_choice[-1]].copy(), first_choice)


def read_choices(graph: Graph, choices: Array) -> Strategy | None:
    """`None` unless the bytes give every hand of every node a policy."""
    first_choice = np.zeros(len(graph.nodes) + 1, np.uint32)
    readable = _index(graph, choices, first_choice)
    return Strategy(graph, choices, first_choice) if readable else None


def policy_of(strategy: Strategy) -> Floats:
    policy = zero_rows(strategy.graph.rows)
    _unpack_all(strategy, policy.reshape(-1))
    return policy


@kernel
def _pack(
    graph: Graph, policy: Array, flows: Array, grain: float, choices: Array, first_choice: Array
) -> None:
    options, weights = room_for_options(), np.zeros(MAX_MOVES, np.int64)
    hands, listed, end = 0, -1, 0
    for index, node in enumerate(graph.nodes):
        if node.position != listed:
            hands, listed = list_options(graph.positions, node.position, options), node.position
        for hand in range(hands):
            count = options[hand, 0]
            if count > 1:
                places = options[hand, 1 : count + 1] + 8 * signed(node.first_row)
                _apportion(policy[places], _steps(flows[places].sum(), grain), weights[:count])
                end = _write(weights[:count], choices, end)
        first_choice[index + 1] = end


@inline
def _steps(flow: float, grain: float) -> int:
    """Rounding costs in proportion to the flow, and a finer step costs bytes wherever it is."""
    if flow <= grain:
        return 1
    return min(1 << min(math.ceil(math.log2(flow / grain) / 2), 30), _MAX_STEPS)


@helper
def _apportion(shares: Array, steps: int, weights: Array) -> None:
    """Largest remainders, so that a share of zero stays zero."""
    wanted = shares * (steps / shares.sum())
    weights[:] = np.floor(wanted)
    for _ in range(steps - weights.sum()):
        weights[np.argmax(wanted - weights)] += 1
    common = 0
    for weight in weights:
        common = math.gcd(common, weight)
    weights //= common


@helper
def _write(weights: Array, choices: Array, end: int) -> int:
    if weights.sum() == 1:
        choices[end] = np.argmax(weights)
        return end + 1
    width = 1 if weights.max() < 256 else 2
    choices[end] = _MIX if width == 1 else _FINE_MIX
    for option, weight in enumerate(weights):
        for byte in range(width):
            choices[end + 1 + option * width + byte] = weight >> 8 * byte & 0xFF
    return end + 1 + len(weights) * width


@inline
def unpack(options: Array, hands: int, choices: Array, start: int, policy: Array) -> int:
    """Fills a node's zeroed rows of `policy`, flat. Returns where its bytes end, or UNREADABLE."""
    for hand in range(hands):
        count = options[hand, 0]
        if count == 1:
            policy[options[hand, 1]] = 1
            continue
        if start >= len(choices):
            return UNREADABLE
        choice, start = choices[start], start + 1
        if choice < count:
            policy[options[hand, 1 + choice]] = 1
            continue
        width = weight_width(choice)
        if width == 0 or start + count * width > len(choices):
            return UNREADABLE
        total = 0
        for option in range(count):
            total += _weight(choices, start + option * width, width)
        if total == 0:
            return UNREADABLE
        for option in range(count):
            weight = _weight(choices, start + option * width, width)
            policy[options[hand, 1 + option]] = weight / total
        start += count * width
    return start


@inline
def weight_width(choice: int) -> int:
    """The bytes of each weight that follow a hand's own byte."""
    return 1 if choice == _MIX else 2 if choice == _FINE_MIX else 0


@inline
def _weight(choices: Array, start: int, width: int) -> int:
    return int(choices[start] + (256 * choices[start + 1] if width == 2 else 0))


@kernel
def _index(graph: Graph, choices: Array, first_choice: Array) -> bool:
    options, discarded = room_for_options(), np.zeros(8 * MAX_MOVES, np.float32)
    hands, listed, end = 0, -1, 0
    for index, node in enumerate(graph.nodes):
        if node.position != listed:
            hands, listed = list_options(graph.positions, node.position, options), node.position
        end = unpack(options, hands, choices, end, discarded)
        if end == UNREADABLE:
            return False
        first_choice[index + 1] = end
    return end == len(choices)


@kernel
def _unpack_all(strategy: Strategy, policy: Array) -> None:
    options, graph = room_for_options(), strategy.graph
    hands, listed, end = 0, -1, 0
    for node in graph.nodes:
        if node.position != listed:
            hands, listed = list_options(graph.positions, node.position, options), node.position
        end = unpack(options, hands, strategy.choices, end, policy[8 * signed(node.first_row) :])
