"""Values for compiled code: a vector has a lane for each card, and a matrix is eight such rows.

Sets of lanes are integers, in which bit `i` is lane `i`. Sets of entries have bit `8 * row + lane`.
"""

from collections.abc import Callable, Iterator
from typing import Any, Protocol, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from loveletter.kernels import simd_llvm as llvm
from loveletter.kernels.simd_llvm import CARDS, FLOAT, INT, MATRIX, VEC, WIDEST, operation


class _Arithmetic(Protocol):
    """Lane by lane. On the right, a number fills every lane and a vector every row."""

    def __add__(self, other: "Self | Vec | float") -> Self: ...
    def __sub__(self, other: "Self | Vec | float") -> Self: ...
    def __mul__(self, other: "Self | Vec | float") -> Self: ...
    def __truediv__(self, other: "Self | Vec | float") -> Self: ...


class Vec(_Arithmetic, Protocol):
    def __getitem__(self, lane: int) -> float: ...


class Matrix(_Arithmetic, Protocol):
    def __getitem__(self, row: int) -> Vec: ...


_Value = TypeVar("_Value", Vec, Matrix)


class _Values(Protocol[_Value]):
    def __getitem__(self, index: int) -> _Value: ...
    def __setitem__(self, index: int, value: _Value) -> None: ...


Vecs: TypeAlias = _Values[Vec]
Floats: TypeAlias = NDArray[np.float32]
"""How Python holds vectors, as float32[n, 8], or matrices, as float32[n, 8, 8]."""


def zero_rows(count: int) -> Floats:
    """Zeros that start on a cache line, so that no row straddles two."""
    raw = np.zeros(8 * count + 16, np.float32)
    start = -raw.ctypes.data % 64 // 4
    return raw[start : start + 8 * count].reshape(count, 8)


def zero_matrices(count: int) -> Floats:
    return zero_rows(8 * count).reshape(count, 8, 8)


# These views do not keep their array alive: use them on arguments, not on local arrays.
vectors: Callable[[Floats], Vecs] = llvm.view_as(VEC)
matrices: Callable[[Floats | Vecs], _Values[Matrix]] = llvm.view_as(MATRIX)
scratch: Callable[[int], Vecs] = llvm.scratch
"""A constant number of uninitialised vectors on the caller's stack. Never return them."""
prefetch: Callable[[Any, int, int], None] = llvm.prefetch
"""Starts to load a constant number of cache lines at an index, which may be out of bounds."""

splat: Callable[[float], Vec] = operation(VEC, [VEC], llvm.same)
in_rows: Callable[[Vec | float], Matrix] = operation(MATRIX, [MATRIX], llvm.same)
"""The matrix whose every row is this."""
in_lanes: Callable[[Vec], Matrix] = operation(MATRIX, [VEC], llvm.in_lanes)
"""The matrix whose every column is this."""
transposed: Callable[[Matrix], Matrix] = operation(MATRIX, [MATRIX], llvm.transposed)

only: Callable[[Vec | float, int], Vec] = operation(VEC, [VEC, INT], llvm.only)
"""Keeps a set of lanes, and zeroes the rest."""
entries: Callable[[Matrix, int], Matrix] = operation(MATRIX, [MATRIX, INT], llvm.only)
"""Keeps a set of entries, and zeroes the rest."""

vsum: Callable[[Vec], float] = operation(FLOAT, [VEC], llvm.fold(llvm.add, 4, 2, 1))
largest: Callable[[Vec], float] = operation(FLOAT, [VEC], llvm.fold(llvm.larger, 4, 2, 1))
sum_rows: Callable[[Matrix], Vec] = operation(VEC, [MATRIX], llvm.fold(llvm.add, 32, 16, 8))
"""Adds the rows together, which gives a sum for each lane."""
sum_lanes: Callable[[Matrix], Vec] = operation(VEC, [MATRIX], llvm.fold(llvm.add, 1, 1, 1))
"""Adds the lanes together, which gives a sum for each row."""

vmax: Callable[[_Value, _Value | float], _Value] = operation(WIDEST, [WIDEST] * 2, llvm.larger)
greater: Callable[[Vec | Matrix, Vec | float], int] = operation(INT, [WIDEST] * 2, llvm.where(">"))
"""The set of lanes, or of entries, in which the first argument is greater."""
equal: Callable[[Vec, Vec], int] = operation(INT, [VEC] * 2, llvm.where("=="))
if_positive: Callable[[Vec, Vec | float, Vec | float], Vec] = operation(
    VEC, [VEC] * 3, llvm.if_positive
)
whole_part: Callable[[Vec], Vec] = operation(VEC, [VEC], llvm.whole_part)

size: Callable[[int], int] = operation(INT, [INT], llvm.count_bits)
"""How many members a set has."""
each: Callable[[int], Iterator[int]] = operation(CARDS, [INT], llvm.start_iterating)
"""The members of a set, lowest first."""
stir: Callable[[int, int], int] = operation(INT, [INT, INT], llvm.stir)
"""Adds a number to a 64-bit hash."""
stir_lanes: Callable[[int, Vec], int] = operation(INT, [INT, VEC], llvm.stir_lanes)
