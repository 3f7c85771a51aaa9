"""A row of the network as one vector value."""

import functools
import operator
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model
from numpy.typing import NDArray

WIDTH = 48

Floats = NDArray[np.float32]


class Vector(Protocol):
    """`WIDTH` float32 lanes. A number beside a vector stands in every lane."""

    def __add__(self, other: "Vector") -> "Vector": ...
    def __mul__(self, other: "Vector | float") -> "Vector": ...


# LLVM takes a vector apart, lane by lane, unless its length is a power of two.
_PART = ir.VectorType(ir.FloatType(), 16)
_PARTS = ir.ArrayType(_PART, WIDTH // 16)
_INDEX = ir.IntType(32)


class _VectorType(types.Type):  # type: ignore[misc]
    pass


_vector = _VectorType("SampledVector")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _PARTS))


def _parts(context: Any, builder: Any, value: Any, kind: Any) -> list[Any]:
    """The parts of a vector, pointers to those of a row, or a number in every lane."""
    if isinstance(kind, types.Array):
        data = context.make_array(kind)(context, builder, value).data
        first = builder.bitcast(data, _PART.as_pointer())
        return [builder.gep(first, [_INDEX(part)]) for part in range(_PARTS.count)]
    if isinstance(kind, types.Number):
        number = context.cast(builder, value, kind, types.float32)
        first = builder.insert_element(_PART(ir.Undefined), number, _INDEX(0))
        lanes = builder.shuffle_vector(first, first, ir.VectorType(_INDEX, _PART.count)(None))
        return [lanes] * int(_PARTS.count)
    return list(cgutils.unpack_tuple(builder, value))


def _part_by_part(emit: Callable[..., Any], result: Any = _vector) -> Any:
    """A compiled function of one argument or two, from one that emits LLVM for a part of each."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = [_parts(context, builder, *p) for p in zip(values, signature.args, strict=True)]
        parts = [emit(builder, *part) for part in zip(*operands, strict=True)]
        if result == types.float32:
            return _sum_lanes(builder, functools.reduce(builder.fadd, parts))
        return cgutils.pack_array(builder, parts) if result == _vector else None

    if emit.__code__.co_argcount == 2:
        return intrinsic(lambda _, a: (result(a), generate))
    return intrinsic(lambda _, a, b: (result(a, b), generate))


def _sum_lanes(builder: Any, part: Any) -> Any:
    number = ir.FloatType()
    kind, name = ir.FunctionType(number, [number, _PART]), "llvm.vector.reduce.fadd.v16f32"
    reduce = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(reduce, [number(-0.0), part], fastmath=["reassoc"])


def _where_positive(builder: Any, test: Any, part: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", test, _PART(None)), part, _PART(None))


def _define_operator(name: str) -> None:
    apply = _part_by_part(lambda b, x, y: getattr(b, f"f{name}")(x, y, flags=["contract"]))
    for function in (getattr(operator, name), getattr(operator, f"i{name}")):
        overload(function, jit_options={"forceinline": True})(
            lambda a, b: (lambda a, b: apply(a, b)) if a == _vector else None
        )


_define_operator("add")
_define_operator("mul")

splat: Callable[[float], Vector] = _part_by_part(lambda _, part: part)
total: Callable[[Vector], np.float32] = _part_by_part(lambda _, part: part, types.float32)
where_positive: Callable[[Vector, Vector], Vector] = _part_by_part(_where_positive)
"""The second vector, with zero in the lanes where the first is not positive."""

# A row is `WIDTH` contiguous numbers.
load: Callable[[Floats], Vector] = _part_by_part(lambda builder, row: builder.load(row, align=4))
store: Callable[[Floats, Vector], None] = _part_by_part(
    lambda builder, row, part: builder.store(part, row, align=4), types.void
)


def aligned(numbers: Floats) -> Floats:
    """A copy that starts on a cache line, from which vectors load twice as fast."""
    memory = np.empty(numbers.size + 16, np.float32)
    start = -memory.ctypes.data % 64 // 4
    copy = memory[start : start + numbers.size].reshape(numbers.shape)
    copy[...] = numbers
    return copy
