"""Decorators for kernels whose loops run over a handful of cards or seats.

Unrolling and vectorising such loops makes code that is larger and no faster, so these optimise
for size, which also keeps the compile time to seconds. As in `unsigned`, an array's index never
counts from the end.
"""

from typing import Any

from loveletter.kernels import decorators
from loveletter.kernels.decorators import Function
from loveletter.kernels.unsigned import LowerUnsigned, compiled_by, compiler_with


def inline(function: Function) -> Function:
    """A helper that is compiled into its callers."""
    return compiled_by(_COMPILER, decorators.inline(function))


def kernel(function: Function) -> Function:
    """An entry point, cached on disk. `link` must have run before it is first called."""
    return compiled_by(_COMPILER, decorators.hot_kernel(function))


class _LowerForSize(LowerUnsigned):
    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        self.function.attributes.add("optsize")


_COMPILER = compiler_with(_LowerForSize)
