"""Vectors of 32 floats as Numba values, so that kernels say what stays in registers.

LLVM lowers them to whatever the processor has: two AVX-512 registers, four of AVX2, eight of NEON.
A row is three times as many int16 numbers. An index is a tuple, and is neither checked nor wrapped.
"""

import functools
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from nncorr.kernels.compiler import jit

Floats = NDArray[np.float32]

LANES = 32
ROW = 3 * LANES
GROUP = 4
"""How many numbers one load spreads over the lanes in `block_product`."""
_CACHE_LINE = 64
_I16, _I32, _F32 = ir.IntType(16), ir.IntType(32), ir.FloatType()
_FLOATS, _SUMS = ir.VectorType(_F32, LANES), ir.VectorType(_I32, LANES)
_SHORTS = ir.VectorType(_I16, LANES)
_ROW_SHORTS = ir.ArrayType(_SHORTS, ROW // LANES)


class _Vector(types.Type):
    pass


_VECTOR, _ROW = _Vector("nncorr.Vector"), _Vector("nncorr.Row")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        super().__init__(manager, kind, _ROW_SHORTS if kind == _ROW else _FLOATS)


@intrinsic
def load(typer: Any, array: Any, index: Any) -> Any:
    """The floats that start at `array[index]`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature.args, args, _FLOATS), align=4)

    return _VECTOR(array, index), emit


@intrinsic
def load_row(typer: Any, array: Any, index: Any) -> Any:
    """The row that starts at `array[index]`. A sum of rows stops at the limits of int16, and doesn't wrap."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature.args, args, _ROW_SHORTS), align=2)

    return _ROW(array, index), emit


@intrinsic
def thirds(typer: Any, row: Any) -> Any:
    """A row as three vectors."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vectors = [builder.sitofp(third, _FLOATS) for third in cgutils.unpack_tuple(builder, args[0])]
        return context.make_tuple(builder, signature.return_type, vectors)

    return types.UniTuple(_VECTOR, 3)(row), emit


@intrinsic
def store(typer: Any, array: Any, index: Any, vector: Any) -> Any:
    """The inverse of `load`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature.args, args, _FLOATS), align=4)

    return types.void(array, index, vector), emit


@intrinsic
def store_rounded(typer: Any, array: Any, index: Any, vector: Any) -> Any:
    """Store the nearest int16 numbers for `block_product`, whatever the array's type."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        # Adding 1.5 * 2**23 leaves the rounded number in the low bits of the float.
        shifted = builder.fadd(args[2], _FLOATS(1.5 * 2**23), flags=["contract"])
        rounded = builder.trunc(builder.bitcast(shifted, _SUMS), _SHORTS)
        builder.store(rounded, _address(context, builder, signature.args, args, _SHORTS), align=2)

    return types.void(array, index, vector), emit


@intrinsic
def block_product(typer: Any, numbers: Any, start: Any, weights: Any, index: Any) -> Any:
    """LANES int16 numbers times an int16 matrix, [group of rows, column, GROUP]. The sums must fit int32.

    Processors multiply and add a pair of such numbers in one instruction: twice the work of one on floats.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        shorts, wide = ir.VectorType(_I16, GROUP * LANES), ir.VectorType(_I32, GROUP * LANES)
        groups = _address(context, builder, signature.args, args, ir.IntType(16 * GROUP))
        rows = _address(context, builder, signature.args[2:], args[2:], shorts)

        def add_pairs(numbers: Any) -> Any:
            lanes = range(numbers.type.count)
            return builder.add(*(_pick(builder, numbers, numbers, lanes[first::2]) for first in (0, 1)))

        def product(group: Any) -> Any:
            left = _spread(builder, builder.load(builder.gep(groups, [group]), align=2))
            right = builder.load(builder.gep(rows, [group]), align=2)
            return add_pairs(
                builder.mul(*(builder.sext(builder.bitcast(x, shorts), wide) for x in (left, right)))
            )

        sums = functools.reduce(builder.add, map(product, map(_I32, range(LANES // GROUP))))
        return builder.sitofp(add_pairs(sums), _FLOATS)

    return _VECTOR(numbers, start, weights, index), emit


@intrinsic
def spread(typer: Any, number: Any) -> Any:
    """A float in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _spread(builder, context.cast(builder, args[0], number, types.float32))

    return _VECTOR(number), emit


@intrinsic
def store_totals(typer: Any, array: Any, index: Any, vectors: Any) -> Any:
    """Put the sum of each vector's lanes at `array[index]` and after. Several share the work."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        parts = cgutils.unpack_tuple(builder, args[2])
        while len(parts) > 1:
            lanes = range(2 * parts[0].type.count)
            parts = [_pick(builder, a, b, lanes) for a, b in zip(parts[::2], parts[1::2], strict=True)]
        (sums,) = parts
        while sums.type.count > len(vectors):
            halves = np.arange(sums.type.count).reshape(len(vectors), 2, -1).swapaxes(0, 1).reshape(2, -1)
            sums = builder.fadd(*(_pick(builder, sums, sums, half) for half in halves.tolist()))
        builder.store(sums, _address(context, builder, signature.args, args, sums.type), align=4)

    return types.void(array, index, vectors), emit


@intrinsic
def tanh(typer: Any, vector: Any) -> Any:
    """Within 5e-5 of tanh: the minimax ratio of a quintic to a quartic on [-5, 5]."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        x = args[0]
        for comparison, limit in (("<", _FLOATS(5.0)), (">", _FLOATS(-5.0))):
            x = builder.select(builder.fcmp_ordered(comparison, x, limit), x, limit)
        square = builder.fmul(x, x)
        above = _polynomial(builder, square, [1.0, 155.318725, 1526.595194])
        below = _polynomial(builder, square, [19.298333, 663.436841, 1526.885138])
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
    """An empty array that starts on a cache line. A vector that straddles two takes twice as long to load."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    buffer = np.empty(size + _CACHE_LINE, np.uint8)
    start = -buffer.ctypes.data % _CACHE_LINE
    return buffer[start : start + size].view(dtype).reshape(shape)


@jit
def scratch(rows: int, columns: int) -> NDArray[np.float32]:
    """An empty matrix of floats that starts on a cache line."""
    buffer = np.empty(rows * columns + _CACHE_LINE, np.float32)
    start = -np.int64(buffer.ctypes.data) % _CACHE_LINE // 4
    return buffer[start : start + rows * columns].reshape(rows, columns)


def _address(context: Any, builder: Any, kinds: Any, args: Any, target: Any) -> Any:
    if kinds[0].layout != "C":
        raise TypeError("The lanes of a vector must be next to each other in memory.")
    array = context.make_array(kinds[0])(context, builder, args[0])
    parts = zip(cgutils.unpack_tuple(builder, args[1]), kinds[1], strict=True)
    index = [context.cast(builder, part, kind, types.intp) for part, kind in parts]
    return builder.bitcast(
        cgutils.get_item_pointer(context, builder, kinds[0], array, index), target.as_pointer()
    )


def _pick(builder: Any, left: Any, right: Any, lanes: Sequence[int]) -> Any:
    return builder.shuffle_vector(left, right, ir.VectorType(_I32, len(lanes))(list(lanes)))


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


def _add_rows(builder: Any, left: Any, right: Any) -> Any:
    kind = ir.FunctionType(_SHORTS, [_SHORTS, _SHORTS])
    add = cgutils.get_or_insert_function(builder.module, kind, f"llvm.sadd.sat.v{LANES}i16")
    pairs = zip(cgutils.unpack_tuple(builder, left), cgutils.unpack_tuple(builder, right), strict=True)
    return cgutils.pack_array(builder, [builder.call(add, pair) for pair in pairs])


def _define(function: Any, instruction: str) -> None:
    kinds = (_VECTOR, _ROW) if instruction == "fadd" else (_VECTOR,)

    @type_callable(function)
    def infer(context: Any) -> Any:
        return lambda left, right: left if left == right and left in kinds else None

    @lower_builtin(function, _Vector, _Vector)
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if signature.return_type == _ROW:
            return _add_rows(builder, *args)
        return getattr(builder, instruction)(*args, flags=["contract"])


_define(operator.add, "fadd")
_define(operator.iadd, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
