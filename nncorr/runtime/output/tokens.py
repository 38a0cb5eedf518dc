"""From boundaries to Python's lists of strings."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nncorr.kernels import cpython
from nncorr.kernels.cpython import checked_new, leaf_with_objects, with_objects
from nncorr.text.segmentation import Gaps

CHARACTERS = np.zeros(2**16, np.intp)
"""The string of each character that has been a token, kept for good. Half of all tokens are one of these."""


def tokens(text: str, gaps: Gaps, offsets: bool = False) -> list[Any]:
    """The slices of the text, whitespace included. With `offsets`, each is (slice, start, end)."""
    return tokens_by_text([text], gaps, offsets)[0]


def tokens_by_text(texts: list[str], gaps: Gaps, offsets: bool = False) -> list[list[Any]]:
    """The tokens of each text, from the gaps of the texts joined by line feeds."""
    found: list[Any] = texts.copy()
    _replace_all(id(found), gaps, offsets, CHARACTERS)
    return found


@leaf_with_objects
def replace_by_tokens(
    texts: int,
    place: int,
    gaps: Gaps,
    offsets: bool,
    characters: NDArray[np.intp],
    scratch: NDArray[np.int32],
) -> None:
    """Put the list of a text's tokens in its place in a list. `scratch` has three rows as long as `gaps`."""
    text, length = cpython.PyList_GetItem(texts, place), len(gaps) - 1
    edges, short, long = scratch[0], scratch[1], scratch[2]
    edges[0] = count = shorts = 0
    for gap in range(1, length + 1):
        edges[np.uint64(count + 1)] = gap
        count += gaps[gap] | (gap == length)  # a text that ends in CR keeps it, when a line feed is next
    # The two kinds are sorted first, since a branch between them could not be predicted.
    for token in range(count):
        short[np.uint64(shorts)] = long[np.uint64(token - shorts)] = token
        shorts += edges[token + 1] - edges[token] == 1
    found = checked_new(cpython.PyList_New(count))
    for number in range(count):
        token = short[number] if number < shorts else long[number - shorts]
        start, end = edges[token], edges[token + 1]
        code = cpython.PyUnicode_ReadChar(text, start) if number < shorts else len(characters)
        if code < len(characters):
            if not characters[code]:
                characters[code] = checked_new(cpython.PyUnicode_Substring(text, start, end))
            item = characters[code]
            cpython.Py_IncRef(item)
        else:
            item = checked_new(cpython.PyUnicode_Substring(text, start, end))
        cpython.PyList_SetItem(found, token, _with_offsets(item, start, end) if offsets else item)
    cpython.PyList_SetItem(texts, place, found)


@leaf_with_objects
def _with_offsets(token: int, start: int, end: int) -> int:
    triple = checked_new(cpython.PyTuple_New(3))
    cpython.PyObject_GC_UnTrack(triple)  # it can be in no cycle
    cpython.PyTuple_SetItem(triple, 0, token)
    cpython.PyTuple_SetItem(triple, 1, checked_new(cpython.PyLong_FromSsize_t(start)))
    cpython.PyTuple_SetItem(triple, 2, checked_new(cpython.PyLong_FromSsize_t(end)))
    return triple


@with_objects
def _replace_all(texts: int, gaps: Gaps, offsets: bool, characters: NDArray[np.intp]) -> None:
    scratch, start, failed = np.empty((3, len(gaps)), np.int32), 0, False
    # New lists would set the garbage collector off again and again. No other code runs during the pause.
    collecting = cpython.PyGC_Disable()
    try:
        for place in range(cpython.PyList_Size(texts)):
            end = start + cpython.PyUnicode_GetLength(cpython.PyList_GetItem(texts, place)) + 1
            replace_by_tokens(texts, place, gaps[start:end], offsets, characters, scratch)
            start = end
    except Exception:  # noqa: BLE001, since Numba catches nothing narrower
        failed = True
    if collecting:
        cpython.PyGC_Enable()
    if failed:
        raise MemoryError
