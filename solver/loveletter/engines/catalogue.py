"""Which games a store has tables for, what they guarantee, and whether they are sound."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from loveletter.engines.container import TableError
from loveletter.engines.exact import (
    ENGINE,
    Bracket,
    ExactTable,
    SetUpEntry,
    is_certified_exactly,
    mean_bracket,
    read_exact_table,
    set_up_entry,
    set_ups_of,
)
from loveletter.engines.sampled import SampledTable, read_sampled_table, training_of
from loveletter.engines.store import Store
from loveletter.rules import Game

# --- Which games a store has tables for, and what they guarantee.

_Table = TypeVar("_Table")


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
        read_all(ENGINE, read_exact_table), key=lambda it: -it.certificate.exploitability_pp
    )
    exact_tables = {table.set_up.file_name: table for table in best_last}
    games = dict.fromkeys(exact_tables[name].set_up.game for name in sorted(exact_tables))
    networks: dict[Game, SampledTable] = {}
    for table in read_all("sampled", read_sampled_table):
        networks[table.game] = max(networks.get(table.game, table), table, key=training_of)
    return Catalogue(
        tuple(_exact_entry(game, exact_tables) for game in games),
        tuple(SampledEntry(it.game, it.rounds, it.size, it.digest) for it in networks.values()),
        tuple(damaged),
    )


def _exact_entry(game: Game, tables: dict[str, ExactTable]) -> ExactEntry:
    wanted = set_ups_of(game)
    found = [set_up_entry(s, tables[s.file_name]) for s in wanted if s.file_name in tables]
    whole = len(found) == len(wanted)
    certificate = mean_bracket((e.probability, e.certificate) for e in found) if whole else None
    return ExactEntry(game, tuple(found), certificate)


# --- Reading every table in full, to find damage that a checksum alone would not.


def verify_all(store: Store, progress: Callable[[int, int], None]) -> dict[Path, TableError | None]:
    """What is wrong with each file, if anything."""
    names = store.names(ENGINE) + store.names("sampled")
    paths = {path: name for name in names for path in store.find(name)}
    errors: dict[Path, TableError | None] = {}
    for path, name in paths.items():
        try:
            errors[path] = None
            _verify(path, name)
        except TableError as error:
            errors[path] = error
        progress(len(errors), len(paths))
    return errors


def _verify(path: Path, name: str) -> None:
    if name.startswith(ENGINE):
        table = read_exact_table(path)
        table.strategy(table.set_up.positions())
    else:
        read_sampled_table(path)
