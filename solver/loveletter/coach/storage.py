"""The one way in which the coach stores: JSON documents, and changes that are whole or absent.

A change is first written to the folder `.changing`. Its plan comes last, and commits it. Then each
file is moved into place. If a process dies meanwhile, the next one finishes a change that has its
plan, and throws away one that has none.
"""

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from filelock import FileLock, Timeout
from msgspec import Meta

from loveletter._files import FileError, move, read_at_most, remove, write_atomically
from loveletter.engines.store import user_folder
from loveletter.errors import LoveLetterError

Count: TypeAlias = Annotated[int, Meta(ge=0, le=2**53)]
Amount: TypeAlias = Annotated[float, Meta(ge=0, le=2**53)]

MAX_BYTES = 2 * 1024 * 1024
MISREADINGS = (ValueError, LookupError, TypeError, RecursionError, LoveLetterError)
"""What making sense of a damaged document can raise."""
_VERSIONS = {"saved match": 2}  # Every other kind is at 1. Each version opens the earlier ones.
_LOCK_SECONDS, _POLL_SECONDS = 60, 0.005
_STAGE, _PLAN = ".changing", "plan"


class NewerError(FileError):
    """A file is from a later release."""


def home() -> Path:
    return user_folder().parent


class Change:
    """Files of the data folder that are to be written and removed together."""

    def __init__(self) -> None:
        self._files: dict[Path, tuple[bytes | None, float | None]] = {}

    def write(self, path: Path, content: bytes, saved_at: float | None = None) -> None:
        self._files[path] = content, saved_at

    def remove(self, *paths: Path) -> None:
        """Files or whole folders, which need not exist."""
        self._files |= {path: (None, None) for path in paths if os.path.lexists(path)}

    def _commit(self, stage: Path) -> None:
        if not self._files:
            return
        stage.mkdir()
        plan = []
        for number, (path, (content, saved_at)) in enumerate(self._files.items()):
            if not os.access(next(up for up in path.parents if up.exists()), os.W_OK):
                raise FileError(f"cannot write {path}: its folder is read-only")
            plan.append((str(path.relative_to(stage.parent)), content is not None))
            if content is not None:
                write_atomically(stage / str(number), content)
                if saved_at is not None:
                    os.utime(stage / str(number), (saved_at, saved_at))
        write_atomically(stage / _PLAN, json.dumps(plan).encode())


@contextlib.contextmanager
def changing(patience: float = _LOCK_SECONDS) -> Iterator[Change]:
    """A change that is made if the block ends well. Nobody else makes one meanwhile.

    The whole data folder has one lock, so hold it briefly, and never twice. Readers need none.
    """
    folder = home()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock").acquire(patience, _POLL_SECONDS):
            _finish(folder / _STAGE)
            yield (change := Change())
            try:
                change._commit(folder / _STAGE)
            finally:
                _finish(folder / _STAGE)
    except Timeout:
        raise FileError(f"cannot write in {folder}: another program keeps it locked") from None
    except OSError as error:
        raise FileError(f"cannot write in {folder}: {error.strerror or error}") from error


def settle() -> None:
    """Before reading: sees to a change that a killed process has left."""
    if (stage := home() / _STAGE).exists():
        patience = _LOCK_SECONDS if (stage / _PLAN).exists() else 0
        with contextlib.suppress(FileError), changing(patience):
            pass


def _finish(stage: Path) -> None:
    """A file that cannot be put in place fails this change, and does not block later ones."""
    if not stage.exists():
        return
    failures = []
    plan = json.loads((stage / _PLAN).read_bytes()) if (stage / _PLAN).exists() else []
    for number, (name, is_written) in enumerate(plan):
        try:
            if not is_written:
                remove(stage.parent / name)
            elif (stage / str(number)).exists():
                move(stage / str(number), stage.parent / name)
        except FileError as error:
            failures.append(error)
    remove(stage)
    if failures:
        raise failures[0]


def document_of(kind: str, fields: dict[str, Any]) -> bytes:
    document = {"format": f"loveletter {kind}", "version": _VERSIONS.get(kind, 1), **fields}
    return json.dumps(document, allow_nan=False, ensure_ascii=False).encode() + b"\n"


def check_kind(format: str, version: int, kind: str, source: object) -> None:
    if format != f"loveletter {kind}":
        raise ValueError("another kind of document")
    if version > _VERSIONS.get(kind, 1):
        raise NewerError(f"{source} was written by a newer version: upgrade loveletter-solver")


def write_document(path: Path, kind: str, fields: dict[str, Any]) -> None:
    """For one that stands alone, outside the data folder."""
    write_atomically(path, document_of(kind, fields))


@contextlib.contextmanager
def reading_document(path: Path, kind: str) -> Iterator[dict[str, Any]]:
    """Gives the fields. Whatever then fails in making sense of them is blamed on the file."""
    content = read_at_most(path, MAX_BYTES + 1)
    try:
        fields = json.loads(content if len(content) <= MAX_BYTES else b"")
        check_kind(fields["format"], fields["version"], kind, path)
        yield {key: value for key, value in fields.items() if key not in ("format", "version")}
    except NewerError:
        raise
    except MISREADINGS as error:
        message = f"{path} is damaged, or is not a file of {kind}: move it away"
        raise FileError(message) from error
