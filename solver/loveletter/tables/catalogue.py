"""Which games a store has tables for, and what they guarantee."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from loveletter.exact import Bracket
from loveletter.rules import Card, Game
from loveletter.tables import exact, sampled
from loveletter.tables.container import TableError
from loveletter.tables.exact import ExactTable
from loveletter.tables.set_ups import ENGINE, SetUp, set_ups
from loveletter.tables.store import Store


@dataclass(frozen=True)
class SetUpEntry:
    face_up: tuple[Card, ...]
    probability: float
    certificate: Bracket
    nodes: int
    size: int
    """In bytes."""
    digest: str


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
    exact_tables: dict[str, ExactTable] = {}
    sampled_entries = []
    for name in store.names(ENGINE):
        try:
            exact_tables[name] = exact.best_of(store.find(name))
        except TableError as error:
            damaged.append(error)
    for name in store.names("sampled"):
        try:
            table = sampled.find(store, sampled.read(store.find(name)[0]).game)
            sampled_entries.append(SampledEntry(table.game, table.rounds, table.size, table.digest))
        except TableError as error:
            damaged.append(error)
    games = dict.fromkeys(table.set_up.game for table in exact_tables.values())
    exact_entries = tuple(_exact_entry(game, exact_tables) for game in games)
    return Catalogue(exact_entries, tuple(sampled_entries), tuple(damaged))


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
    return SetUpEntry(
        set_up.face_up, set_up.probability, table.certificate, table.nodes, size, digest
    )


def _exact_entry(game: Game, tables: dict[str, ExactTable]) -> ExactEntry:
    wanted = set_ups(game)
    found = [set_up_entry(s, tables[s.file_name]) for s in wanted if s.file_name in tables]
    whole = len(found) == len(wanted)
    certificate = mean_bracket((e.probability, e.certificate) for e in found) if whole else None
    return ExactEntry(game, tuple(found), certificate)
