"""Reading every table in full, to find damage that a checksum alone would not."""

from collections.abc import Callable
from pathlib import Path

from loveletter.exact import list_positions
from loveletter.tables import exact, sampled
from loveletter.tables.container import TableError
from loveletter.tables.set_ups import ENGINE
from loveletter.tables.store import Store


def verify_all(store: Store, progress: Callable[[int, int], None]) -> dict[Path, TableError | None]:
    """What is wrong with each file, if anything."""
    names = store.names(ENGINE) + store.names("sampled")
    paths = [path for name in names for path in store.find(name)]
    errors: dict[Path, TableError | None] = {}
    for path in paths:
        try:
            errors[path] = None
            _verify(path)
        except TableError as error:
            errors[path] = error
        progress(len(errors), len(paths))
    return errors


def _verify(path: Path) -> None:
    if path.parent.name == ENGINE:
        table = exact.read(path)
        table.strategy(list_positions([table.set_up.deck]))
    elif not sampled.file_name(game := sampled.read(path).game).endswith(f"/{path.name}"):
        raise TableError(f"{path} is for another game, and belongs at {sampled.file_name(game)}")
