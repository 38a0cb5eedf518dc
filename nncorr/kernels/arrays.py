"""Arrays for kernels. New ones start on a cache line: a vector that straddles two is slow to load."""

import functools
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

_CACHE_LINE = 64
_STACK_BYTES = 2048


def aligned(shape: tuple[int, ...], dtype: type) -> NDArray[Any]:
    """An array of zeros."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    # Unlike `zeros`, `full` asks Linux for huge pages, which make random lookups faster.
    buffer = np.full(size + _CACHE_LINE, 0, np.uint8)
    start = -buffer.ctypes.data % _CACHE_LINE
    return buffer[start : start + size].view(dtype).reshape(shape)


@intrinsic
def empty(typer: Any, shape: Any, dtype: Any) -> Any:
    """`np.empty` for kernels, with a tuple for the shape. Unlike Numba's own, it takes no time to compile."""
    return types.Array(dtype.dtype, len(shape), "C")(shape, dtype), functools.partial(_allocate, False)


@intrinsic
def scratch(typer: Any, shape: Any, dtype: Any) -> Any:
    """`empty` for an array that the kernel neither returns nor keeps. A small one is made on the stack."""
    return types.Array(dtype.dtype, len(shape), "C")(shape, dtype), functools.partial(_allocate, True)


def _allocate(may_use_stack: bool, context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.return_type
    parts = zip(cgutils.unpack_tuple(builder, args[0]), signature.args[0], strict=True)
    sizes = [context.cast(builder, part, source, types.intp) for part, source in parts]
    item = context.get_constant(types.intp, kind.dtype.bitwidth // 8)
    size, *strides = (functools.reduce(builder.mul, sizes[axis:], item) for axis in range(kind.ndim + 1))
    array = context.make_array(kind)(context, builder)

    def place(data: Any, owner: Any) -> None:
        data = builder.bitcast(data, array.data.type)
        context.populate_array(array, data=data, shape=sizes, strides=strides, itemsize=item, meminfo=owner)

    on_heap = cgutils.true_bit
    if may_use_stack:
        with builder.goto_entry_block():
            room = builder.alloca(cgutils.int8_t, _STACK_BYTES)
            room.align = _CACHE_LINE
        place(room, None)
        on_heap = builder.icmp_unsigned(">", size, size.type(_STACK_BYTES))
    with builder.if_then(on_heap):
        owner = context.nrt.meminfo_alloc_aligned(builder, size, _CACHE_LINE)
        place(context.nrt.meminfo_data(builder, owner), owner)
    return array._getvalue()


@intrinsic
def read_only(typer: Any, array: Any) -> Any:
    """The same array, typed as `code_points` gives it. Each new type would compile a kernel once more."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        context.nrt.incref(builder, array, args[0])
        return args[0]

    return array.copy(readonly=True)(array), emit
