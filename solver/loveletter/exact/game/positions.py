"""Every position that some set-ups can reach, in an order in which play only moves forward."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from loveletter.exact.game import keys
from loveletter.exact.game.cards import Array, Deck, Record
from loveletter.exact.game.leads import FORGOTTEN, MAX_LEAD
from loveletter.exact.game.moves import EDGE, MAX_EDGES, MAX_MOVES, MOVE, POSITION, Layer, expand
from loveletter.exact.game.rules import Rules
from loveletter.kernels.simd import Matrix, matrices
from loveletter.kernels.unsigned import inline


class Positions(NamedTuple):
    rules: Rules
    keys: Array  # falling
    at: Array  # POSITION
    moves: Array  # MOVE
    edges: Array  # EDGE


def list_positions(rules: Rules, decks: Iterable[Deck], *, complete: bool = False) -> Positions:
    """`complete` keeps playing a fatal card, and each guess that cannot hit, as moves."""
    return positions_from(rules, [keys.first_key(deck) for deck in decks], complete=complete)


def positions_from(rules: Rules, roots: list[int], *, complete: bool = False) -> Positions:
    waiting = np.array(roots)
    layers: list[tuple[Array, ...]] = []
    moves_before = edges_before = 0
    for total in range(sum(keys.unpack(max(roots))[0]), 1, -1):
        now = waiting >= keys.lowest_key(total)
        layer_keys = _distinct(waiting[now])[::-1].copy()
        at, moves, edges, targets = _layer(rules, layer_keys, complete)
        at["first_move"] += moves_before
        at["first_edge"] += edges_before
        moves["first_edge"] += edges_before
        moves_before, edges_before = moves_before + len(moves), edges_before + len(edges)
        waiting = np.concatenate([waiting[~now], targets])
        layers.append((layer_keys, at, moves, edges, targets))

    all_keys, at, moves, edges, targets = map(_join, zip(*layers, strict=True))
    edges["target"] = np.searchsorted(-all_keys, -targets)
    return Positions(rules, all_keys, at, moves, edges)


def first_position(positions: Positions, deck: Deck) -> int:
    (index,) = np.flatnonzero(positions.keys == keys.first_key(deck))
    return int(index)


@inline
def deals(positions: Positions, deck: int) -> Matrix:
    return matrices(positions.rules.deals)[deck]


@inline
def lead_after(positions: Positions, edge: Record, lead: int) -> int:
    """The next mover's lead."""
    if lead == FORGOTTEN:
        return FORGOTTEN
    deck = positions.at[edge.target].deck
    reduced: int = positions.rules.leads[deck, MAX_LEAD - lead - edge.gain]
    return reduced


def _layer(rules: Rules, layer_keys: Array, complete: bool) -> tuple[Array, Array, Array, Array]:
    count = len(layer_keys)
    at = np.zeros(count, POSITION)
    # The room that goes unused is never touched, so it costs no memory.
    moves, edges = np.zeros(count * MAX_MOVES, MOVE), np.zeros(count * MAX_EDGES, EDGE)
    out = Layer(moves, edges, np.zeros(len(edges), np.int64), np.zeros(2, np.int64))
    expand(rules, layer_keys, complete, at, out)
    return at, moves[: out.used[0]], edges[: out.used[1]], out.targets[: out.used[1]]


def _distinct(values: Array) -> Array:
    """Like `np.unique`, which hashes and is many times slower on these keys."""
    values = np.sort(values)
    return values[np.diff(values, prepend=0) > 0]


def _join(parts: tuple[Array, ...]) -> Array:
    """Joins arrays as bytes, since NumPy copies records a field at a time."""
    return np.concatenate([part.view(np.uint8) for part in parts]).view(parts[0].dtype)
