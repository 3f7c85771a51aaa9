"""The coach's own files: small JSON documents that name their kind and version."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from loveletter._files import FileError, read_at_most, write_atomically
from loveletter.errors import LoveLetterError
from loveletter.tables.store import user_folder

Value = TypeVar("Value")

MAX_BYTES = 2 * 1024 * 1024
MISREADINGS = (ValueError, LookupError, TypeError, RecursionError, LoveLetterError)
"""What making sense of a damaged document can raise."""
_VERSIONS = {"saved match": 2}  # Every other kind is at 1. Each version opens the earlier ones.
_LOCK_SECONDS, _POLL_SECONDS = 30, 0.005


class _NewerError(LoveLetterError):
    pass


def home() -> Path:
    return user_folder().parent


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other threads and processes from changing a file between a read and a write.

    The files of a folder share one lock, so hold it briefly, and never twice. Readers need none.
    """
    lock = FileLock(path.with_name(".lock"))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire(_LOCK_SECONDS, _POLL_SECONDS)
    except Timeout:
        raise FileError(f"cannot write {path}: another program keeps it locked") from None
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror or error}") from error
    try:
        yield
    finally:
        lock.release()


def document_of(kind: str, fields: dict[str, Any]) -> bytes:
    document = {"format": f"loveletter {kind}", "version": _VERSIONS.get(kind, 1), **fields}
    return json.dumps(document, allow_nan=False).encode() + b"\n"


def fields_in(content: bytes, kind: str, source: str) -> dict[str, Any]:
    """It raises one of `MISREADINGS` unless `content` is a document of this kind."""
    document = checked(dict, json.loads(content))
    if document["format"] != f"loveletter {kind}":
        raise ValueError("another kind of document")
    if checked(int, document["version"]) > _VERSIONS.get(kind, 1):
        raise _NewerError(f"{source} was written by a newer version: upgrade loveletter-solver")
    return document


def write_document(path: Path, kind: str, fields: dict[str, Any]) -> None:
    write_atomically(path, document_of(kind, fields))


@contextlib.contextmanager
def reading_document(path: Path, kind: str) -> Iterator[dict[str, Any]]:
    """Gives the fields. Whatever then fails in making sense of them is blamed on the file."""
    content = read_at_most(path, MAX_BYTES + 1)
    try:
        yield fields_in(content if len(content) <= MAX_BYTES else b"", kind, str(path))
    except _NewerError as error:
        raise FileError(str(error)) from None
    except MISREADINGS as error:
        message = f"{path} is damaged, or is not a file of {kind}: move it away"
        raise FileError(message) from error


def checked(kind: type[Value], value: object) -> Value:
    """A field of exactly this type and, if it is a number, neither negative nor absurd."""
    if type(value) is not kind or (isinstance(value, int | float) and not 0 <= value < 2**128):
        raise TypeError(f"not a valid {kind.__name__}")
    return value
