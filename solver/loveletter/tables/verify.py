"""Reading every table in full, to find damage that a checksum alone would not."""

from collections.abc import Callable
from pathlib import Path

from loveletter.tables import exact, sampled
from loveletter.tables.container import TableError
from loveletter.tables.set_ups import ENGINE
from loveletter.tables.store import Store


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
        table = exact.read(path)
        table.strategy(table.set_up.positions())
    else:
        sampled.read_in_place(path)
