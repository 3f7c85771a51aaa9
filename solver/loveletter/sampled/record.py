"""Records that kernels take by pointer, declared as annotated classes."""

import functools
from typing import Any, Self, cast, get_type_hints

import numpy as np


def array(kind: type, *shape: int) -> Any:
    """Declares a field that is an array of fixed shape."""
    return np.dtype((kind, shape))


class Record:
    """A subclass names the fields. Its values are NumPy records, not instances of it."""

    @classmethod
    @functools.cache
    def dtype(cls) -> np.dtype[Any]:
        fields = [
            (name, hint.dtype() if _is_record(hint) else getattr(cls, name, hint))
            for name, hint in get_type_hints(cls).items()
        ]
        return np.dtype((np.record, np.dtype(fields, align=True)))

    @classmethod
    def zeros(cls) -> Self:
        return cast(Self, np.zeros(1, cls.dtype())[0])


def _is_record(hint: object) -> bool:
    return isinstance(hint, type) and issubclass(hint, Record)
