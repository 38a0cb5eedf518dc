"""Numba, set up once: kernels release the GIL, and are cached wherever a folder can be written."""

import contextlib
from collections.abc import Callable
from typing import Any

import numba


def jit(function: Callable[..., Any]) -> Any:
    """Compile at the first call. A read-only install with no cache folder compiles in each process."""
    kernel = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    with contextlib.suppress(RuntimeError):
        kernel.enable_caching()
    return kernel
