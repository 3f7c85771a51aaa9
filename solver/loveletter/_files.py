"""Reading and writing files so that a crash, a full disk or a reader never leaves half of one."""

import contextlib
import errno
import os
import secrets
import shutil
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
    """A file or a whole folder, which need not exist."""
    try:
        if path.is_dir() and not path.is_symlink():
            _patiently(lambda: shutil.rmtree(path))
        else:
            _patiently(lambda: path.unlink(missing_ok=True))
    except OSError as error:
        raise FileError(f"cannot remove {path}: {error.strerror}") from error


def move(source: Path, path: Path) -> None:
    """Replace `path` with `source` at one stroke, even on another disk."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _patiently(lambda: source.replace(path))
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise FileError(f"cannot write {path}: {error.strerror}") from error
        write_atomically(path, source.read_bytes())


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
