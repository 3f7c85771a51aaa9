"""The coach's own files: small JSON documents that name their kind and version."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from loveletter._files import write_atomically
from loveletter.errors import LoveLetterError
from loveletter.tables.store import user_folder

Value = TypeVar("Value")

MAX_BYTES = 2 * 1024 * 1024
_VERSION = 1


def home() -> Path:
    return user_folder().parent


def write_document(path: Path, kind: str, fields: dict[str, Any]) -> None:
    document = {"format": f"loveletter {kind}", "version": _VERSION, **fields}
    write_atomically(path, json.dumps(document, allow_nan=False).encode() + b"\n")


@contextlib.contextmanager
def reading_document(path: Path, kind: str) -> Iterator[dict[str, Any]]:
    """Gives the fields. Whatever then fails in making sense of them is blamed on the file."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise LoveLetterError(f"cannot read {path}: {error.strerror}") from error
    damaged = LoveLetterError(f"{path} is damaged, or is not a file of {kind}: move it away")
    try:
        document = json.loads(content) if len(content) <= MAX_BYTES else {}
        is_ours = document["format"] == f"loveletter {kind}"
        is_newer = is_ours and checked(int, document["version"]) > _VERSION
        if is_ours and not is_newer:
            yield document
            return
    except (ValueError, LookupError, TypeError, RecursionError, LoveLetterError) as error:
        raise damaged from error
    if is_newer:
        raise LoveLetterError(f"{path} was written by a newer version: upgrade loveletter-solver")
    raise damaged


def checked(kind: type[Value], value: object) -> Value:
    """A field of exactly this type and, if it is a number, neither negative nor absurd."""
    if type(value) is not kind or (isinstance(value, int | float) and not 0 <= value < 2**128):
        raise TypeError(f"not a valid {kind.__name__}")
    return value
