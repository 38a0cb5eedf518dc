"""From boundaries to Python's lists of strings."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nncorr.kernels import cpython
from nncorr.kernels.arrays import aligned, scratch
from nncorr.kernels.compiler import leaf
from nncorr.kernels.cpython import checked_new, leaf_with_objects, with_objects
from nncorr.kernels.simd import prefetch, prefetch_address
from nncorr.text.characters import Codes, code_points
from nncorr.text.segmentation import Gaps
from nncorr.text.word_list import HASH_FACTOR

Strings = NDArray[np.int64]

_SLOT_BITS = 16
RECENT: Strings = aligned((2**_SLOT_BITS, 2), np.int64)
"""[slot, (key, string)]: short strings that were tokens lately. Sharing one is quicker than making it anew.

The table owns a reference to each, and only kernels that hold the GIL touch it.
"""
_CODE_BITS, _LONGEST_KEPT = 21, 3
"""A key is the token's code points themselves, and this many fit."""
_AHEAD = 8
"""So many tokens ahead a string is called into the cache, and its slot twice as far."""


def tokens(text: str, gaps: Gaps, offsets: bool = False) -> list[Any]:
    """The slices of the text, whitespace included. With `offsets`, each is (slice, start, end)."""
    return tokens_by_text([text], code_points(text), gaps, offsets)[0]


def tokens_by_text(texts: list[str], joined: Codes, gaps: Gaps, offsets: bool = False) -> list[list[Any]]:
    """The tokens of each text, from the code points and the gaps of the texts joined by line feeds."""
    found: list[Any] = texts.copy()
    replace_by_tokens(id(found), len(found), joined, gaps, offsets, RECENT)
    return found


@with_objects
def replace_by_tokens(
    texts: int, count: int, joined: Codes, gaps: Gaps, offsets: bool, recent: Strings
) -> None:
    """In a list, replace each of the first `count` texts by the list of its tokens."""
    found, firsts = scratch((len(gaps) + 2 * _AHEAD, 2), np.int64), scratch((count + 1,), np.int64)
    _find_tokens(texts, joined, gaps, found, firsts)
    # New lists would set the garbage collector off again and again. No other code runs during the pause.
    collecting, failed = cpython.PyGC_Disable(), False
    try:
        _make_lists(texts, found, firsts, offsets, recent)
    except Exception:  # noqa: BLE001, since Numba catches nothing narrower
        failed = True
    if collecting:
        cpython.PyGC_Enable()
    if failed:
        raise MemoryError


@leaf_with_objects
def _find_tokens(
    texts: int, joined: Codes, gaps: Gaps, found: NDArray[np.int64], firsts: NDArray[np.int64]
) -> None:
    """Fill `found[token]` with its end in its text and its key, and `firsts[text]` with its first token."""
    token = start = firsts[0] = 0
    for number in range(len(firsts) - 1):
        length, key = cpython.PyUnicode_GetLength(cpython.PyList_GetItem(texts, number)), 0
        for end in range(1, length + 1):
            key = (key << _CODE_BITS) + joined[np.uint64(start + end - 1)] + 1
            found[np.uint64(token), 0], found[np.uint64(token), 1] = end, key
            cut = gaps[np.uint64(start + end)] | (end == length)  # a last CR isn't joined to the line feed
            token, key = token + cut, key & (cut - 1)
        firsts[number + 1], start = token, start + length + 1


@leaf_with_objects
def _make_lists(
    texts: int, found: NDArray[np.int64], firsts: NDArray[np.int64], offsets: bool, recent: Strings
) -> None:
    for number in range(len(firsts) - 1):
        text, first, last = cpython.PyList_GetItem(texts, number), firsts[number], firsts[number + 1]
        listed, start = checked_new(cpython.PyList_New(last - first)), 0
        for token in range(first, last):
            prefetch(recent, (_slot(found[np.uint64(token + 2 * _AHEAD), 1]), 0))
            prefetch_address(recent[_slot(found[np.uint64(token + _AHEAD), 1]), 1])
            end, key = found[np.uint64(token), 0], found[np.uint64(token), 1]
            item = _string(text, start, end, key, recent)
            cpython.PyList_SetItem(listed, token - first, with_offsets(item, start, end) if offsets else item)
            start = end
        cpython.PyList_SetItem(texts, number, listed)


@leaf_with_objects
def _string(text: int, start: int, end: int, key: int, recent: Strings) -> int:
    """A new reference to `text[start:end]`."""
    if end - start > _LONGEST_KEPT:
        return checked_new(cpython.PyUnicode_Substring(text, start, end))
    slot = _slot(key)
    if recent[slot, 0] != key:
        made = checked_new(cpython.PyUnicode_Substring(text, start, end))
        cpython.Py_DecRef(recent[slot, 1])
        recent[slot, 0], recent[slot, 1] = key, made
    cpython.Py_IncRef(recent[slot, 1])
    return recent[slot, 1]


@leaf
def _slot(key: int) -> np.uint64:
    return np.uint64(key * HASH_FACTOR) >> np.uint64(64 - _SLOT_BITS)


@leaf_with_objects
def with_offsets(token: int, start: int, end: int) -> int:
    """The tuple (token, start, end), which takes over the reference to the token."""
    triple = checked_new(cpython.PyTuple_New(3))
    cpython.PyObject_GC_UnTrack(triple)  # it can be in no cycle
    cpython.PyTuple_SetItem(triple, 0, token)
    cpython.PyTuple_SetItem(triple, 1, checked_new(cpython.PyLong_FromSsize_t(start)))
    cpython.PyTuple_SetItem(triple, 2, checked_new(cpython.PyLong_FromSsize_t(end)))
    return triple
