"""Vector values for the sampled engine: a row of a network, or a number for each kind of card."""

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
KINDS = 17

Floats = NDArray[np.float32]


class Vector(Protocol):
    """`WIDTH` or `KINDS` float32 lanes. A number to the right of a vector stands in every lane."""

    def __add__(self, other: "Vector | float") -> "Vector": ...
    def __sub__(self, other: "Vector | float") -> "Vector": ...
    def __mul__(self, other: "Vector | float") -> "Vector": ...
    def __truediv__(self, other: "Vector | float") -> "Vector": ...


_PART = 16  # LLVM takes a vector apart, lane by lane, unless its length is a power of two.
_FLOAT, _INDEX = ir.FloatType(), ir.IntType(32)


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, lanes: int) -> None:
        super().__init__(f"Lanes{lanes}")
        starts = range(0, lanes, _PART)
        self.parts = [ir.VectorType(_FLOAT, min(_PART, lanes - start)) for start in starts]


register_model(_VectorType)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, ir.LiteralStructType(kind.parts))
)
_ROW, _BY_CARD = _VectorType(WIDTH), _VectorType(KINDS)


def _parts(context: Any, builder: Any, vector: _VectorType, value: Any, kind: Any) -> list[Any]:
    """The parts of a vector, pointers to those of an array, or a number in every lane."""
    if isinstance(kind, types.Array):
        data = context.make_array(kind)(context, builder, value).data
        starts = (builder.gep(data, [_INDEX(_PART * n)]) for n in range(len(vector.parts)))
        kinds = (ir.VectorType(data.type.pointee, p.count).as_pointer() for p in vector.parts)
        return [*map(builder.bitcast, starts, kinds)]
    if isinstance(kind, types.Number | types.Boolean):
        number = context.cast(builder, value, kind, types.float32)
        first = builder.insert_element(vector.parts[0](ir.Undefined), number, _INDEX(0))
        lanes = (ir.VectorType(_INDEX, part.count)(None) for part in vector.parts)
        return [builder.shuffle_vector(first, first, each) for each in lanes]
    return list(cgutils.unpack_tuple(builder, value))


def _part_by_part(emit: Callable[..., Any], vector: Any = None, result: Any = None) -> Any:
    """A compiled function of one argument or two, from one that emits LLVM for a part of each.

    Its vectors are of the kind that it is given, unless `vector` says which.
    """

    def typed(*arguments: Any) -> Any:
        kind = vector or next(each for each in arguments if isinstance(each, _VectorType))

        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            pairs = zip(values, arguments, strict=True)
            operands = [_parts(context, builder, kind, *pair) for pair in pairs]
            parts = [emit(builder, *part) for part in zip(*operands, strict=True)]
            return None if result else cgutils.make_anonymous_struct(builder, parts)

        return (result or kind)(*arguments), generate

    if emit.__code__.co_argcount == 2:
        return intrinsic(lambda _, a: typed(a))
    return intrinsic(lambda _, a, b: typed(a, b))


def _folded(combine: Callable[..., Any]) -> Any:
    """A compiled function that combines all the lanes of a vector, half with half."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        parts, both = cgutils.unpack_tuple(builder, values[0]), functools.partial(combine, builder)
        left = functools.reduce(both, (part for part in parts if part.type.count == _PART))
        while half := left.type.count // 2:
            lanes = (ir.VectorType(_INDEX, half)([*range(n, n + half)]) for n in (0, half))
            left = both(*(builder.shuffle_vector(left, left, each) for each in lanes))
        left = functools.reduce(both, (part for part in parts if part.type.count == 1), left)
        return builder.extract_element(left, _INDEX(0))

    return intrinsic(lambda _, vector: (types.float32(vector), generate))


def _where(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(sign, a, b), a, b)


def _where_positive(builder: Any, test: Any, part: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", test, part.type(None)), part, part.type(None))


def _load(builder: Any, pointer: Any) -> Any:
    part = builder.load(pointer, align=1)
    floats = ir.VectorType(_FLOAT, part.type.count)
    return part if part.type == floats else builder.sitofp(part, floats)


def _members(context: Any, builder: Any, _: Any, values: Any) -> Any:
    parts, bits = [], values[0]
    for part in _BY_CARD.parts:
        flags = ir.VectorType(ir.IntType(1), part.count)
        chosen = builder.bitcast(builder.trunc(bits, ir.IntType(part.count)), flags)
        parts.append(builder.select(chosen, part([1.0] * part.count), part(None)))
        bits = builder.lshr(bits, bits.type(_PART))
    return cgutils.make_anonymous_struct(builder, parts)


def _positives(context: Any, builder: Any, _: Any, values: Any) -> Any:
    lanes = ir.IntType(64)(0)
    for part in reversed(cgutils.unpack_tuple(builder, values[0])):
        flags = builder.bitcast(builder.fcmp_ordered(">", part, part.type(None)), ir.IntType(_PART))
        lanes = builder.or_(builder.shl(lanes, lanes.type(_PART)), builder.zext(flags, lanes.type))
    return lanes


def _define_operator(name: str, instruction: str) -> None:
    apply = _part_by_part(lambda b, x, y: getattr(b, instruction)(x, y, flags=["contract"]))
    for function in (getattr(operator, name), getattr(operator, f"i{name}")):
        overload(function, jit_options={"forceinline": True})(
            lambda a, b: (lambda a, b: apply(a, b)) if isinstance(a, _VectorType) else None
        )


_define_operator("add", "fadd")
_define_operator("sub", "fsub")
_define_operator("mul", "fmul")
_define_operator("truediv", "fdiv")

splat: Callable[[float], Vector] = _part_by_part(lambda _, part: part, _ROW)
load: Callable[[Floats], Vector] = _part_by_part(_load, _ROW)
"""Of `WIDTH` contiguous numbers."""
by_card: Callable[[NDArray[Any]], Vector] = _part_by_part(_load, _BY_CARD)
"""Of `KINDS` contiguous numbers, which may be integers."""
members: Callable[[int], Vector] = intrinsic(lambda _, cards: (_BY_CARD(types.int64), _members))
"""1 for each card of a set, and 0 for the others."""
store: Callable[[Floats, Vector], None] = _part_by_part(
    lambda builder, row, part: builder.store(part, row, align=4), result=types.void
)

total: Callable[[Vector], float] = _folded(lambda builder, a, b: builder.fadd(a, b))
largest: Callable[[Vector], float] = _folded(_where(">"))
positives: Callable[[Vector], int] = intrinsic(lambda _, row: (types.int64(_ROW), _positives))
"""The set of a row's lanes that are above zero."""
at_least: Callable[[Vector, float], Vector] = _part_by_part(_where(">"))
at_most: Callable[[Vector, float], Vector] = _part_by_part(_where("<"))
where_positive: Callable[[Vector, Vector], Vector] = _part_by_part(_where_positive)
"""The second vector, with zero in the lanes where the first is not positive."""


def aligned(numbers: Floats) -> Floats:
    """A copy that starts on a cache line, from which vectors load twice as fast."""
    memory = np.empty(numbers.size + 16, np.float32)
    start = -memory.ctypes.data % 64 // 4
    copy = memory[start : start + numbers.size].reshape(numbers.shape)
    copy[...] = numbers
    return copy
