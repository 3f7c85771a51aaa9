"""Reading and writing files so that a crash, a full disk or a reader never leaves half of one."""

import contextlib
import os
import secrets
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, TypeVar

from loveletter.errors import LoveLetterError

_Result = TypeVar("_Result")

# Windows refuses to replace or delete a file that is open, and to open one that is being replaced.
_RETRIES = 100 if os.name == "nt" else 0
_PAUSE_SECONDS = 0.02


class FileError(LoveLetterError):
    """A file cannot be used. The message has its path."""


def read_at_most(path: Path, size: int) -> bytes:
    try:
        with _patiently(lambda: path.open("rb")) as file:
            return file.read(size)
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from error


def remove(path: Path) -> None:
    """It need not exist."""
    try:
        _patiently(lambda: path.unlink(missing_ok=True))
    except OSError as error:
        raise FileError(f"cannot remove {path}: {error.strerror}") from error


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` with `content`, or leave it as it was."""
    with writing_atomically(path) as file:
        file.write(content)


@contextlib.contextmanager
def writing_atomically(path: Path) -> Iterator[BinaryIO]:
    """A file that replaces `path` if the block ends well. Otherwise `path` stays as it was."""
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            _patiently(lambda: partial.replace(path))
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror or error}") from error


def _patiently(action: Callable[[], _Result]) -> _Result:
    for _ in range(_RETRIES):
        with contextlib.suppress(PermissionError):
            return action()
        time.sleep(_PAUSE_SECONDS)
    return action()
