"""Decorators for kernels whose loops run over a handful of cards or seats.

Unrolling and vectorising such loops makes code that is larger and no faster, so these optimise
for size, which also keeps the compile time to seconds.

An array's index is a plain number, and never counts from the end: checking for that made the
kernels half as slow again.
"""

import gc
from types import SimpleNamespace
from typing import Any, cast

import numba
from numba.core import codegen, compiler, compiler_machinery, lowering, typed_passes, untyped_passes

from loveletter.kernels import decorators
from loveletter.kernels.decorators import Function


def inline(function: Function) -> Function:
    """A helper that is compiled into its callers."""
    return _for_size(decorators.inline(function))


def kernel(function: Function) -> Function:
    """An entry point, cached on disk. `link` must have run before it is first called."""
    return _for_size(decorators.hot_kernel(function))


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


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _LoweringForSize(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "lowering_for_size"
    lowering_class = _LowerForSize

    def run_pass(self, state: Any) -> Any:
        kind = _HelperLibrary if state.flags.forceinline else _KernelLibrary
        state.library = kind(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        return super().run_pass(state)


# These are for closures and for expressions on whole arrays, which kernels do not have.
_NEEDLESS = untyped_passes.InlineClosureLikes, typed_passes.NopythonRewrites


class _CompilerForSize(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        """Compiling makes many objects that last, and sweeping them took a tenth of its time."""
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
            (_LoweringForSize if step is typed_passes.NativeLowering else step, description)
            for step, description in pipeline.passes
            if step not in _NEEDLESS
        ]
        pipeline.finalize()
        return [pipeline]


def _for_size(dispatcher: Function) -> Function:
    cast(Any, dispatcher)._compiler.pipeline_class = _CompilerForSize
    return dispatcher
