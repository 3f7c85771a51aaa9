"""Kernels that are compiled once, and that other kernels call by name.

Numba would compile a function again as part of each caller, so the large ones are `shared`.
"""

import functools
import threading
from typing import Any, cast, get_type_hints

import llvmlite.binding
import numba
from numba.core import cgutils
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import lower_builtin

from loveletter.kernels.compact import kernel
from loveletter.kernels.decorators import Function
from loveletter.kernels.rows import Floats

_unlinked: dict[str, tuple[Any, Any]] = {}
_linking = threading.Lock()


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
