"""Compiled code on disk, under a digest of all the sources that went into it."""

import contextlib
import functools
import hashlib
import inspect
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core.caching import FunctionCache

_KERNELS = Path(__file__).parent
_announcers: list[Callable[[], None]] = []


def keep_on_disk(dispatcher: Any) -> None:
    # Numba reads its setting when a cache is made, so other users of Numba are not affected.
    setting = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(cache_folder(Path(inspect.getfile(dispatcher.py_func))))
    try:
        with contextlib.suppress(RuntimeError):  # no folder can be written
            dispatcher._cache = _ForgivingCache(dispatcher.py_func)
    finally:
        numba.config.CACHE_DIR = setting


def cache_folder(source: Path) -> Path:
    """Where the kernels in this file are kept: with all the others of its engine."""
    root = os.environ.get("LOVELETTER_CACHE") or platformdirs.user_cache_dir("loveletter")
    engine = next((up for up in source.parents if up.parent == _KERNELS.parent), source.parent)
    return Path(root) / f"{engine.name}-{_digest(engine)}"


@contextlib.contextmanager
def announcing_compilation(announce: Callable[[], None]) -> Iterator[None]:
    """Calls `announce` the first time that a kernel is not found in the cache."""
    _announcers.append(functools.cache(announce))
    try:
        yield
    finally:
        _announcers.pop()


@functools.cache
def _digest(engine: Path) -> str:
    """Numba notices neither edits to helpers in other files nor a change of bounds checking."""
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for source in [*sorted(_KERNELS.glob("*.py")), *sorted(engine.rglob("*.py"))]:
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A damaged entry or a full disk costs a compilation and nothing more."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            if (compiled := super().load_overload(signature, context)) is not None:
                return compiled
        except Exception:
            with contextlib.suppress(OSError):
                self.flush()
        for announce in _announcers:
            announce()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):
            super().save_overload(signature, compiled)
