"""Where each group of a network's weights is kept, among the rows of one matrix.

A stored network names its groups and their shapes, and a group that it lacks is zero. So a new
feature leaves old tables playing as they did, but a group's meaning may never change.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from loveletter.engines.sampled.core.cards import KINDS, SEATS, Ints
from loveletter.engines.sampled.core.moves import SIGNS, Worksheet
from loveletter.kernels.compact import inline
from loveletter.kernels.rows import (
    WIDTH,
    Floats,
    Vector,
    load,
    positives,
    splat,
    store,
    total,
    where_positive,
)
from loveletter.kernels.simd import each
from loveletter.rules import Game, steps

# --- Sums of rows of weights, and their gradients, from which both networks are built.
# A feature is a row of weights and a size. A decision keeps a list of them.


@inline
def add(decision: Worksheet, row: int, size: float) -> None:
    """Written without a branch: a feature of no size is overwritten by the next."""
    decision.feature_row[decision.features] = row
    decision.feature_size[decision.features] = size
    decision.features += size != 0


@inline
def sum_features(weights: Floats, decision: Worksheet, start: int, end: int) -> Vector:
    result = splat(0)
    for feature in range(start, end):
        result += load(weights[decision.feature_row[feature]]) * decision.feature_size[feature]
    return result


@inline
def back_to_features(
    decision: Worksheet, start: int, end: int, slope: Vector, gradient: Floats
) -> None:
    for feature in range(start, end):
        add_to(gradient[decision.feature_row[feature]], slope * decision.feature_size[feature])


@inline
def sum_seat(weights: Floats, decision: Worksheet, seat: int) -> Vector:
    span = decision.feature_span
    return sum_features(weights, decision, span[seat, 0], span[seat, 1])


@inline
def back_to_seat(decision: Worksheet, seat: int, slope: Vector, gradient: Floats) -> None:
    span = decision.feature_span
    back_to_features(decision, span[seat, 0], span[seat, 1], slope, gradient)


@inline
def times(weights: Floats, matrix: int, inputs: Floats) -> Vector:
    """The matrix that starts at this row × inputs. They come from a `relu`, so most are zero."""
    result = splat(0)
    for lane in each(positives(load(inputs))):
        result += load(weights[matrix + lane]) * inputs[lane]
    return result


@inline
def back_through(
    weights: Floats, matrix: int, decision: Worksheet, seat: int, gradient: Floats
) -> None:
    """Replaces the slope at the matrix's outputs, in `second_layer`, by that at its inputs.

    An input of zero gets none, since its `relu` would stop it.
    """
    slope, inputs = load(decision.second_layer[seat]), decision.first_layer[seat]
    store(decision.second_layer[seat], splat(0))
    for lane in each(positives(load(inputs))):
        add_to(gradient[matrix + lane], slope * inputs[lane])
        decision.second_layer[seat, lane] = total(load(weights[matrix + lane]) * slope)


@inline
def relu(vector: Vector) -> Vector:
    return where_positive(vector, vector)


@inline
def add_to(row: Floats, vector: Vector) -> None:
    store(row, load(row) + vector)


# --- The groups.

Shapes = Sequence[tuple[str, Sequence[int]]]
"""Groups by name, each with the part of it that is meant."""
Layers = dict[tuple[str, int], Ints]
"""Rows that learn together, by layer and deed."""

# Axes of which an edition needs only the start.
CARD, SEAT, RETURNED, DEED = "card", "seat", "returned card", "deed"
DEEDS = 1 + KINDS  # a Chancellor's return, and then the play of each card
_ROOM = {CARD: KINDS, SEAT: SEATS, RETURNED: KINDS, DEED: DEEDS}


class _Group(NamedTuple):
    layer: str
    start: int
    axes: tuple[int | str, ...]

    def shape(self, sizes: dict[str, int]) -> tuple[int, ...]:
        return tuple(sizes[axis] if isinstance(axis, str) else axis for axis in self.axes)


class Layout:
    def __init__(self) -> None:
        self.rows = 0
        self._groups: dict[str, _Group] = {}

    def add(self, layer: str, name: str, *axes: int | str) -> int:
        """Gives the group's first row."""
        group = self._groups[name] = _Group(layer, self.rows, axes)
        self.rows += math.prod(group.shape(_ROOM))
        return group.start

    def shapes(self, game: Game, layer: str | None = None) -> Shapes:
        """All that this game's edition can use, of one layer or of all."""
        kinds, returns = len(game.cards), any(a.has(steps.Exchange) for a in game.action.values())
        seats, groups = max(game.edition.tokens_to_win), self._groups.items()
        sizes = {CARD: kinds, SEAT: seats, RETURNED: kinds * returns, DEED: 1 + kinds}
        return [(name, it.shape(sizes)) for name, it in groups if layer in (None, it.layer)]

    def layers(self, game: Game) -> Layers:
        """The rows of different deeds never meet in a sum, and so learn apart."""
        layers = {}
        for name, group in {group.layer: group for group in self._groups.values()}.items():
            parts = 1 + len(game.cards) if DEED in group.axes else 1
            for part, rows in enumerate(self.places(self.shapes(game, name)).reshape(-1, parts).T):
                layers[name, part] = rows
        return layers

    def places(self, shapes: Shapes) -> Ints:
        """The rows of these groups, in order. A `ValueError` names a group that has no room."""
        places = [np.zeros(0, np.int64)]
        for name, shape in shapes:
            if name not in self._groups:
                raise ValueError(f"there is no group {name!r:.40}")
            room = self._groups[name].shape(_ROOM)
            if len(shape) != len(room) or not all(
                0 <= a <= b for a, b in zip(shape, room, strict=True)
            ):
                raise ValueError(f"the group {name} has the wrong shape")
            rows = self._groups[name].start + np.arange(math.prod(room)).reshape(room)
            places.append(np.ravel(rows[tuple(map(slice, shape))]))
        return np.concatenate(places)


NETWORK = Layout()
_add = NETWORK.add
COPIES, DEPTH, DECK, LONG_DECK, STAGES = 5, 4, 18, 8, 4  # greater counts are not told apart

# Features of the mover.
HAND = _add("first", "hand", CARD, CARD)
HELD = _add("first", "held", CARD)
HELD_TO_RETURN = _add("first", "held to return", RETURNED)
HIDDEN = _add("first", "hidden copies", CARD, COPIES)
STAGE = _add("first", "players and deck", SEAT, DECK)
DECK_SIZE = _add("first", "deck", DECK)
BEYOND_DECK = _add("first", "long deck", LONG_DECK)
COMING = _add("first", "coming", RETURNED, DEPTH)  # a known card near the top of the deck
RULED_OUT = _add("first", "ruled out", CARD)  # a card in hand that the others do not expect
OWN_CLUE = _add("first", "own last play", CARD)
OWN_SPY = _add("first", "own sole bonus")
OWN_PILE = _add("first", "own pile", 3)  # its points, its consolations, and the mark
ANSWERING = _add("first", "answering")
EXPECTED = _add("first", "expected", 2)  # the public chance of the lower card, and of the higher
WILL_DRAW = _add("first", "will draw", RETURNED)
KNOWN_AHEAD = _add("first", "known ahead", DEPTH)  # a card near the top, by a rival
# Features of a rival.
KNOWS_DRAWN = _add("first", "knows the card drawn", RETURNED)
THEY_DRAW = _add("first", "they will draw", RETURNED)
MAY_KNOW = _add("first", "may know mine")  # they saw the hand before the mover's last play
ODDS = _add("first", "odds", CARD)
BEST_GUESS = _add("first", "best guess")
RANK = _add("first", "rank", 4)  # the chances of being under and over each of the mover's cards
CERTAIN = _add("first", "certain")
KNOWS_MINE = _add("first", "knows mine", CARD)
KNOWS_LOWER = _add("first", "knows the lower", 2)
CLUE = _add("first", "clues", 3, CARD)
ORDER = _add("first", "order", SEAT, 2)  # how soon they move, and whether the deck lasts till then
PROTECTED = _add("first", "protected")
SPY = _add("first", "sole bonus")
LEAD = _add("first", "lead", 3)  # the mover's discards are well behind, within a card, or ahead
PILE = _add("first", "pile", 3)
BETS = _add("first", "bets", 2)  # the mover's on them, and theirs on the mover

POOLED = _add("second", "pooled", WIDTH)
SINGLE = _add("second", "single", WIDTH)
BIAS = _add("second", "bias")

# What a rival's plays say of their card. These rows have a lane for each card.
READ_LAST = _add("reading", "read last play", CARD, STAGES)
READ_BOTH = _add("reading", "read last two plays", CARD, CARD)
READ_KNOWING = _add("reading", "read a play that knew mine", CARD)
READ_NAMED = _add("reading", "read named", CARD)
READ_NAMED_BEFORE = _add("reading", "read named before", CARD)
READ_HAD = _add("reading", "read what they had", RETURNED)
READ_PASSED = _add("reading", "read passed over", CARD, 2)  # as common as the card named, or more
READ_KNOWN = _add("reading", "read by what they knew", CARD)

# The reader: what it sees, with weights of its own for each deed, and what it makes of that.
READER = _add("gates", "has a reader")  # 1, or else 0 in a table from before there were readers
SEES_AIM = _add("reader", "sees the aim", 3, DEED)  # at nobody, a rival or the mover
SEES_RETURN = _add("reader", "sees a return", 2, DEED)
SEES_ODDS = _add("reader", "sees odds", 4, DEED)
SEES_DECK = _add("reader", "sees the deck", DECK, DEED)
SEES_TURNS = _add("reader", "sees turns", SEAT, 2, DEED)  # players in, and whose turn is the last
SEES_UNSEEN = _add("reader", "sees unseen", CARD, DEED)
SEES_COPIES = _add("reader", "sees copies", CARD, 2, DEED)  # one unseen, or more
SEES_CHANCES = _add("reader", "sees chances", 2, CARD, DEED)  # of the mover's card, and the rival's
SEES_CLUES = _add("reader", "sees clues", 3, CARD, DEED)
SEES_NAMED = _add("reader", "sees named", CARD, DEED)
SEES_GUESS = _add("reader", "sees the guess", 2, DEED)
SEES_LOOKS = _add("reader", "sees looks", 5, DEED)
SEES_COMING = _add("reader", "sees who knows the deck", 4, 2, DEED)
SEES_STANDING = _add("reader", "sees standing", 5, DEED)
READS_PLAY = _add("ranges", "reads a play", CARD, CARD)
READS_RETURN = _add("ranges", "reads a return", 3, RETURNED)
PLAY_GATES = _add("gates", "gates of a play", CARD, SIGNS)
RETURN_GATES = _add("gates", "gates of a return", 3, SIGNS)

# Features of a move. They come last.
PLAIN = _add("moves", "plain", CARD)
TARGETED = _add("moves", "targeted", CARD)
GUESS = _add("moves", "guess", CARD)
RETURN = _add("moves", "return", RETURNED, RETURNED)
KEEPS = _add("moves", "keeps", CARD)
GUESSES_WITH = _add("moves", "guesses with", CARD)
HITS = _add("moves", "hits", CARD)
TELLS = _add("moves", "tells")  # how far a guess points to the card kept
NAMES_KEPT = _add("moves", "names the kept card")
PURE_BLUFF = _add("moves", "pure bluff")  # it does, and cannot hit
AGAINST_KEPT = _add("moves", "against the kept card", CARD, 2)  # the target's is under it, or over
WITH_ME = _add("moves", "with me", CARD)
AT_TWO = _add("moves", "at two", CARD, 2)
RETURNS_TO = _add("moves", "returns to", RETURNED, 2, 2)  # first or last; a rival or the mover
ANSWER = _add("moves", "answer", 2)
WASTED = _add("moves", "wasted", CARD)
STANDS = _add("moves", "stands", 2)  # as `outlook` has it: now, and after the known draws
GAINS = _add("moves", "gains")
GAINS_WITH = _add("moves", "gains with", CARD)
EXPOSED = _add("moves", "exposed", CARD)  # a rival will know the card kept
AT_FATAL = _add("moves", "at a fatal card", CARD)
KEEPS_HELD = _add("moves", "keeps a known card")  # after a Chancellor
RETURNS_BESIDE = _add("returns", "returns beside", RETURNED, RETURNED, 2)  # the card kept

ROWS = NETWORK.rows


@inline
def has_reader(weights: Floats) -> bool:
    """Without one, a network has ranges from a rule of thumb, and takes each hand by itself."""
    return bool(weights[READER, 0] != 0)
