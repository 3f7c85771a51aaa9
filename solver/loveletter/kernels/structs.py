"""Structs that kernels take by pointer, declared as annotated classes."""

import functools
from collections.abc import Callable
from typing import Any, Self, cast, get_type_hints

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def array(kind: type, *shape: int) -> Any:
    """Declares a field that is an array of fixed shape."""
    return np.dtype((kind, shape))


class Struct:
    """A subclass names the fields. Its values are NumPy records, not instances of it."""

    @classmethod
    @functools.cache
    def dtype(cls) -> np.dtype[Any]:
        fields = [
            (name, hint.dtype() if _is_struct(hint) else getattr(cls, name, hint))
            for name, hint in get_type_hints(cls).items()
        ]
        return np.dtype((np.record, np.dtype(fields, align=True)))

    @classmethod
    def zeros(cls) -> Self:
        return cast(Self, np.zeros(1, cls.dtype())[0])


def _is_struct(hint: object) -> bool:
    return isinstance(hint, type) and issubclass(hint, Struct)


def _copy_struct(_: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        cgutils.raw_memcpy(builder, *values, cgutils.intp_t(target.size), 1)

    return (types.void(target, source), generate) if target == source else None


copy_struct: Callable[[Any, Any], None] = intrinsic(_copy_struct)
