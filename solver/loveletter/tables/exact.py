"""The table of one set-up of two-player classic, as a file."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from loveletter.errors import LoveLetterError
from loveletter.exact import (
    MAX_UNSEEN,
    Bracket,
    Deck,
    Encoded,
    MalformedError,
    Positions,
    Strategy,
    decode,
    first_position,
)
from loveletter.rules import CLASSIC, Card, Game
from loveletter.tables import container
from loveletter.tables.store import SUFFIX, Store

ENGINE = "exact"
VERSION = 1
_KIND = "exact table"


def is_exact(game: Game) -> bool:
    """Whether the exact engine serves a game."""
    small = sum(game.deck) - game.face_up <= MAX_UNSEEN
    return game.edition == CLASSIC and game.players == 2 and small


@dataclass(frozen=True)
class SetUp:
    """A game with its face-up cards known."""

    game: Game
    face_up: tuple[Card, ...]

    def __hash__(self) -> int:
        return hash(self.face_up)

    @property
    def deck(self) -> Deck:
        """The cards in play."""
        copies = zip(self.game.cards, self.game.deck, strict=True)
        return tuple(count - self.face_up.count(card) for card, count in copies)

    @cached_property
    def probability(self) -> float:
        ways = math.prod(map(math.comb, self.game.deck, self.deck))
        return ways / math.comb(sum(self.game.deck), len(self.face_up))

    @property
    def text(self) -> str:
        """As `--face-up` takes it."""
        return ",".join(self.face_up) or "none"

    @property
    def file_name(self) -> str:
        return f"{ENGINE}/{''.join(map(str, self.deck))}{SUFFIX}"


@cache
def set_ups(game: Game) -> tuple[SetUp, ...]:
    copies = Counter(game.all_cards)
    choices = itertools.combinations_with_replacement(copies, game.face_up)
    return tuple(SetUp(game, cards) for cards in choices if Counter(cards) <= copies)


def select(game: Game, face_up: Iterable[Card] | None) -> tuple[SetUp, ...]:
    """The set-up with these cards face up, or else all."""
    if face_up is None:
        return set_ups(game)
    cards = tuple(face_up)
    chosen = tuple(each for each in set_ups(game) if Counter(each.face_up) == Counter(cards))
    if not chosen:
        shown = ", ".join(map(str, cards)) or "no cards"
        raise LoveLetterError(f"this game has no set-up with {shown:.200} face up")
    return chosen


@dataclass(frozen=True)
class ExactTable:
    """A file whose checksum and header are right. `strategy` checks the rest."""

    set_up: SetUp
    certificate: Bracket
    nodes: int
    effort: int
    """The rung of the schedule that made it."""
    contents: container.Contents

    def strategy(self, positions: Positions) -> Strategy:
        """`positions` must include those of the set-up."""
        encoded = Encoded(self.nodes, self.contents.array("code", np.uint8))
        try:
            return decode(positions, first_position(positions, self.set_up.deck), encoded)
        except MalformedError as error:
            raise self.contents.damaged(str(error)) from None


def to_bytes(set_up: SetUp, encoded: Encoded, certificate: Bracket, effort: int) -> bytes:
    header = {
        "edition": set_up.game.edition.name,
        "players": set_up.game.players,
        "deck": set_up.game.deck,
        "face_up": set_up.face_up,
        "lower": certificate.lower,
        "upper": certificate.upper,
        "nodes": encoded.nodes,
        "effort": effort,
    }
    return container.pack(_KIND, VERSION, header, {"code": encoded.code}, preset=0)


def from_bytes(data: bytes, name: str) -> ExactTable:
    return _table(container.unpack(data, name, _KIND, VERSION))


def read(path: Path) -> ExactTable:
    table = _table(container.read(path, _KIND, VERSION))
    if not table.set_up.file_name.endswith(f"/{path.name}"):
        raise container.TableError(f"{path} holds another set-up: {table.set_up.file_name}")
    return table


def best_of(paths: list[Path]) -> ExactTable:
    return min(map(read, paths), key=lambda table: table.certificate.exploitability_pp)


def find(store: Store, set_up: SetUp) -> ExactTable:
    """The least exploitable of a store's tables for a set-up."""
    paths = store.find(set_up.file_name)
    if not paths:
        raise store.missing(set_up.game, set_up.text)
    return best_of(paths)


def starters_share(store: Store, game: Game) -> float | None:
    """The middle of the whole game's certificate, if every set-up has a table that gives one."""
    share = 0.0
    for set_up in set_ups(game):
        headers = [container.peek(path) for path in store.find(set_up.file_name) if path.is_file()]
        brackets = [(header.get("lower"), header.get("upper")) for header in headers]
        middles = [
            (a + b) / 2 for a, b in brackets if isinstance(a, float) and isinstance(b, float)
        ]
        if not middles or not 0 <= middles[0] <= 1:
            return None
        share += set_up.probability * middles[0]
    return share


def _table(contents: container.Contents) -> ExactTable:
    header: Any = contents.header
    try:
        game = Game(
            str(header["edition"]), header["players"], header["deck"], len(header["face_up"])
        )
        set_up = SetUp(game, game.sorted(map(Card, header["face_up"])))
        certificate = Bracket(float(header["lower"]), float(header["upper"]))
        table = ExactTable(
            set_up, certificate, int(header["nodes"]), int(header["effort"]), contents
        )
        in_range = all(-0.001 <= bound <= 1.001 for bound in certificate) and table.effort >= 0
        if is_exact(game) and min(set_up.deck) >= 0 and in_range:
            return table
    except (KeyError, TypeError, ValueError, OverflowError, LoveLetterError):
        pass
    raise contents.damaged("its header does not describe a set-up and its certificate")
