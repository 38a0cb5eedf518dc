"""Vectors as Numba values, so that kernels say what stays in registers.

A vector is 16 floats or 32 int16 numbers, and LLVM lowers it to whatever the processor has: one AVX-512
register, two of AVX2, four of NEON. An index is a tuple, and is neither checked nor wrapped.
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

Floats = NDArray[np.float32]
Shorts = NDArray[np.int16]

LANES = 16
SHORT_LANES = 2 * LANES
PAIRS = 4
"""How many int64 keys, with their values, fill a cache line."""
_I16, _I32, _F32 = ir.IntType(16), ir.IntType(32), ir.FloatType()
_FLOATS, _SUMS = ir.VectorType(_F32, LANES), ir.VectorType(_I32, LANES)
_SHORTS, _HALF_SHORTS = ir.VectorType(_I16, SHORT_LANES), ir.VectorType(_I16, LANES)


class _Vector(types.Type):
    pass


_FLOAT_VECTOR, _SHORT_VECTOR = _Vector("nncorr.Floats"), _Vector("nncorr.Shorts")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        super().__init__(manager, kind, _SHORTS if kind == _SHORT_VECTOR else _FLOATS)


@intrinsic
def load(typer: Any, array: Any, index: Any) -> Any:
    """The vector that starts at `array[index]`. Sums of int16 vectors stop at the limits, and don't wrap."""
    kind = {types.float32: _FLOAT_VECTOR, types.int16: _SHORT_VECTOR}[array.dtype]

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, signature.args, args, context.get_value_type(kind))
        return builder.load(address, align=2)

    return kind(array, index), emit


@intrinsic
def store(typer: Any, array: Any, index: Any, vector: Any) -> Any:
    """The inverse of `load`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature.args, args, args[2].type), align=2)

    return types.void(array, index, vector), emit


@intrinsic
def load_as_floats(typer: Any, array: Any, index: Any) -> Any:
    """The LANES int16 numbers that start at `array[index]`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, signature.args, args, _HALF_SHORTS)
        return builder.sitofp(builder.load(address, align=2), _FLOATS)

    return _FLOAT_VECTOR(array, index), emit


@intrinsic
def store_rounded(typer: Any, array: Any, index: Any, vector: Any) -> Any:
    """Store the int16 numbers that are nearest to the floats, whatever the array's type."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        # Adding 1.5 * 2**23 leaves the rounded number in the low bits of the float.
        shifted = builder.fadd(args[2], _FLOATS(1.5 * 2**23), flags=["contract"])
        rounded = builder.trunc(builder.bitcast(shifted, _SUMS), _HALF_SHORTS)
        builder.store(rounded, _address(context, builder, signature.args, args, _HALF_SHORTS), align=2)

    return types.void(array, index, vector), emit


def matrix_product(rows: int, columns: int) -> Any:
    """An operation that multiplies `rows` int16 numbers by an int16 matrix, as laid out by `as_block`.

    It gives LANES floats: the columns in turn, each in `LANES // columns` parts that are yet to be added.
    The sums must fit int32. Processors multiply and add a pair of int16 numbers in one instruction, which is
    twice the work of one on floats.
    """
    group = SHORT_LANES // columns

    @intrinsic
    def product(typer: Any, numbers: Any, start: Any, matrices: Any, index: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            groups = _address(context, builder, signature.args, args, ir.VectorType(_I32, group // 2))
            matrix = _address(context, builder, signature.args[2:], args[2:], _SHORTS)
            parts = []
            for number in map(_I32, range(rows // group)):
                pairs = builder.load(builder.gep(groups, [number]), align=2)
                left = builder.bitcast(_pick(builder, pairs, [*range(group // 2)] * columns), _SHORTS)
                parts.append(
                    _pair_products(builder, left, builder.load(builder.gep(matrix, [number]), align=2))
                )
            # LLVM adds integers in one long chain. Two short ones can run side by side.
            halves = (functools.reduce(builder.add, parts[first::2]) for first in (0, 1))
            return builder.fadd(*(builder.sitofp(half, _FLOATS) for half in halves))

        return _FLOAT_VECTOR(numbers, start, matrices, index), emit

    return product


def as_block(matrices: NDArray[Any]) -> NDArray[Any]:
    """[..., row, column] as [..., vector, lane], in the order that `matrix_product` reads."""
    *outer, _, columns = matrices.shape
    groups = matrices.reshape(*outer, -1, SHORT_LANES // columns, columns)
    return groups.swapaxes(-1, -2).reshape(*outer, -1, SHORT_LANES)


@intrinsic
def store_quarters(typer: Any, array: Any, index: Any, vector: Any) -> Any:
    """Put the sum of each quarter of the floats at `array[index]` and after."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        sums = args[2]
        for distance in (2, 1):
            sums = builder.fadd(sums, _pick(builder, sums, [lane ^ distance for lane in range(LANES)]))
        sums = _pick(builder, sums, range(0, LANES, 4))
        builder.store(sums, _address(context, builder, signature.args, args, sums.type), align=4)

    return types.void(array, index, vector), emit


@intrinsic
def spread(typer: Any, number: Any) -> Any:
    """A float in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _spread(builder, context.cast(builder, args[0], number, types.float32), LANES)

    return _FLOAT_VECTOR(number), emit


@intrinsic
def relu(typer: Any, vector: Any) -> Any:
    """The int16 numbers, with 0 for the negative ones."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.icmp_signed(">", args[0], _SHORTS(None)), args[0], _SHORTS(None))

    return _SHORT_VECTOR(vector), emit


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

    return _FLOAT_VECTOR(vector), emit


@intrinsic
def paired_with(typer: Any, array: Any, index: Any, key: Any) -> Any:
    """PAIRS int64 keys start at `array[index]`, and as many values follow. The key's value, or 0."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.VectorType(ir.IntType(64), PAIRS)
        address = _address(context, builder, signature.args, args, kind)
        keys, values = (builder.load(builder.gep(address, [_I32(part)]), align=8) for part in (0, 1))
        same = builder.icmp_signed("==", keys, _spread(builder, args[2], PAIRS))
        merge = _declared(builder, f"llvm.vector.reduce.or.v{PAIRS}i64", kind.element, kind)
        return builder.call(merge, [builder.select(same, values, kind(None))])

    return types.int64(array, index, types.int64), emit


@intrinsic
def prefetch(typer: Any, array: Any, index: Any) -> Any:
    """Start bringing `array[index]` into the cache."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        _prefetch(builder, _address(context, builder, signature.args, args, ir.IntType(8)))

    return types.void(array, index), emit


@intrinsic
def prefetch_address(typer: Any, address: Any) -> Any:
    """`prefetch` for an address, which needn't be a valid one."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        _prefetch(builder, builder.inttoptr(args[0], cgutils.voidptr_t))

    return types.void(address), emit


def _prefetch(builder: Any, address: Any) -> None:
    hint = _declared(builder, "llvm.prefetch.p0", ir.VoidType(), address.type, _I32, _I32, _I32)
    builder.call(hint, [address, _I32(0), _I32(3), _I32(1)])


def _declared(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    return cgutils.get_or_insert_function(builder.module, ir.FunctionType(result, arguments), name)


def _spread(builder: Any, number: Any, lanes: int) -> Any:
    first = builder.insert_element(ir.VectorType(number.type, lanes)(ir.Undefined), number, _I32(0))
    return _pick(builder, first, [0] * lanes)


def _address(context: Any, builder: Any, kinds: Any, args: Any, target: Any) -> Any:
    if kinds[0].layout != "C":
        raise TypeError("The lanes of a vector must be next to each other in memory.")
    array = context.make_array(kinds[0])(context, builder, args[0])
    parts = zip(cgutils.unpack_tuple(builder, args[1]), kinds[1], strict=True)
    index = [context.cast(builder, part, kind, types.intp) for part, kind in parts]
    return builder.bitcast(
        cgutils.get_item_pointer(context, builder, kinds[0], array, index), target.as_pointer()
    )


def _pick(builder: Any, vector: Any, lanes: Sequence[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_I32, len(lanes))(list(lanes)))


def _pair_products(builder: Any, left: Any, right: Any) -> Any:
    products = builder.mul(*(builder.sext(x, ir.VectorType(_I32, SHORT_LANES)) for x in (left, right)))
    return builder.add(*(_pick(builder, products, range(first, SHORT_LANES, 2)) for first in (0, 1)))


def _polynomial(builder: Any, x: Any, coefficients: list[float]) -> Any:
    value = _FLOATS(coefficients[0])
    for coefficient in coefficients[1:]:
        value = builder.fadd(
            builder.fmul(value, x, flags=["contract"]), _FLOATS(coefficient), flags=["contract"]
        )
    return value


def _define(function: Any, instruction: str) -> None:
    kinds = (_FLOAT_VECTOR, _SHORT_VECTOR) if instruction == "fadd" else (_FLOAT_VECTOR,)

    @type_callable(function)
    def infer(context: Any) -> Any:
        return lambda left, right: left if left == right and left in kinds else None

    @lower_builtin(function, _Vector, _Vector)
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if signature.return_type == _FLOAT_VECTOR:
            return getattr(builder, instruction)(*args, flags=["contract"])
        add = _declared(builder, f"llvm.sadd.sat.v{SHORT_LANES}i16", _SHORTS, _SHORTS, _SHORTS)
        return builder.call(add, args)


_define(operator.add, "fadd")
_define(operator.iadd, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
