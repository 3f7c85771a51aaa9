"""The table of one set-up, as a file."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from loveletter.engines import container
from loveletter.engines.exact.core.codec import Encoded, MalformedError, decode
from loveletter.engines.exact.core.positions import Positions, first_position
from loveletter.engines.exact.core.response import Bracket
from loveletter.engines.exact.core.rules import obstacle
from loveletter.engines.exact.core.served import (
    DEAD_TIE,
    OTHERS_SECOND,
    STARTERS_SECOND,
    TOKENS,
    Outlook,
)
from loveletter.engines.exact.core.strategy import Strategy
from loveletter.engines.exact.set_ups import SetUp, is_certified_exactly, set_ups_of, solved_game
from loveletter.engines.store import Notes, Store
from loveletter.errors import LoveLetterError
from loveletter.rules import Card, Game, Ties

VERSION = 2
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
    notes: Notes = ()
    """About the copies that were passed over."""

    def strategy(self, positions: Positions) -> Strategy:
        """`positions` must include those of the set-up."""
        encoded = Encoded(self.nodes, self.contents.array("code", np.uint8))
        try:
            return decode(positions, first_position(positions, self.set_up.deck), encoded)
        except MalformedError as error:
            raise self.contents.damaged(str(error)) from None


@dataclass(frozen=True)
class SetUpEntry:
    face_up: tuple[Card, ...]
    probability: float
    certificate: Bracket
    nodes: int
    size: int
    """In bytes."""
    digest: str
    exact: bool = True
    """If not, its exploitability is at most what its certificate says."""


def mean_bracket(weighted: Iterable[tuple[float, Bracket]]) -> Bracket:
    """The certificate of several set-ups together, from the probability and bracket of each."""
    weights, brackets = zip(*weighted, strict=True)
    lower, upper = (
        math.fsum(weight * bound for weight, bound in zip(weights, bounds, strict=True))
        for bounds in zip(*brackets, strict=True)
    )
    return Bracket(lower / math.fsum(weights), upper / math.fsum(weights))


def set_up_entry(set_up: SetUp, table: ExactTable) -> SetUpEntry:
    size, digest = table.contents.size, table.contents.digest
    figures = table.certificate, table.nodes, size, digest, is_certified_exactly(set_up.game)
    return SetUpEntry(set_up.face_up, set_up.probability, *figures)


def measures_of(game: Game) -> tuple[int, ...]:
    """Those that tell how its rounds end. Where discards settle most ties, the rest are shared."""
    dead_tie = () if game.ties is Ties.DISCARDS else (DEAD_TIE,)
    seconds = (STARTERS_SECOND, OTHERS_SECOND) if game.pays_in_mid_round else ()
    return TOKENS, *dead_tie, *seconds


def to_bytes(
    set_up: SetUp, encoded: Encoded, certificate: Bracket, outlook: Outlook, effort: int
) -> bytes:
    game = solved_game(set_up.game)
    header = {
        "edition": game.edition.name,
        "players": game.players,
        "deck": game.deck,
        "ties": game.ties,
        "face_up": set_up.face_up,
        "lower": certificate.lower,
        "upper": certificate.upper,
        "outlook": outlook,
        "nodes": encoded.nodes,
        "effort": effort,
    }
    return container.pack(_KIND, VERSION, header, {"code": encoded.code}, preset=0)


def from_bytes(data: bytes, name: str) -> ExactTable:
    return _table(container.unpack(data, name, _KIND, VERSION))


def read_exact_table(path: Path) -> ExactTable:
    table = _table(container.read(path, _KIND, VERSION))
    if not path.absolute().as_posix().endswith(f"/{table.set_up.file_name}"):
        raise container.TableError(f"{path} holds another set-up: {table.set_up.file_name}")
    return table


def find_exact_table(store: Store, set_up: SetUp) -> ExactTable:
    """The least exploitable of a store's tables for a set-up."""
    tables, notes = store.sound(set_up.file_name, read_exact_table)
    if not tables:
        raise store.missing(set_up.game, set_up.text)
    return replace(min(tables, key=lambda table: table.certificate.exploitability_pp), notes=notes)


def starters_outlook(store: Store, game: Game) -> Outlook | None:
    """In the whole game, if every set-up has a table that gives one."""
    mean = np.zeros(len(Outlook._fields))
    for set_up in set_ups_of(game):
        try:
            header, *_ = filter(None, map(container.peek, store.find(set_up.file_name)))
            # Version 1 has only its certificate, whose middle is near enough.
            outlook = header.get("outlook") or Outlook(header["lower"] + header["upper"] - 1)
            mean += set_up.probability * np.array(Outlook(*outlook), float)
        except (KeyError, TypeError, ValueError, OverflowError):
            return None
    return Outlook(*mean.tolist()) if (abs(mean) <= 2).all() else None


def _table(contents: container.Contents) -> ExactTable:
    header: Any = contents.header
    try:
        ties = header["ties"] if contents.version > 1 else None
        game = Game(
            str(header["edition"]), header["players"], header["deck"], len(header["face_up"]), ties
        )
        set_up = SetUp(game, game.sorted(map(Card, header["face_up"])))
        certificate = Bracket(float(header["lower"]), float(header["upper"]))
        table = ExactTable(
            set_up, certificate, int(header["nodes"]), int(header["effort"]), contents
        )
        in_range = all(-0.501 <= bound <= 1.501 for bound in certificate) and table.effort >= 0
        if not obstacle(game) and min(set_up.in_play) >= 0 and in_range:
            return table
    except (KeyError, TypeError, ValueError, OverflowError, LoveLetterError):
        pass
    raise contents.damaged("its header does not describe a set-up and its certificate")
