"""Numba, set up once: kernels release the GIL, and are cached wherever a folder can be written."""

import contextlib
from collections.abc import Callable
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


def jit(function: Callable[..., Any], nogil: bool = True) -> Any:
    """Compile at the first call. A read-only install with no cache folder compiles in each process."""
    kernel = _compiled(function, nogil=nogil)
    with contextlib.suppress(RuntimeError):
        kernel._cache = _Cache(function)
    return kernel


def leaf(function: Callable[..., Any], nogil: bool = True) -> Any:
    """A kernel that only kernels call, and that makes no arrays.

    It skips counting references, which is slow to run, and an entry for Python, which is slow to compile.
    """
    return _compiled(function, nogil=nogil, _nrt=False, no_cpython_wrapper=True)


def bound(kernel: Any, *examples: object) -> Callable[..., Any]:
    """The kernel for arguments of exactly the examples' types, called without checking them."""
    return kernel.compile(tuple(map(numba.typeof, examples)))


def _compiled(function: Callable[..., Any], **options: bool) -> Any:
    return numba.njit(error_model="numpy", no_cfunc_wrapper=True, **options)(function)


class _Cache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba's own first imports its whole compiler, and SciPy. Cached code needs only the allocator."""
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        """A full disk costs only the cache."""
        with contextlib.suppress(OSError):
            super().save_overload(sig, data)
