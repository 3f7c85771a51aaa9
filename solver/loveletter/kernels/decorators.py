"""Numba's decorators as both engines use them."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from loveletter.kernels.cache import keep_on_disk

Function = TypeVar("Function", bound=Callable[..., Any])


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


def _compile(function: Function, **options: Any) -> Function:
    return cast(
        Function, numba.njit(error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    )


def _cached(compiled: Function) -> Function:
    keep_on_disk(compiled)
    return compiled
