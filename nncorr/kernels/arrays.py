"""Arrays for kernels. New ones start on a cache line: a vector that straddles two is slow to load."""

import functools
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

_CACHE_LINE = 64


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
    kind = types.Array(dtype.dtype, len(shape), "C")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        parts = zip(cgutils.unpack_tuple(builder, args[0]), shape, strict=True)
        sizes = [context.cast(builder, part, source, types.intp) for part, source in parts]
        item = context.get_constant(types.intp, kind.dtype.bitwidth // 8)
        size, *strides = (functools.reduce(builder.mul, sizes[axis:], item) for axis in range(kind.ndim + 1))
        memory = context.nrt.meminfo_alloc_aligned(builder, size, _CACHE_LINE)
        array = context.make_array(kind)(context, builder)
        data = builder.bitcast(context.nrt.meminfo_data(builder, memory), array.data.type)
        context.populate_array(array, data=data, shape=sizes, strides=strides, itemsize=item, meminfo=memory)
        return array._getvalue()

    return kind(shape, dtype), emit


@intrinsic
def read_only(typer: Any, array: Any) -> Any:
    """The same array, typed as `code_points` gives it. Each new type would compile a kernel once more."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        context.nrt.incref(builder, array, args[0])
        return args[0]

    return array.copy(readonly=True)(array), emit


@intrinsic
def unowned(typer: Any, value: Any) -> Any:
    """The same arrays, in tuples at any depth, with no counts of references. The caller keeps them alive."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def stripped(kind: Any, part: Any) -> Any:
            if isinstance(kind, types.Array):
                array = context.make_array(kind)(context, builder, part)
                array.meminfo = cgutils.get_null_value(array.meminfo.type)
                return array._getvalue()
            if isinstance(kind, types.BaseTuple):
                return context.make_tuple(
                    builder, kind, [*map(stripped, kind, cgutils.unpack_tuple(builder, part))]
                )
            return part

        return stripped(value, args[0])

    return value(value), emit
