"""A strategy as the bytes that a table stores. docs/formats.md gives the outline."""

from typing import NamedTuple

from loveletter.exact.codec.coder import is_spent, reader, writer, written
from loveletter.exact.codec.graph_code import read_graph, write_graph
from loveletter.exact.codec.merging import merged
from loveletter.exact.codec.policy_code import read_policy, write_policy
from loveletter.exact.game.cards import Array
from loveletter.exact.game.positions import Positions
from loveletter.exact.graph.strategy import Strategy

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
