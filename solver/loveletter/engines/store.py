"""Where tables are kept, and how they are found."""

import contextlib
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias, TypeVar

import filelock
import platformdirs

from loveletter.engines.container import TableError
from loveletter.errors import LoveLetterError
from loveletter.rules import Game

BUNDLED = Path(__file__).parent / "bundled"
SUFFIX = ".safetensors"

Notes: TypeAlias = tuple[str, ...]
_Table = TypeVar("_Table")


class NoTableError(LoveLetterError):
    """A game has not been solved. The message gives the command that would solve it."""


def user_folder() -> Path:
    """Where `loveletter solve` writes unless told otherwise."""
    chosen = os.environ.get("LOVELETTER_HOME")
    return Path(chosen or platformdirs.user_data_dir("loveletter")) / "tables"


@dataclass(frozen=True)
class Store:
    """Folders of tables, each with a subfolder for each engine."""

    folders: tuple[Path, ...]

    @staticmethod
    def at(folder: str | os.PathLike[str] | None) -> "Store":
        """Just `folder` if one is given; otherwise the user's own tables and the bundled ones."""
        if folder is None:
            return Store((user_folder(), BUNDLED))
        if not Path(folder).is_dir():
            raise LoveLetterError(f"there is no folder of tables at {folder}")
        return Store((Path(folder),))

    def find(self, name: str) -> list[Path]:
        """The files with a name such as `exact/41212111.safetensors`, the user's first."""
        return [folder / name for folder in self.folders if os.path.lexists(folder / name)]

    def sound(self, name: str, read: Callable[[Path], _Table]) -> tuple[list[_Table], Notes]:
        """Each copy that can be read, and a note if another cannot. If none can, it raises why."""
        tables, errors = [], []
        for path in self.find(name):
            try:
                tables.append(read(path))
            except TableError as error:
                errors.append(error)
        if errors and not tables:
            raise errors[0]
        note = (
            f"one copy of the table {name} cannot be read, so another is used: "
            "`loveletter tables verify` names the file, which you can delete"
        )
        return tables, (note,) if errors else ()

    def names(self, engine: str) -> list[str]:
        found = ((at, path) for at in self.folders for path in at.glob(f"{engine}/**/*{SUFFIX}"))
        return sorted({path.relative_to(folder).as_posix() for folder, path in found})

    def missing(self, game: Game, face_up: str | None = None) -> NoTableError:
        command = f"loveletter solve {game_options(game, face_up)}".strip()
        if BUNDLED not in self.folders:
            command += " --out FOLDER"
        return NoTableError(f"there is no table for this game: make one with `{command}`")


def game_options(game: Game, face_up: str | None = None) -> str:
    """The command-line options that select a game, or one set-up of it."""
    usual = Game(game.edition, game.players)
    options = {
        "edition": game.edition != Game().edition and game.edition.name,
        "players": game.players != 2 and game.players,
        "deck": game.deck != usual.deck and ",".join(map(str, game.deck)),
        "face-up": face_up or (game.face_up != usual.face_up and (game.face_up or "none")),
        "ties": game.house_rules.get("ties"),
    }
    return " ".join(f"--{name} {value}" for name, value in options.items() if value)


@contextlib.contextmanager
def locked_for_solving(folder: Path) -> Iterator[None]:
    """Keeps a second solve out of a folder. The lock ends with the process, however that ends."""
    lock = filelock.FileLock(folder / ".solving.lock", blocking=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise LoveLetterError(
            f"another solve is writing to {folder}: wait for it, or choose another --out"
        ) from None
    except OSError as error:
        raise LoveLetterError(f"cannot write to {folder}: {error.strerror}") from error
    try:
        for abandoned in folder.glob("*/**/.*.partial"):
            abandoned.unlink(missing_ok=True)
        yield
    finally:
        lock.release()
