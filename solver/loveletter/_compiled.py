"""Numba's decorators as both engines use them, and the cache of compiled code."""

import contextlib
import functools
import hashlib
import inspect
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])
_announcers: list[Callable[[], None]] = []


def inline(function: Function) -> Function:
    """A helper that is compiled into its callers. It cannot allocate arrays."""
    return _compile(function, forceinline=True, _nrt=False, no_cpython_wrapper=True)


def helper(function: Function) -> Function:
    """A function that only compiled code calls, and that may allocate."""
    return _compile(function, no_cpython_wrapper=True)


def kernel(function: Function) -> Function:
    """An entry point that may allocate. It is cached on disk and releases the GIL."""
    return _cached(_compile(function, nogil=True))


def hot_kernel(function: Function) -> Function:
    """A `kernel` that cannot allocate, and is faster for counting no references."""
    return _cached(_compile(function, nogil=True, _nrt=False))


def cache_folder(package: Path) -> Path:
    """Where the compiled code of the package in this folder is kept."""
    root = os.environ.get("LOVELETTER_CACHE") or platformdirs.user_cache_dir("loveletter")
    return Path(root) / f"{package.name}-{_digest(package)}"


@contextlib.contextmanager
def announcing_compilation(announce: Callable[[], None]) -> Iterator[None]:
    """Calls `announce` the first time that a kernel is not found in the cache."""
    _announcers.append(functools.cache(announce))
    try:
        yield
    finally:
        _announcers.pop()


def _compile(function: Function, **options: Any) -> Function:
    return cast(
        Function, numba.njit(error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    )


@functools.cache
def _digest(package: Path) -> str:
    """Numba notices neither edits to helpers in other files nor a change of bounds checking."""
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for source in [Path(__file__), *sorted(package.glob("*.py"))]:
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


def _cached(compiled: Function) -> Function:
    dispatcher: Any = compiled
    # Numba reads its setting when a cache is made, so other users of Numba are not affected.
    setting = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(cache_folder(Path(inspect.getfile(dispatcher.py_func)).parent))
    try:
        with contextlib.suppress(RuntimeError):  # no folder can be written
            dispatcher._cache = _ForgivingCache(dispatcher.py_func)
    finally:
        numba.config.CACHE_DIR = setting
    return compiled
