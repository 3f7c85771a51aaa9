"""A network in a stored file: rows of weights, and in the header the groups that they make up."""

from typing import Any

import numpy as np

from loveletter.kernels.rows import WIDTH, Floats
from loveletter.rules import Game
from loveletter.sampled import Layout, Shapes
from loveletter.tables.container import Contents

_LARGEST_WEIGHT = 1e4  # far above what training gives, and too small for any sum to overflow

# Version 1 had one layout, with room for ten kinds of card and six seats.
_LAYOUT_1: Shapes = [
    ("hand", [10, 10]),
    ("held", [10]),
    ("held to return", [10]),
    ("hidden copies", [10, 5]),
    ("players and deck", [6, 18]),
    ("deck", [18]),
    ("coming", [10, 4]),
    ("ruled out", [10]),
    ("own last play", [10]),
    ("own sole bonus", []),
    ("odds", [10]),
    ("best guess", []),
    ("rank", [4]),
    ("certain", []),
    ("knows mine", [10]),
    ("knows the lower", [2]),
    ("clues", [3, 10]),
    ("order", [6, 2]),
    ("protected", []),
    ("sole bonus", []),
    ("lead", [3]),
    ("pooled", [48]),
    ("single", [48]),
    ("bias", []),
    ("plain", [10]),
    ("targeted", [10]),
    ("guess", [10]),
    ("return", [10, 10]),
]


def describe_layout(layout: Layout, game: Game) -> list[Any]:
    return [[name, list(shape)] for name, shape in layout.shapes(game)]


def has_layout(contents: Contents, layout: Layout, key: str, game: Game) -> bool:
    return contents.version > 1 and contents.header.get(key) == describe_layout(layout, game)


def pack_network(weights: Floats, layout: Layout, game: Game) -> Floats:
    return weights[layout.places(layout.shapes(game))]


def read_network(contents: Contents, name: str, dtype: type, layout: Layout, key: str) -> Floats:
    """The header's entry `key` says what the array's rows are. All other rows are zero."""
    shapes = contents.header.get(key) if contents.version > 1 else _LAYOUT_1
    if not (isinstance(shapes, list) and all(map(_is_group, shapes))):
        raise contents.damaged(f"its {key} is not a list of names and shapes")
    try:
        places = layout.places(shapes)
    except ValueError as error:
        raise contents.damaged(f"in its {key}, {error}") from None
    weights = np.zeros((layout.rows, WIDTH), np.float32)
    weights[places] = read_numbers(contents, name, dtype, _LARGEST_WEIGHT, (len(places), WIDTH))
    return weights


def read_numbers(
    contents: Contents, name: str, dtype: type, limit: float, shape: tuple[int, ...]
) -> Floats:
    numbers = contents.array(name, dtype, shape).astype(np.float32)
    if not (np.abs(numbers) <= limit).all():
        raise contents.damaged(f"its array {name} has numbers out of range")
    return numbers


def _is_group(entry: object) -> bool:
    match entry:
        case [str(), list(shape)]:
            return all(type(size) is int for size in shape)
    return False
