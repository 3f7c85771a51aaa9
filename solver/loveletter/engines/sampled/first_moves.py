"""The values of a round's first moves in the bundled games, worked out ahead at a high effort.

The book is made from these and advice starts from them, so the two agree. A file names the table
that it came from, and is passed over when another is in use.
"""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np

from loveletter._files import write_atomically
from loveletter.engines import container
from loveletter.engines.container import TableError
from loveletter.engines.sampled.files import network_file
from loveletter.engines.sampled.valuation import Estimate, Valuation
from loveletter.engines.store import BUNDLED
from loveletter.rules import Card, Game, View

FOLDER = BUNDLED / "books"
_KIND, _VERSION, _MOST_BYTES = "first moves", 1, 4 << 20

Hand: TypeAlias = tuple[Card, ...]


def stored_valuation(view: View, digest: str) -> Valuation | None:
    """For a match's very first move. `digest` is that of the table in use."""
    if view.turns or view.snapshot or any(view.tokens) or view.game.house_rules:
        return None
    return _read(path_of(view.game, view.face_up), digest).get(view.hand)


def path_of(game: Game, face_up: Sequence[Card]) -> Path:
    set_up = "".join(f"-{game.index[card]}" for card in sorted(face_up))
    return FOLDER / f"{Path(network_file(game)).stem}{set_up}.first-moves"


def write(path: Path, digest: str, by_hand: Mapping[Hand, Valuation]) -> None:
    """All the hands share one array, by figure and move, in the order of their legal moves."""
    estimates = [each.first for each in by_hand.values()]
    (effort,) = {each.effort for each in by_hand.values()}
    hands = [[hand, len(each.errors)] for hand, each in zip(by_hand, estimates, strict=True)]
    figures = np.hstack([np.vstack(each) for each in estimates]).astype(np.float32)
    header = {"table": digest, "effort": effort, "hands": hands}
    write_atomically(path, container.pack(_KIND, _VERSION, header, {"figures": figures}))
    _read.cache_clear()


@functools.lru_cache(maxsize=64)
def _read(path: Path, digest: str) -> dict[Hand, Valuation]:
    try:
        contents = container.read(path, _KIND, _VERSION, _MOST_BYTES)
    except TableError:
        return {}
    if contents.header["table"] != digest:
        return {}
    figures, by_hand = contents.array("figures", np.float32).astype(np.float64), {}
    for hand, count in contents.header["hands"]:
        own, figures = np.hsplit(figures, [count])
        estimate = Estimate(own[:-2], own[-2], own[-1])
        by_hand[tuple(map(Card, hand))] = Valuation(
            estimate, estimate, None, contents.header["effort"]
        )
    return by_hand
