"""The table of one set-up of two-player classic, as a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from loveletter.errors import LoveLetterError
from loveletter.exact import (
    Bracket,
    Encoded,
    MalformedError,
    Positions,
    Strategy,
    decode,
    first_position,
)
from loveletter.rules import Card, Game
from loveletter.tables import container
from loveletter.tables.set_ups import SetUp, is_exact, set_ups
from loveletter.tables.store import Store

VERSION = 1
_KIND = "exact table"


@dataclass(frozen=True)
class ExactTable:
    """A file whose checksum and header are right. `strategy` checks the rest."""

    set_up: SetUp
    certificate: Bracket
    nodes: int
    effort: int
    """The rung of the ladder of efforts that made it."""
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
