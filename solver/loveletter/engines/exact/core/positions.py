"""Positions: all that some set-ups can reach, or only those that a real round meets."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from loveletter.engines.exact.core import packing
from loveletter.engines.exact.core.leads import FORGOTTEN, MAX_LEAD
from loveletter.engines.exact.core.moves import (
    EDGE,
    MAX_EDGES,
    MAX_MOVES,
    MOVE,
    POSITION,
    Layer,
    describe,
    expand,
    list_moves,
)
from loveletter.engines.exact.core.packing import NO_CARD, Array, Deck, Record, has, signed
from loveletter.engines.exact.core.rules import Rules
from loveletter.kernels import unsigned
from loveletter.kernels.decorators import helper, inline, kernel
from loveletter.kernels.simd import Matrix, matrices

# --- Every position that some set-ups can reach, in an order in which play only moves forward.


class Positions(NamedTuple):
    rules: Rules
    keys: Array  # falling
    at: Array  # POSITION
    moves: Array  # MOVE
    edges: Array  # EDGE


def list_positions(rules: Rules, decks: Iterable[Deck], *, complete: bool = False) -> Positions:
    """`complete` keeps playing a fatal card, and each guess that cannot hit, as moves."""
    return positions_from(rules, [packing.first_key(deck) for deck in decks], complete=complete)


def positions_from(rules: Rules, roots: list[int], *, complete: bool = False) -> Positions:
    waiting = np.array(roots)
    layers: list[tuple[Array, ...]] = []
    moves_before = edges_before = 0
    for total in range(sum(packing.unpack(max(roots))[0]), 1, -1):
        now = waiting >= packing.lowest_key(total)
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
    (index,) = np.flatnonzero(positions.keys == packing.first_key(deck))
    return int(index)


@unsigned.inline
def deals(positions: Positions, deck: int) -> Matrix:
    return matrices(positions.rules.deals)[deck]


@unsigned.inline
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


# --- Following the turns of a real round, with each position listed only as it is met.

NOT_FOUND = -1


class Step(NamedTuple):
    """One turn. Kernels take a history as an int8 array with these columns."""

    card: int
    target: int
    guess: int
    kept: int  # the mover's other card, or NO_CARD if the viewer does not know it
    rival: int  # the rival's card before the move, likewise


CARD, TARGET, GUESS, KEPT, RIVAL_CARD = range(5)


class Sketch(NamedTuple):
    """A root, and a position for each edge so far. None has moves until it is opened."""

    positions: Positions
    used: Array  # moves and edges


@helper
def sketch_from(rules: Rules, key: int) -> Sketch:
    sketch = Sketch(_room(rules, 4 * MAX_EDGES), np.zeros(2, np.int64))
    sketch.positions.keys[0] = key
    describe(rules, key, sketch.positions.at[0])
    return sketch


@helper
def opened(sketch: Sketch, position: int) -> Sketch:
    """The sketch with this position's moves. It may have moved, so records of the old are void."""
    positions, used = sketch
    if used[0] + MAX_MOVES > len(positions.moves) or used[1] + MAX_EDGES > len(positions.edges):
        old, positions = positions, _room(positions.rules, 4 * len(positions.edges))
        for i in range(len(old.at)):
            positions.keys[i], positions.at[i] = old.keys[i], old.at[i]
        for i in range(len(old.edges)):
            positions.moves[i], positions.edges[i] = old.moves[i], old.edges[i]
    rules, keys, at, moves, edges = positions
    first_edge, complete = used[1], bool(np.False_)  # A literal would be compiled apart.
    list_moves(rules, keys[position], complete, at[position], Layer(moves, edges, keys[1:], used))
    for edge in range(first_edge, used[1]):
        edges[edge].target = edge + 1
        describe(rules, keys[edge + 1], at[edge + 1])
    return Sketch(positions, used)


@helper
def _room(rules: Rules, edges: int) -> Positions:
    keys, at = np.zeros(edges + 1, np.int64), np.zeros(edges + 1, POSITION)
    return Positions(rules, keys, at, np.zeros(edges, MOVE), np.zeros(edges, EDGE))


@inline
def find_move(positions: Positions, at: Record, card: int, target: int, guess: int) -> int:
    """The move's place among those of `at`."""
    found = NOT_FOUND
    for i in range(signed(at.moves)):
        move = positions.moves[at.first_move + i]
        if move.card == card and move.target == target:
            if move.guess == guess:
                return i
            if move.guess == NO_CARD:
                found = i
    return found


@inline
def find_edge(positions: Positions, move: Record, step: Array) -> int:
    """A move branches only on cards that both players see, so at most one edge fits."""
    for index in range(signed(move.first_edge), signed(move.first_edge + move.edges)):
        edge = positions.edges[index]
        if _fits(step[KEPT], edge.mover_loses, edge.mover_holds) and _fits(
            step[RIVAL_CARD], edge.rival_loses, edge.rival_holds
        ):
            return index
    return NOT_FOUND


@inline
def _fits(card: int, loses: int, holds: int) -> bool:
    return card == NO_CARD or (has(holds, card) if loses == NO_CARD else card == loses)


@kernel
def locate(rules: Rules, key: int, steps: Array) -> tuple[int, int]:
    """The key and the lead after `steps`."""
    sketch, position, lead = sketch_from(rules, key), signed(0), signed(0)
    for step in steps:
        sketch = opened(sketch, position)
        positions = sketch.positions
        at = positions.at[position]
        i = find_move(positions, at, step[CARD], step[TARGET], step[GUESS])
        if i == NOT_FOUND:
            return NOT_FOUND, 0
        index = find_edge(positions, positions.moves[at.first_move + i], step)
        if index == NOT_FOUND:
            return NOT_FOUND, 0
        position = signed(positions.edges[index].target)
        lead = lead_after(positions, positions.edges[index], lead)
    return sketch.positions.keys[position], lead
