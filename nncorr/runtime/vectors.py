"""Vectors of 32 floats as Numba values, so that kernels say what stays in registers.

LLVM lowers them to whatever the processor has: two AVX-512 registers, four of AVX2, eight of NEON.
An index is a tuple, and is neither checked nor wrapped.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

LANES = 32
_CACHE_LINE = 64
_I16, _I32, _F32 = ir.IntType(16), ir.IntType(32), ir.FloatType()
_FLOATS, _SUMS = ir.VectorType(_F32, LANES), ir.VectorType(_I32, LANES)


class _Vector(types.Type):
    def __init__(self) -> None:
        super().__init__("nncorr.Vector")


_VECTOR = _Vector()


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        super().__init__(manager, kind, _FLOATS)


@intrinsic
def load(typer: Any, array: Any, index: Any) -> Any:
    """The floats that start at `array[index]`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature.args, args, _FLOATS), align=4)

    return _VECTOR(array, index), emit


@intrinsic
def store(typer: Any, array: Any, index: Any, vector: Any) -> Any:
    """The inverse of `load`. Into an int16 array, the floats go rounded to the nearest whole number."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        value = args[2]
        if array.dtype == types.int16:
            # Adding 1.5 * 2**23 leaves the rounded number in the low bits of the float.
            shifted = builder.fadd(value, _FLOATS(1.5 * 2**23), flags=["contract"])
            value = builder.trunc(builder.bitcast(shifted, _SUMS), ir.VectorType(_I16, LANES))
        builder.store(value, _address(context, builder, signature.args, args, value.type), align=2)

    return types.void(array, index, vector), emit


@intrinsic
def block_product(typer: Any, numbers: Any, start: Any, weights: Any, index: Any) -> Any:
    """LANES int16 numbers times an int16 matrix, [pair of rows, column, 2]. The sums must fit int32.

    Processors multiply and add such pairs in one instruction: twice the work of one on floats.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        halves, wide = ir.VectorType(_I16, 2 * LANES), ir.VectorType(_I32, 2 * LANES)
        pairs = _address(context, builder, signature.args, args, _I32)
        rows = _address(context, builder, signature.args[2:], args[2:], halves)
        sums = _SUMS(None)
        for pair in map(_I32, range(LANES // 2)):
            left = builder.bitcast(
                _spread(builder, builder.load(builder.gep(pairs, [pair]), align=2)), halves
            )
            right = builder.load(builder.gep(rows, [pair]), align=2)
            products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
            even, odd = (_SUMS(list(range(first, 2 * LANES, 2))) for first in (0, 1))
            both = builder.add(*(builder.shuffle_vector(products, products, half) for half in (even, odd)))
            sums = builder.add(sums, both)
        return builder.sitofp(sums, _FLOATS)

    return _VECTOR(numbers, start, weights, index), emit


@intrinsic
def spread(typer: Any, number: Any) -> Any:
    """A float in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _spread(builder, context.cast(builder, args[0], number, types.float32))

    return _VECTOR(number), emit


@intrinsic
def total(typer: Any, vector: Any) -> Any:
    """The sum of the lanes."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(_F32, [_F32, _FLOATS])
        add = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{LANES}f32")
        return builder.call(add, [_F32(-0.0), args[0]], fastmath=["reassoc"])

    return types.float32(vector), emit


@intrinsic
def tanh(typer: Any, vector: Any) -> Any:
    """Within 1e-4 of tanh: Lambert's continued fraction, cut after seven terms."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        x = args[0]
        for comparison, limit in (("<", _FLOATS(4.97)), (">", _FLOATS(-4.97))):
            x = builder.select(builder.fcmp_ordered(comparison, x, limit), x, limit)
        square = builder.fmul(x, x)
        above = _polynomial(builder, square, [1.0, 378.0, 17325.0, 135135.0])
        below = _polynomial(builder, square, [28.0, 3150.0, 62370.0, 135135.0])
        return builder.fdiv(builder.fmul(x, above), below)

    return _VECTOR(vector), emit


@intrinsic
def prefetch(typer: Any, array: Any, index: Any) -> Any:
    """Start bringing `array[index]` into the cache."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _address(context, builder, signature.args, args, ir.IntType(8))
        kind = ir.FunctionType(ir.VoidType(), [address.type, _I32, _I32, _I32])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, _I32(0), _I32(3), _I32(1)])

    return types.void(array, index), emit


def aligned(shape: tuple[int, ...], dtype: type) -> NDArray[Any]:
    """An empty array that starts on a cache line."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    buffer = np.empty(size + _CACHE_LINE, np.uint8)
    start = -buffer.ctypes.data % _CACHE_LINE
    return buffer[start : start + size].view(dtype).reshape(shape)


def _address(context: Any, builder: Any, kinds: Any, args: Any, target: Any) -> Any:
    if kinds[0].layout != "C":
        raise TypeError("The lanes of a vector must be next to each other in memory.")
    array = context.make_array(kinds[0])(context, builder, args[0])
    parts = zip(cgutils.unpack_tuple(builder, args[1]), kinds[1], strict=True)
    index = [context.cast(builder, part, kind, types.intp) for part, kind in parts]
    return builder.bitcast(
        cgutils.get_item_pointer(context, builder, kinds[0], array, index), target.as_pointer()
    )


def _spread(builder: Any, number: Any) -> Any:
    first = builder.insert_element(ir.VectorType(number.type, LANES)(ir.Undefined), number, _I32(0))
    return builder.shuffle_vector(first, first, _SUMS(None))


def _polynomial(builder: Any, x: Any, coefficients: list[float]) -> Any:
    value = _FLOATS(coefficients[0])
    for coefficient in coefficients[1:]:
        value = builder.fadd(
            builder.fmul(value, x, flags=["contract"]), _FLOATS(coefficient), flags=["contract"]
        )
    return value


def _define(function: Any, instruction: str) -> None:
    @type_callable(function)
    def infer(context: Any) -> Any:
        return lambda left, right: _VECTOR if left == right == _VECTOR else None

    @lower_builtin(function, _Vector, _Vector)
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return getattr(builder, instruction)(*args, flags=["contract"])


_define(operator.add, "fadd")
_define(operator.iadd, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
