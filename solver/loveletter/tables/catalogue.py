"""Which games a store has tables for, and what they guarantee."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from loveletter.exact import Bracket
from loveletter.rules import Card, Game
from loveletter.tables import exact, sampled
from loveletter.tables.container import TableError
from loveletter.tables.exact import ExactTable
from loveletter.tables.set_ups import ENGINE, SetUp, is_certified_exactly, set_ups
from loveletter.tables.store import Store

_Table = TypeVar("_Table")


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


@dataclass(frozen=True)
class ExactEntry:
    game: Game
    set_ups: tuple[SetUpEntry, ...]
    """Those that have a table."""
    certificate: Bracket | None
    """Of the whole game, once every set-up has a table."""

    @property
    def size(self) -> int:
        return sum(entry.size for entry in self.set_ups)

    @property
    def exact(self) -> bool:
        return is_certified_exactly(self.game)


@dataclass(frozen=True)
class SampledEntry:
    """A sampled table has no certificate."""

    game: Game
    rounds: int
    """Played in training."""
    size: int
    digest: str


@dataclass(frozen=True)
class Catalogue:
    exact: tuple[ExactEntry, ...]
    sampled: tuple[SampledEntry, ...]
    damaged: tuple[TableError, ...]


def read_catalogue(store: Store) -> Catalogue:
    """Checks every file's checksum and header."""
    damaged: list[TableError] = []

    def read_all(engine: str, read: Callable[[Path], _Table]) -> Iterator[_Table]:
        for path in (path for name in store.names(engine) for path in store.find(name)):
            try:
                yield read(path)
            except TableError as error:
                damaged.append(error)

    best_last = sorted(
        read_all(ENGINE, exact.read), key=lambda it: -it.certificate.exploitability_pp
    )
    exact_tables = {table.set_up.file_name: table for table in best_last}
    games = dict.fromkeys(exact_tables[name].set_up.game for name in sorted(exact_tables))
    networks: dict[Game, sampled.SampledTable] = {}
    for table in read_all("sampled", sampled.read_in_place):
        networks[table.game] = max(networks.get(table.game, table), table, key=sampled.training_of)
    return Catalogue(
        tuple(_exact_entry(game, exact_tables) for game in games),
        tuple(SampledEntry(it.game, it.rounds, it.size, it.digest) for it in networks.values()),
        tuple(damaged),
    )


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


def _exact_entry(game: Game, tables: dict[str, ExactTable]) -> ExactEntry:
    wanted = set_ups(game)
    found = [set_up_entry(s, tables[s.file_name]) for s in wanted if s.file_name in tables]
    whole = len(found) == len(wanted)
    certificate = mean_bracket((e.probability, e.certificate) for e in found) if whole else None
    return ExactEntry(game, tuple(found), certificate)
