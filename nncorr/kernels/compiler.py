"""Numba, set up once: kernels release the GIL, let signals through, and are cached where that is possible."""

import contextlib
import gc
import signal
import threading
from collections.abc import Callable, Iterator
from typing import Any

import numba
from numba.core.registry import CPUDispatcher

from nncorr.kernels.cache import KernelCache
from nncorr.kernels.linking import KernelCompiler


def jit(function: Callable[..., Any], nogil: bool = True) -> Any:
    """Compile at the first call. A read-only install with no cache folder compiles in each process."""
    kernel = _compiled(function, nogil=nogil)
    kernel.part = _compiled(function, nogil=nogil, no_cpython_wrapper=True)
    with contextlib.suppress(RuntimeError, OSError):
        kernel._cache, kernel.part._cache = KernelCache(function, "kernel"), KernelCache(function, "part")
    return kernel


def leaf(function: Callable[..., Any], nogil: bool = True) -> Any:
    """A kernel that only kernels call, and that makes no arrays.

    It skips counting references, which is slow to run, and an entry for Python, which is slow to compile.
    """
    return _compiled(function, nogil=nogil, _nrt=False, no_cpython_wrapper=True)


def bound(kernel: Any, *examples: object) -> Callable[..., Any]:
    """The kernel for arguments of exactly the examples' types, called without checking them.

    If it returns a tuple of arrays, call it through `with_own_errors`.
    """
    return kernel.compile(tuple(map(numba.typeof, examples)))


def with_own_errors(kernel: Callable[..., Any], *arguments: Any) -> Any:
    """Call a kernel so that Ctrl-C, or whatever else a signal's handler raises, arrives as itself.

    Numba runs Python to hand back each array of a tuple. If a handler raises there, it makes a SystemError.
    """
    try:
        return kernel(*arguments)
    except SystemError as error:
        cause: BaseException = error
        while isinstance(cause, SystemError) and cause.__cause__:
            cause = cause.__cause__
        raise cause from None


def _compiled(function: Callable[..., Any], **options: bool) -> Any:
    usual = {"nopython": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    return _Kernel(function, targetoptions=usual | options, pipeline_class=KernelCompiler)


class _Kernel(CPUDispatcher):
    part: "_Kernel | None" = None
    """What other kernels call in its place: the same function, with no entry for Python."""

    @property
    def _numba_type_(self) -> Any:
        return numba.types.Dispatcher(self.part or self)

    def __call__(self, *arguments: Any) -> Any:
        return with_own_errors(super().__call__, *arguments)

    def compile(self, sig: Any) -> Any:
        # LLVM calls back into Python, where an exception would be printed and lost.
        with _signals_postponed(), _collector_paused():
            return super().compile(sig)


@contextlib.contextmanager
def _signals_postponed() -> Iterator[None]:
    """Handlers of SIGINT and SIGTERM run after the block. Python runs them on the main thread only."""
    on_main = threading.current_thread() is threading.main_thread()
    caught: list[tuple[int, Any]] = []
    handlers: dict[int, Any] = {
        number: signal.signal(number, lambda *arguments: caught.append(arguments))
        for number in (signal.SIGINT, signal.SIGTERM)
        if on_main and callable(signal.getsignal(number))
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number, frame in caught:
            handlers[number](number, frame)


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """The compiler makes many objects, and would spend an eighth of its time in the garbage collector."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()
