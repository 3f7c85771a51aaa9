"""The decorators of this package, which keep its compile time to seconds.

Its loops run over a handful of cards or seats. Unrolling and vectorising them makes code that is
larger and no faster, so everything is optimised for size. And Numba compiles a function again as
part of each caller, so the large ones are `shared`: compiled once, and called by name.

An array's index is a plain number, and never counts from the end: checking for that made the
kernels half as slow again.
"""

import functools
import threading
from typing import Any, cast, get_type_hints

import llvmlite.binding
import numba
from numba.core import cgutils, compiler, compiler_machinery, lowering, typed_passes
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import lower_builtin

from loveletter import _compiled
from loveletter._compiled import Function
from loveletter.sampled.llvm import Floats

_unlinked: dict[str, tuple[Any, Any]] = {}
_linking = threading.Lock()


def inline(function: Function) -> Function:
    """A helper that is compiled into its callers."""
    return _for_size(_compiled.inline(function))


def kernel(function: Function) -> Function:
    """An entry point, cached on disk. `link` must have run before it is first called."""
    return _for_size(_compiled.hot_kernel(function))


def shared(function: Function) -> Function:
    """A kernel that others call without compiling it again. Its annotations are its types."""
    *arguments, result = map(_numba_type, get_type_hints(function).values())
    signature, symbol = result(*arguments), f"{function.__module__}.{function.__name__}"
    dispatcher = kernel(function)
    _unlinked[symbol] = dispatcher, signature

    @functools.wraps(function)
    def call(*values: Any) -> Any:
        return dispatcher(*values)

    def call_by_name(context: Any, builder: Any, _: Any, values: Any) -> Any:
        kind = context.call_conv.get_function_type(result, arguments)
        callee = cgutils.get_or_insert_function(builder.module, kind, symbol)
        status, value = context.call_conv.call_function(builder, callee, result, arguments, values)
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return value

    template = type(symbol, (ConcreteTemplate,), {"key": call, "cases": [signature]})
    infer_global(call, numba.types.Function(template))
    lower_builtin(call, *arguments)(call_by_name)
    return cast(Function, call)


def link() -> None:
    """Compiles or loads the shared kernels, and makes their names known.

    They are taken in the order of their definitions, so define a callee before its callers.
    """
    with _linking:
        for symbol, (dispatcher, signature) in list(_unlinked.items()):
            dispatcher.compile(signature)
            dispatcher.disable_compile()
            code = dispatcher.overloads[signature.args]
            address = code.library.get_pointer_to_function(code.fndesc.mangled_name)
            llvmlite.binding.add_symbol(symbol, address)
            del _unlinked[symbol]


def _numba_type(hint: Any) -> Any:
    plain = {int: numba.int64, float: numba.float64, type(None): numba.void}
    plain[Floats] = numba.float32[:, ::1]
    return plain[hint] if hint in plain else numba.from_dtype(hint.dtype())


class _LowerForSize(lowering.Lower):  # type: ignore[misc]
    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        self.function.attributes.add("optsize")

    def lower_getitem(self, result: Any, expr: Any, array: Any, index: Any, signature: Any) -> Any:
        return super().lower_getitem(result, expr, array, index, _unsigned_index(signature))

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        return super().lower_setitem(array, index, value, _unsigned_index(signature))


def _unsigned_index(signature: Any) -> Any:
    array, index, *value = signature.args
    if not isinstance(array, numba.types.Array):
        return signature
    is_tuple = isinstance(index, numba.types.BaseTuple)
    index = numba.types.UniTuple(numba.uintp, len(index)) if is_tuple else numba.uintp
    return signature.replace(args=(array, index, *value))


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _LoweringForSize(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "lowering_for_size"
    lowering_class = _LowerForSize


class _CompilerForSize(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [
            (_LoweringForSize if step is typed_passes.NativeLowering else step, description)
            for step, description in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]


def _for_size(dispatcher: Function) -> Function:
    cast(Any, dispatcher)._compiler.pipeline_class = _CompilerForSize
    return dispatcher
