"""The Numba types behind `simd`, and the LLVM instructions of each of its operations.

They use only generic vector instructions, which LLVM maps to whatever the processor has. Masks and
transposing are each written in two ways, since what suits AVX-512 is slow on all else.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.registry import cpu_target
from numba.extending import intrinsic, lower_builtin, models, overload, register_model
from numba.np.arrayobj import populate_array

_I8, _I32, _I64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)


class _Floats(types.Type):  # type: ignore[misc]
    def __init__(self, count: int) -> None:
        super().__init__(f"Floats{count}")
        self.storage = ir.VectorType(ir.FloatType(), count)


class _Cards(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Cards", types.int64)
        self.storage = _I64.as_pointer()


class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, kind.storage)


register_model(_Floats)(_Model)
register_model(_Cards)(_Model)
VEC, MATRIX, CARDS, INT, FLOAT = _Floats(8), _Floats(64), _Cards(), types.int64, types.float32
WIDEST = object()
"""Stands for the type of an operation's first argument, or `VEC` if that is a number."""


def operation(result: Any, wanted: list[Any], emit: Callable[..., Any]) -> Any:
    """An intrinsic that converts its arguments to the `wanted` types and passes them to `emit`."""

    def typed(*given: Any) -> Any:
        widest = MATRIX if given[0] == MATRIX else VEC
        returned, *kinds = (widest if kind is WIDEST else kind for kind in [result, *wanted])

        def codegen(context: Any, builder: Any, _: Any, values: Any) -> Any:
            arguments = zip(values, given, kinds, strict=True)
            return emit(builder, *(_convert(context, builder, *each) for each in arguments))

        return returned(*given), codegen

    by_count = [
        lambda _, a: typed(a),
        lambda _, a, b: typed(a, b),
        lambda _, a, b, c: typed(a, b, c),
    ]
    return intrinsic(by_count[len(wanted) - 1])


def _convert(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    """A number stands for itself in every lane, and a vector for itself in every row."""
    if given == wanted or not isinstance(wanted, _Floats):
        return context.cast(builder, value, given, wanted)
    if given != VEC:
        number = context.cast(builder, value, given, FLOAT)
        value = builder.insert_element(ir.VectorType(number.type, 1)(ir.Undefined), number, _I32(0))
    return _shuffle(builder, value, [i % value.type.count for i in range(wanted.storage.count)])


def _shuffle(builder: Any, value: Any, order: list[int]) -> Any:
    return _pick(builder, value, value, order)


def _define(symbol: Any, kinds: list[Any], implementation: Any) -> None:
    def apply(a: Any, b: Any) -> Any:
        return implementation(a, b)

    def choose(a: Any, b: Any) -> Any:
        return apply if a in kinds else None

    overload(symbol, jit_options={"forceinline": True, "_nrt": False})(choose)


def _arithmetic(name: str, instruction: str) -> None:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        return getattr(builder, instruction)(a, b, flags=["contract", "nsz"])

    for symbol in (getattr(operator, name), getattr(operator, f"i{name}")):
        _define(symbol, [VEC, MATRIX], operation(WIDEST, [WIDEST, WIDEST], emit))


def _row(builder: Any, matrix: Any, row: Any) -> Any:
    with builder.goto_entry_block():
        rows = builder.alloca(VEC.storage, 8)
        rows.align = 64
    builder.store(matrix, builder.bitcast(rows, matrix.type.as_pointer()), align=64)
    return builder.load(builder.gep(rows, [builder.and_(row, _I64(7))]))


def _next_card(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    cards = builder.load(values[0])
    result.set_valid(cgutils.is_true(builder, cards))
    result.yield_(builder.cttz(cards, cgutils.false_bit))
    builder.store(builder.and_(cards, builder.sub(cards, _I64(1))), values[0])


_arithmetic("add", "fadd")
_arithmetic("sub", "fsub")
_arithmetic("mul", "fmul")
_arithmetic("truediv", "fdiv")
_define(operator.getitem, [VEC], operation(FLOAT, [VEC, INT], ir.IRBuilder.extract_element))
_define(operator.getitem, [MATRIX], operation(VEC, [MATRIX, INT], _row))
lower_builtin("iternext", _Cards)(iternext_impl(RefType.UNTRACKED)(_next_card))
start_iterating = cgutils.alloca_once_value
count_bits = ir.IRBuilder.ctpop


def same(_: Any, value: Any) -> Any:
    return value


def add(builder: Any, a: Any, b: Any) -> Any:
    return builder.fadd(a, b)


def larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _halve(builder: Any, combine: Any, value: Any, step: int) -> Any:
    """Combines the elements whose indices differ by the bit `step`."""
    low = [i for i in range(value.type.count) if not i & step]
    high = [i + step for i in low]
    return combine(builder, _shuffle(builder, value, low), _shuffle(builder, value, high))


def fold(combine: Any, *steps: int) -> Any:
    def emit(builder: Any, value: Any) -> Any:
        for step in steps:
            value = _halve(builder, combine, value, step)
        return builder.extract_element(value, _I32(0)) if value.type.count == 1 else value

    return emit


def in_lanes(builder: Any, vector: Any) -> Any:
    return _shuffle(builder, vector, [i // 8 for i in range(64)])


def _has_avx512() -> bool:
    _, _, features = cpu_target.target_context.codegen().magic_tuple()
    return "+avx512f" in features


def _pick(builder: Any, a: Any, b: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(_I32, len(order))(order))


def _joined(builder: Any, parts: list[Any]) -> Any:
    while len(parts) > 1:
        order = list(range(2 * parts[0].type.count))
        parts = [_pick(builder, a, b, order) for a, b in zip(parts[::2], parts[1::2], strict=True)]
    return parts[0]


def transposed(builder: Any, matrix: Any) -> Any:
    if _has_avx512():
        return _shuffle(builder, matrix, [i % 8 * 8 + i // 8 for i in range(64)])
    # Three rounds of shuffles of two rows, each of which is one instruction.
    rows = [_shuffle(builder, matrix, list(range(8 * row, 8 * row + 8))) for row in range(8)]
    for step, low, shift in (
        (1, [0, 8, 1, 9, 4, 12, 5, 13], 2),
        (2, [0, 1, 8, 9, 4, 5, 12, 13], 2),
        (4, [0, 1, 2, 3, 8, 9, 10, 11], 4),
    ):
        orders = low, [lane + shift for lane in low]
        rows = [
            _pick(builder, rows[row & ~step], rows[row | step], orders[row & step > 0])
            for row in range(8)
        ]
    return _joined(builder, [rows[row] for row in (0, 2, 1, 3, 4, 6, 5, 7)])


def only(builder: Any, value: Any, bits: Any) -> Any:
    count = value.type.count
    if _has_avx512():
        bits = builder.trunc(bits, ir.IntType(count))
        chosen = builder.bitcast(bits, ir.VectorType(ir.IntType(1), count))
        return builder.select(chosen, value, value.type(None))
    rows = [_lane_mask(builder, builder.lshr(bits, _I64(first))) for first in range(0, count, 8)]
    mask = _joined(builder, rows)
    return builder.bitcast(builder.and_(builder.bitcast(value, mask.type), mask), value.type)


def _lane_mask(builder: Any, bits: Any) -> Any:
    """Ones throughout the lanes of the lowest eight bits, from a table."""
    table = builder.module.globals.get("lane_masks")
    if table is None:
        mask = ir.VectorType(_I32, 8)
        masks = [mask([-(lanes >> lane & 1) for lane in range(8)]) for lanes in range(256)]
        table = ir.GlobalVariable(builder.module, ir.ArrayType(mask, 256), "lane_masks")
        table.initializer = table.value_type(masks)
        table.linkage, table.global_constant, table.align = "linkonce_odr", True, 64
    return builder.load(builder.gep(table, [_I64(0), builder.and_(bits, _I64(255))]))


def where(comparison: str) -> Any:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        chosen = builder.fcmp_ordered(comparison, a, b)
        return builder.zext(builder.bitcast(chosen, ir.IntType(a.type.count)), _I64)

    return emit


def if_positive(builder: Any, test: Any, yes: Any, no: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", test, test.type(None)), yes, no)


def whole_part(builder: Any, vector: Any) -> Any:
    return builder.sitofp(builder.fptosi(vector, ir.VectorType(_I32, 8)), vector.type)


def stir(builder: Any, state: Any, word: Any) -> Any:
    state = builder.mul(builder.xor(state, word), _I64(0x9E3779B97F4A7C15))
    return builder.xor(state, builder.lshr(state, _I64(32)))


def stir_lanes(builder: Any, state: Any, vector: Any) -> Any:
    words = builder.bitcast(vector, ir.VectorType(_I64, 4))
    for i in range(4):
        state = stir(builder, state, builder.extract_element(words, _I32(i)))
    return stir(builder, state, _I64(0))


def _array_of(kind: Any) -> Any:
    return types.Array(kind, 1, "C", aligned=False)


def _view(context: Any, builder: Any, kind: Any, data: Any, length: Any) -> Any:
    view, width = context.make_array(_array_of(kind))(context, builder), 4 * kind.storage.count
    data = builder.bitcast(data, kind.storage.as_pointer())
    populate_array(view, data, [length], [_I64(width)], width, meminfo=None)
    return view._getvalue()


def view_as(kind: Any) -> Any:
    def typed(_: Any, floats: Any) -> Any:
        def codegen(context: Any, builder: Any, _: Any, values: Any) -> Any:
            array = context.make_array(floats)(context, builder, values[0])
            size = builder.mul(array.nitems, array.itemsize)
            length = builder.udiv(size, _I64(4 * kind.storage.count))
            return _view(context, builder, kind, array.data, length)

        fits = floats.dtype in (FLOAT, VEC) and floats.layout == "C"
        return (_array_of(kind)(floats), codegen) if fits else None

    return intrinsic(typed)


def _scratch(_: Any, rows: Any) -> Any:
    def codegen(context: Any, builder: Any, *_: Any) -> Any:
        with builder.goto_entry_block():
            data = builder.alloca(VEC.storage, rows.literal_value)
            data.align = 64
        return _view(context, builder, VEC, data, _I64(rows.literal_value))

    return (_array_of(VEC)(rows), codegen) if isinstance(rows, types.IntegerLiteral) else None


def _prefetch(_: Any, array: Any, index: Any, lines: Any) -> Any:
    def codegen(context: Any, builder: Any, _: Any, values: Any) -> None:
        data = context.make_array(array)(context, builder, values[0]).data
        item = builder.gep(data, [context.cast(builder, values[1], index, INT)])
        start = builder.bitcast(item, _I8.as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [start.type, _I32, _I32, _I32])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for line in range(lines.literal_value):
            builder.call(hint, [builder.gep(start, [_I32(64 * line)]), _I32(0), _I32(3), _I32(1)])

    constant = isinstance(lines, types.IntegerLiteral)
    return (types.void(array, index, lines), codegen) if constant else None


scratch = intrinsic(prefer_literal=True)(_scratch)
prefetch = intrinsic(prefer_literal=True)(_prefetch)
