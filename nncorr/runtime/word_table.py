"""A hash table of words, and the search for all of them in a text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nncorr.runtime.compiler import jit, leaf
from nncorr.runtime.vectors import prefetch
from nncorr.text.characters import Codes
from nncorr.text.word_list import HASH_FACTOR, WordList

Matches = NDArray[np.int64]
"""[match, (start, length, value)], by start and then by length."""

VALUE = 2**32 - 1
_PREFIX = 2**32
_LINE_FEED = 10
_AHEAD = 8


class WordTable(NamedTuple):
    """Open addressing. A slot holds a key, then the word's value and whether a longer word starts with it."""

    slots: NDArray[np.int64]
    shift: int
    shortest: int
    """The length of the shortest word, or 0 if there are none."""


def word_table(lists: Sequence[WordList]) -> WordTable:
    """One table for several lists: list `i` gives byte `i` of a value. A lone list may use all four."""
    lengths = np.concatenate([[], *(words.lengths() for words in lists)]).astype(np.int64)
    shortest = int(lengths.min()) if len(lengths) else 0
    bits = max(1, int(1.25 * (lengths - shortest + 1).sum()).bit_length())
    table = WordTable(np.zeros((2**bits, 2), np.int64), 64 - bits, shortest)
    for number, words in enumerate(lists):
        _insert(table, np.array(words.codes), words.values << np.uint32(8 * number))
    return table


@jit
def find_words(table: WordTable, codes: Codes) -> Matches:
    """Every occurrence of a listed word in width-folded text."""
    slots, shift, shortest = table
    matches = np.empty((2 * len(codes) + 1 if shortest else 0, 3), np.int64)
    count = 0
    for start in range(-_AHEAD, len(codes) if shortest else -_AHEAD):
        # A big table is slow to reach, so the slots of the first lookups further on are called for now.
        key = 0
        for end in range(start + _AHEAD, min(start + _AHEAD + 3, len(codes))):
            key = (key + codes[end] + 1) * HASH_FACTOR
            prefetch(slots, ((key >> shift) & (len(slots) - 1), 0))
        if start < 0:
            continue
        key = 0
        for end in range(start, len(codes)):
            key = (key + codes[end] + 1) * HASH_FACTOR
            if end - start + 1 < shortest:
                continue
            entry = slots[_slot(slots, shift, key), 1]
            if entry & VALUE:
                if count == len(matches):
                    matches = _doubled(matches)
                matches[count, 0], matches[count, 1], matches[count, 2] = (
                    start,
                    end - start + 1,
                    entry & VALUE,
                )
                count += 1
            if entry < _PREFIX:
                break
    return matches[:count]


@leaf
def _slot(slots: NDArray[np.int64], shift: int, key: int) -> int:
    """The slot that holds the key, or the empty one where it belongs."""
    last = len(slots) - 1
    slot = (key >> shift) & last
    while slots[slot, 0] != key and slots[slot, 1] != 0:
        slot = (slot + 1) & last
    return slot


@leaf
def _insert(table: WordTable, codes: Codes, values: NDArray[np.uint32]) -> None:
    slots, shift, shortest = table
    key = length = word = 0
    for position in range(len(codes)):
        if codes[position] == _LINE_FEED:
            key = length = 0
            word += 1
            continue
        key = (key + codes[position] + 1) * HASH_FACTOR
        length += 1
        if length >= shortest:
            slot = _slot(slots, shift, key)
            slots[slot, 0] = key
            slots[slot, 1] |= values[word] if codes[position + 1] == _LINE_FEED else _PREFIX


@jit
def _doubled(matches: Matches) -> Matches:
    larger = np.empty((2 * len(matches), 3), np.int64)
    for row in range(len(matches)):
        for column in range(3):
            larger[row, column] = matches[row, column]
    return larger
