"""Functions that only kernels call. Each is typed once, and optimised only inside its kernel.

Numba would build machine code for every one on its own, and again for each constant among its
arguments. That took two thirds of a first run's wait.
"""

from collections.abc import Callable
from typing import Any

from llvmlite.binding import Linkage
from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher


class _ForLinking(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # keeps a copy for the callers
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = Linkage.available_externally  # so no code is emitted
        super()._finalize_final_module()


class _Compiler(Compiler):
    def define_pipelines(self) -> Any:
        self.state.library = _ForLinking(self.state.targetctx.codegen(), "inner")
        return super().define_pipelines()


class _Called(CPUDispatcher):
    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(tuple(map(types.unliteral, args)), kws)


def for_kernels(function: Callable[..., Any], **options: Any) -> Any:
    options |= {"nopython": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return _Called(function, targetoptions=options, pipeline_class=_Compiler)
