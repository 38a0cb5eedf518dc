"""How a kernel's parts become machine code. The first run after an install waits for this.

Numba optimises and assembles each function together with all that it calls, and then does so again for each
caller. Here that is done once, for the kernel that Python calls.
"""

from typing import Any

import llvmlite
from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

_CAN_MARK = not llvmlite.__version__.startswith("0.45.")
"""llvmlite 0.45, the last for Intel Macs, would put a function's attribute on its return value."""


class _WholeKernel(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        # For size: unrolling takes long to compile, and slows our loops, most of which have a few turns.
        for function in self._final_module.functions:
            if _CAN_MARK and not function.is_declaration:
                function.add_function_attribute("optsize")
            # LLVM may then drop the arguments that a part doesn't read, such as most fields of an array.
            if function.linkage == Linkage.linkonce_odr and not function.name.startswith("NRT_"):
                function.linkage = Linkage.internal
        super()._optimize_final_module()


class _Part(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        """Keep the code for the callers, and leave LLVM nothing to assemble."""
        self._shared_module = self._final_module.clone()
        for kept, own in zip(self._shared_module.functions, self._final_module.functions, strict=True):
            if not own.is_declaration:
                kept.linkage, own.linkage = "linkonce_odr", "available_externally"


class KernelCompiler(Compiler):
    """Numba's compiler, but a function with no entry for Python is only a part of its callers."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        kind = _Part if self.state.flags.no_cpython_wrapper else _WholeKernel
        self.state.library = kind(self.state.targetctx.codegen(), "nncorr")
        self.state.library.enable_object_caching()
