"""A vector of 32 floats as a Numba value, so that kernels say what stays in registers.

LLVM lowers it to whatever the processor has: two AVX-512 registers, four of AVX2, eight of NEON.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from nncorr.runtime.model import Floats

LANES = 32
_CACHE_LINE = 64
_IR = ir.VectorType(ir.FloatType(), LANES)


class _Vector(types.Type):
    def __init__(self) -> None:
        super().__init__("nncorr.Vector")


_VECTOR = _Vector()


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _IR)


@intrinsic
def load(typer: Any, array: Any, index: Any) -> Any:
    """The vector that starts at `array[index]`; the index is a tuple."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4)

    return _VECTOR(array, index), emit


@intrinsic
def store(typer: Any, array: Any, index: Any, vector: Any) -> Any:
    """The inverse of `load`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=4)

    return types.void(array, index, vector), emit


@intrinsic
def spread(typer: Any, number: Any) -> Any:
    """A number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _spread(builder, context.cast(builder, args[0], number, types.float32))

    return _VECTOR(number), emit


@intrinsic
def total(typer: Any, vector: Any) -> Any:
    """The sum of the lanes."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _IR])
        add = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{LANES}f32")
        return builder.call(add, [ir.FloatType()(-0.0), args[0]], fastmath=["reassoc"])

    return types.float32(vector), emit


@intrinsic
def tanh(typer: Any, vector: Any) -> Any:
    """Within 1e-4 of tanh: Lambert's continued fraction, cut after seven terms."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        x = args[0]
        for comparison, limit in (("<", 4.97), (">", -4.97)):
            x = builder.select(builder.fcmp_ordered(comparison, x, _IR(limit)), x, _IR(limit))
        square = builder.fmul(x, x)
        above = _polynomial(builder, square, [1.0, 378.0, 17325.0, 135135.0])
        below = _polynomial(builder, square, [28.0, 3150.0, 62370.0, 135135.0])
        return builder.fdiv(builder.fmul(x, above), below)

    return _VECTOR(vector), emit


def aligned(array: Floats) -> Floats:
    """A copy that starts on a cache line."""
    buffer = np.empty(array.size + _CACHE_LINE, np.float32)
    start = -buffer.ctypes.data % _CACHE_LINE // buffer.itemsize
    copy = buffer[start : start + array.size].reshape(array.shape)
    copy[...] = array
    return copy


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind, index_kinds = signature.args[:2]
    array = context.make_array(kind)(context, builder, args[0])
    parts = zip(cgutils.unpack_tuple(builder, args[1]), index_kinds, strict=True)
    index = [context.cast(builder, part, part_kind, types.intp) for part, part_kind in parts]
    return builder.bitcast(cgutils.get_item_pointer(context, builder, kind, array, index), _IR.as_pointer())


def _spread(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_IR(ir.Undefined), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _polynomial(builder: Any, x: Any, coefficients: list[float]) -> Any:
    value = _IR(coefficients[0])
    for coefficient in coefficients[1:]:
        value = builder.fadd(builder.fmul(value, x, flags=["contract"]), _IR(coefficient), flags=["contract"])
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
