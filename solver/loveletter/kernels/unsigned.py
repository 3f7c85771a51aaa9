"""Decorators for kernels in which an array's index never counts from the end.

Checking each index for that makes tight loops up to half as slow again.
"""

import gc
from types import SimpleNamespace
from typing import Any, cast

import numba
from numba.core import codegen, compiler, compiler_machinery, lowering, typed_passes, untyped_passes

from loveletter.kernels import decorators
from loveletter.kernels.decorators import Function


def inline(function: Function) -> Function:
    """A helper that is compiled into its callers. It cannot allocate arrays."""
    return compiled_by(_COMPILER, decorators.inline(function))


def hot_kernel(function: Function) -> Function:
    """An entry point, cached on disk, that cannot allocate."""
    return compiled_by(_COMPILER, decorators.hot_kernel(function))


class LowerUnsigned(lowering.Lower):  # type: ignore[misc]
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


class _KernelLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Optimised once. Numba's other passes are for reference counts, and kernels have none."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _HelperLibrary(_KernelLibrary):
    """A helper runs only as part of a kernel, so by itself it needs no optimising, and no code."""

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda *_: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


# These are for closures and for expressions on whole arrays, which kernels do not have.
_NEEDLESS = untyped_passes.InlineClosureLikes, typed_passes.NopythonRewrites


def compiler_with(lower: type) -> type:
    """A quicker compiler than Numba's own, in which `lower` turns code into LLVM."""

    @compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
    class Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
        _name = lower.__name__
        lowering_class = lower

        def run_pass(self, state: Any) -> Any:
            kind = _HelperLibrary if state.flags.forceinline else _KernelLibrary
            state.library = kind(state.targetctx.codegen(), state.func_id.func_qualname)
            state.library.enable_object_caching()
            return super().run_pass(state)

    class Compiler(compiler.Compiler):  # type: ignore[misc]
        def compile_extra(self, function: Any) -> Any:
            """Compiling makes many lasting objects, and sweeping them took a tenth of its time."""
            was_sweeping = gc.isenabled()
            gc.disable()
            try:
                return super().compile_extra(function)
            finally:
                if was_sweeping:
                    gc.enable()

        def define_pipelines(self) -> Any:
            (pipeline,) = super().define_pipelines()
            pipeline.passes = [
                (Lowering if step is typed_passes.NativeLowering else step, description)
                for step, description in pipeline.passes
                if step not in _NEEDLESS
            ]
            pipeline.finalize()
            return [pipeline]

    return Compiler


def compiled_by(pipeline: type, dispatcher: Function) -> Function:
    cast(Any, dispatcher)._compiler.pipeline_class = pipeline
    return dispatcher


_COMPILER = compiler_with(LowerUnsigned)
