"""Python's strings and lists in kernels, through CPython's stable API.

Numba's own conversions copy a list, and take longer than segmenting its text. Here an object is its `id`.
The caller keeps it alive and vouches for its type, and the kernel must be made by `with_objects`.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from nncorr.native.compiler import jit, leaf


def with_objects(function: Callable[..., Any]) -> Any:
    """`jit` for a kernel that keeps the GIL."""
    return jit(function, nogil=False)


def leaf_with_objects(function: Callable[..., Any]) -> Any:
    """`leaf` for a kernel that keeps the GIL."""
    return leaf(function, nogil=False)


def _api(name: str, result: Any, arguments: int) -> Any:
    return types.ExternalFunction(name, result(*[types.intp] * arguments))


text_length = _api("PyUnicode_GetLength", types.intp, 1)
copy_code_points = _api("PyUnicode_AsUCS4", types.intp, 4)
substring = _api("PyUnicode_Substring", types.intp, 3)
code_point = _api("PyUnicode_ReadChar", types.uint32, 2)
share = _api("Py_IncRef", types.void, 1)
new_int = _api("PyLong_FromSsize_t", types.intp, 1)
new_list = _api("PyList_New", types.intp, 1)
list_length = _api("PyList_Size", types.intp, 1)
list_item = _api("PyList_GetItem", types.intp, 2)
put_in_list = _api("PyList_SetItem", types.intc, 3)
new_tuple = _api("PyTuple_New", types.intp, 1)
put_in_tuple = _api("PyTuple_SetItem", types.intc, 3)
hide_from_collector = _api("PyObject_GC_UnTrack", types.void, 1)
pause_collector = _api("PyGC_Disable", types.intc, 0)
resume_collector = _api("PyGC_Enable", types.intc, 0)


@leaf_with_objects
def made(new: int) -> int:
    """A new object. The API gives 0 when memory has run out."""
    if not new:
        raise MemoryError
    return new


def lengths_of(texts: Iterable[str]) -> NDArray[np.int64]:
    """The length of each string."""
    listed = texts if type(texts) is list else list(texts)
    lengths = np.empty(len(listed), np.int64)
    measure(id(listed), lengths)
    return lengths


@with_objects
def measure(texts: int, lengths: NDArray[np.int64]) -> None:
    """`lengths_of`, inside a kernel."""
    for number in range(len(lengths)):
        lengths[number] = text_length(list_item(texts, number))
        if lengths[number] < 0:
            raise TypeError("A text must be a str.")
