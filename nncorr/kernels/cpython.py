"""Python's strings and lists in kernels, through CPython's stable API.

Numba's own conversions copy a list, and take longer than segmenting its text. Here an object is its `id`.
The caller keeps it alive and vouches for its type, and the kernel must be made by `with_objects`.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from nncorr.kernels.compiler import jit, leaf


def with_objects(function: Callable[..., Any]) -> Any:
    """`jit` for a kernel that keeps the GIL."""
    return jit(function, nogil=False)


def leaf_with_objects(function: Callable[..., Any]) -> Any:
    """`leaf` for a kernel that keeps the GIL."""
    return leaf(function, nogil=False)


def _api(name: str, result: Any, arguments: int) -> Any:
    return types.ExternalFunction(name, result(*[types.intp] * arguments))


PyUnicode_GetLength = _api("PyUnicode_GetLength", types.intp, 1)
PyUnicode_AsUCS4 = _api("PyUnicode_AsUCS4", types.intp, 4)
PyUnicode_Substring = _api("PyUnicode_Substring", types.intp, 3)
Py_IncRef = _api("Py_IncRef", types.void, 1)
Py_DecRef = _api("Py_DecRef", types.void, 1)
PyLong_FromSsize_t = _api("PyLong_FromSsize_t", types.intp, 1)
PyList_New = _api("PyList_New", types.intp, 1)
PyList_Size = _api("PyList_Size", types.intp, 1)
PyList_GetItem = _api("PyList_GetItem", types.intp, 2)
PyList_SetItem = _api("PyList_SetItem", types.intc, 3)
PyTuple_New = _api("PyTuple_New", types.intp, 1)
PyTuple_SetItem = _api("PyTuple_SetItem", types.intc, 3)
PyObject_GC_UnTrack = _api("PyObject_GC_UnTrack", types.void, 1)
PyGC_Disable = _api("PyGC_Disable", types.intc, 0)
PyGC_Enable = _api("PyGC_Enable", types.intc, 0)


@leaf_with_objects
def checked_new(new: int) -> int:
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
        lengths[number] = PyUnicode_GetLength(PyList_GetItem(texts, number))
        if lengths[number] < 0:
            raise TypeError("A text must be a str.")
