"""Many arrays as one address. Passing thirty to a kernel takes longer than cutting a sentence."""

from typing import Any, NoReturn

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import NativeValue, intrinsic, models, register_model, typeof_impl, unbox
from numpy.typing import NDArray

from nncorr.kernels.arrays import aligned
from nncorr.kernels.compiler import jit


class Box(int):
    """The address of a tuple of arrays, numbers and such tuples, laid out for kernels. It owns them."""

    kind: "_BoxType"
    _kept: object

    @classmethod
    def of(cls, value: tuple[Any, ...]) -> "Box":
        """Kernels take it out with `contents`."""
        kind, context = numba.typeof(value), cpu_target.target_context
        memory = aligned((context.get_abi_sizeof(context.get_value_type(kind)),), np.uint8)
        _fill(memory, value)
        box = cls(memory.ctypes.data)
        box.kind, box._kept = _BoxType(kind), (memory, value)
        return box

    def __reduce__(self) -> NoReturn:
        raise TypeError("A box holds addresses, so it can't be copied or pickled.")


class _BoxType(types.Type):
    def __init__(self, held: Any) -> None:
        self.held = held
        super().__init__(f"nncorr.Box({held})")


register_model(_BoxType)(models.OpaqueModel)
typeof_impl.register(Box)(lambda box, _: box.kind)


@unbox(_BoxType)
def _unbox(kind: _BoxType, box: Any, unboxing: Any) -> Any:
    return NativeValue(unboxing.pyapi.long_as_voidptr(box))


@intrinsic
def contents(typer: Any, box: Any) -> Any:
    """What the box holds. No references to it are counted, so the kernel may not return any of it."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def borrowed(kind: Any, value: Any) -> Any:
            if isinstance(kind, types.BaseTuple):
                parts = map(borrowed, kind, cgutils.unpack_tuple(builder, value))
                return context.make_tuple(builder, kind, list(parts))
            if isinstance(kind, types.Array):
                array = context.make_array(kind)(context, builder, value)
                array.meminfo = cgutils.get_null_value(array.meminfo.type)
                return array._getvalue()
            return value

        address = builder.bitcast(args[0], context.get_value_type(box.held).as_pointer())
        return borrowed(box.held, builder.load(address))

    return box.held(box), emit


@jit
def _fill(memory: NDArray[np.uint8], value: Any) -> None:
    _store(memory, value)


@intrinsic
def _store(typer: Any, memory: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(memory)(context, builder, args[0]).data
        builder.store(args[1], builder.bitcast(data, args[1].type.as_pointer()))

    return types.void(memory, value), emit
