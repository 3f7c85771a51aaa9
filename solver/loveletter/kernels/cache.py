"""Compiled code on disk, under a digest of all the sources that went into it.

Numba's own cache misses edits to helpers in other files, runs whatever bytes it finds, and moves to
other folders when it cannot write. Here each compiled function is one file that carries its own
checksum, and whose name says all that the code depends on. So a cache can be read-only, copied, or
shared by several kinds of processor.
"""

import contextlib
import functools
import hashlib
import inspect
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching, compiler, serialize

from loveletter._files import write_atomically
from loveletter.errors import LoveLetterError

_KERNELS = Path(__file__).parent
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_MUST_SAVE = ContextVar("must_save", default=False)
_announcers: list[Callable[[], None]] = []


def keep_on_disk(dispatcher: Any) -> None:
    dispatcher._cache = _Cache(dispatcher.py_func)


def cache_root() -> Path:
    return Path(os.environ.get("LOVELETTER_CACHE") or platformdirs.user_cache_dir("loveletter"))


def cache_folder(source: Path) -> Path:
    """Where the kernels in this file are kept: with all the others of its folder."""
    core = source.parent
    return cache_root() / f"{core.parent.name}-{_digest(core)}"


@contextlib.contextmanager
def announcing_compilation(announce: Callable[[], None]) -> Iterator[None]:
    """Calls `announce` the first time that a kernel is not found in the cache."""
    _announcers.append(functools.cache(announce))
    try:
        yield
    finally:
        _announcers.pop()


@contextlib.contextmanager
def insisting_on_saving() -> Iterator[None]:
    """Within this, compiled code that cannot be written is an error."""
    token = _MUST_SAVE.set(True)
    try:
        yield
    finally:
        _MUST_SAVE.reset(token)


@functools.cache
def _digest(core: Path) -> str:
    versions = numba.__version__, sys.implementation.cache_tag, numba.config.BOUNDSCHECK
    digest = hashlib.sha256(repr(versions).encode())
    for source in [*sorted(_KERNELS.glob("*.py")), *sorted(core.glob("*.py"))]:
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


class _Cache(caching.NullCache):  # type: ignore[misc]
    """A damaged file or a full disk costs a compilation and nothing more."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__name__}"
        self._folder = cache_folder(Path(inspect.getfile(function)))

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        with contextlib.suppress(OSError):
            stored = self._path(signature, context.codegen()).read_bytes()
            checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if hashlib.sha256(code).digest() == checksum:
                return compiler.CompileResult._rebuild(context, *pickle.loads(code))
        for announce in _announcers:
            announce()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses in this process
            return
        code = serialize.dumps(compiled._reduce())
        path = self._path(signature, compiled.codegen)
        try:
            write_atomically(path, hashlib.sha256(code).digest() + code)
        except LoveLetterError:
            if _MUST_SAVE.get():
                raise

    def _path(self, signature: Any, codegen: Any) -> Path:
        processor = codegen.magic_tuple()
        variant = hashlib.sha256(f"{signature} {processor}".encode()).hexdigest()[:16]
        return self._folder / f"{self._name}-{variant}.code"
