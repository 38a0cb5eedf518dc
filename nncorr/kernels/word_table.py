"""A hash table of words, and the search for all of them in a text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nncorr.kernels.compiler import jit, leaf
from nncorr.kernels.simd import prefetch
from nncorr.text.characters import Codes
from nncorr.text.word_list import HASH_FACTOR, WordList

Matches = NDArray[np.int64]
"""[match, (start, length, value)]. Those of one length go from the left, and those of one start by length."""

VALUE = 2**32 - 1
_PREFIX = 2**32
_LINE_FEED = 10
_BLOCK = 1024
_SEEN_BITS = 2
"""`WordTable.seen` has 2 to this power bits for each slot."""


class WordTable(NamedTuple):
    """Open addressing. A slot holds a key, then the word's value and whether a longer word starts with it."""

    slots: NDArray[np.int64]
    seen: NDArray[np.uint8]
    """A bit that each key sets. It stays in the cache, and spares most absent keys a trip to memory."""
    shift: int
    shortest: int
    """The length of the shortest word, or 0 if there are none."""


def word_table(lists: Sequence[WordList]) -> WordTable:
    """One table for several lists: list `i` gives byte `i` of a value. A lone list may use all four."""
    lengths = np.concatenate([[], *(words.lengths() for words in lists)]).astype(np.int64)
    shortest = int(lengths.min()) if len(lengths) else 0
    bits = max(1, int(1.25 * (lengths - shortest + 1).sum()).bit_length())
    # Unlike `zeros`, `full` asks Linux for huge pages, which make random lookups faster.
    slots = np.full((2**bits, 2), 0, np.int64)
    table = WordTable(slots, np.zeros(2 ** (bits + _SEEN_BITS) // 8, np.uint8), 64 - bits, shortest)
    for number, words in enumerate(lists):
        _insert(table, np.array(words.codes), words.values << np.uint32(8 * number))
    return table


@jit
def find_words(table: WordTable, codes: Codes) -> Matches:
    """Every occurrence of a listed word in normalised text.

    The candidates of a block grow together, a character at a time. So no branch depends on a lookup, and
    the lookups wait for memory side by side.
    """
    slots, _, shift, shortest = table
    if not shortest:
        return np.empty((0, 3), np.int64)
    size = len(codes)
    candidates = np.empty((min(size, _BLOCK), 2), np.int64)  # start, key
    matches, found = np.empty((2 * len(candidates), 3), np.int64), np.int64(0)
    for first in range(0, size, _BLOCK):
        count, length = min(size - first, _BLOCK), 0
        for number in range(count):
            candidates[number, 0], candidates[number, 1] = first + number, 0
        while count:
            length += 1
            count -= candidates[count - 1, 0] + length > size
            count = _grow(table, codes, length, candidates[:count])
            if length >= shortest:
                if found + count > len(matches):
                    matches = _doubled(matches)
                count, found = _look_up(slots, shift, length, candidates[:count], matches, found)
    return matches[:found]


@jit
def by_start(matches: Matches, size: int) -> Matches:
    """The matches in a text of this size, by start and then by length."""
    if not len(matches):
        return matches
    places, ordered = np.empty(size + 1, np.uint32), np.empty((len(matches), 3), np.int64)
    for start in range(size + 1):
        places[start] = 0
    for match in range(len(matches)):
        places[matches[match, 0] + 1] += 1
    for start in range(size):
        places[start + 1] += places[start]
    for match in range(len(matches)):
        start = matches[match, 0]
        for column in range(3):
            ordered[places[start], column] = matches[match, column]
        places[start] += 1
    return ordered


@leaf
def _grow(table: WordTable, codes: Codes, length: int, candidates: NDArray[np.int64]) -> int:
    """Give each candidate its next character, and keep those that may be listed. Returns how many."""
    kept = 0
    for number in range(len(candidates)):
        start = candidates[number, 0]
        key = (candidates[number, 1] + codes[np.uint64(start + length - 1)] + 1) * HASH_FACTOR
        candidates[np.uint64(kept), 0], candidates[np.uint64(kept), 1] = start, key
        bit = (key >> table.shift - _SEEN_BITS) & (8 * len(table.seen) - 1)
        kept += 1 if length < table.shortest else table.seen[np.uint64(bit >> 3)] >> (bit & 7) & 1
    return kept


@leaf
def _look_up(
    slots: NDArray[np.int64],
    shift: int,
    length: int,
    candidates: NDArray[np.int64],
    matches: Matches,
    found: int,
) -> tuple[int, int]:
    """Add the words to `matches`, and keep the candidates that start longer ones. Returns both counts."""
    for number in range(len(candidates)):
        prefetch(slots, ((candidates[number, 1] >> shift) & (len(slots) - 1), 0))
    kept = 0
    for number in range(len(candidates)):
        start, key = candidates[number, 0], candidates[number, 1]
        entry, match = slots[_slot(slots, shift, key), 1], np.uint64(found)
        matches[match, 0], matches[match, 1], matches[match, 2] = start, length, entry & VALUE
        found += entry & VALUE != 0
        candidates[np.uint64(kept), 0], candidates[np.uint64(kept), 1] = start, key
        kept += entry >= _PREFIX
    return kept, found


@leaf
def _slot(slots: NDArray[np.int64], shift: int, key: int) -> int:
    """The slot that holds the key, or the empty one where it belongs."""
    last = len(slots) - 1
    slot = (key >> shift) & last
    while slots[slot, 0] != key and slots[slot, 1] != 0:
        slot = (slot + 1) & last
    return slot


@jit
def _insert(table: WordTable, codes: Codes, values: NDArray[np.uint32]) -> None:
    slots, seen, shift, shortest = table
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
            bit = (key >> shift - _SEEN_BITS) & (8 * len(seen) - 1)
            seen[bit >> 3] |= 1 << (bit & 7)
            slots[slot, 1] |= values[word] if codes[position + 1] == _LINE_FEED else _PREFIX


@jit
def _doubled(matches: Matches) -> Matches:
    larger = np.empty((2 * len(matches), 3), np.int64)
    for row in range(len(matches)):
        for column in range(3):
            larger[row, column] = matches[row, column]
    return larger
