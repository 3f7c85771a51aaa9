"""Counters that threads share, as the elements of an int64 array."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.gep(data, [values[1]])


def _count_up(_: Any, counters: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        one = context.get_constant(types.int64, 1)
        address = _address(context, builder, signature, values)
        return builder.atomic_rmw("add", address, one, "acq_rel")

    return types.int64(counters, types.int64), generate


def _read(_: Any, counters: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load_atomic(_address(context, builder, signature, values), "acquire", 8)

    return types.int64(counters, types.int64), generate


count_up: Callable[[NDArray[np.int64], int], int] = intrinsic(_count_up)
"""Adds one, and gives what was there before."""
read: Callable[[NDArray[np.int64], int], int] = intrinsic(_read)
"""A thread that sees a count also sees all that was written before it was counted."""
