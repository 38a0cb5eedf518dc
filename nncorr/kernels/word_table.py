"""A hash table of words, and the search for all of them in a text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nncorr.kernels.arrays import aligned, empty, scratch
from nncorr.kernels.compiler import jit, leaf
from nncorr.kernels.simd import PAIRS, paired_with, prefetch
from nncorr.text.characters import Codes
from nncorr.text.word_list import HASH_FACTOR, WordList

Matches = NDArray[np.int64]
"""[match, (start, length, value)]. Those of one length go from the left, and those of one start by length."""

VALUE = 2**32 - 1
_LINE_FEED = 10
_BLOCK = 1024
_KEY, _ENTRY = range(2)
_ROOM = 1.75
"""Slots for each word and each start of one, counted as if no two words started alike."""


class WordTable(NamedTuple):
    """The words and their starts, in buckets. One that is full spills into the next.

    An entry's low half is the word's value. Its high half has the `_follower` bit of each character that can
    come next, which spares most absent keys a trip to memory.
    """

    buckets: NDArray[np.int64]  # [bucket, key or entry, slot]
    shortest: int
    """The length of the shortest word, or 0 if there are none."""


def word_table(lists: Sequence[WordList]) -> WordTable:
    """One table for several lists: list `i` gives byte `i` of a value. A lone list may use all four."""
    lengths = np.concatenate([[], *(words.lengths() for words in lists)]).astype(np.int64)
    shortest = int(lengths.min()) if len(lengths) else 0
    size = 1 + int(_ROOM * (lengths - shortest + 1).sum()) // PAIRS
    table = WordTable(aligned((size, 2, PAIRS), np.int64), shortest)
    for number, words in enumerate(lists):
        _insert(table, np.array(words.codes), words.values << np.uint32(8 * number))
    return table


@jit
def find_words(table: WordTable, codes: Codes) -> Matches:
    """Every occurrence of a listed word in normalised text.

    The candidates of a block grow together, a character at a time. So no branch depends on a lookup, and
    the lookups wait for memory side by side.
    """
    size = len(codes) if table.shortest else 0
    room = min(size, _BLOCK)
    candidates = scratch((room, 3), np.int64)  # start, key, entry
    matches, found = empty((2 * room, 3), np.int64), np.int64(0)
    for first in range(0, size, _BLOCK):
        length = table.shortest
        count = max(0, min(size - first - length + 1, _BLOCK))
        _start_keys(codes, first, length, candidates[:count])
        while count:
            if found + count > len(matches):
                matches = _doubled(matches)
            _look_up(table.buckets, candidates[:count])
            count, found = _sort_out(codes, length, candidates[:count], matches, found)
            length += 1
    return matches[:found]


@jit
def by_start(matches: Matches, size: int) -> Matches:
    """The matches in a text of this size, by start and then by length."""
    if not len(matches):
        return matches
    places, ordered = empty((size + 1,), np.uint32), empty((len(matches), 3), np.int64)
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
def _start_keys(codes: Codes, first: int, length: int, candidates: NDArray[np.int64]) -> None:
    for number in range(len(candidates)):
        key = 0
        for t in range(first + number, first + number + length):
            key = _extended(key, codes[np.uint64(t)])
        candidates[np.uint64(number), 0], candidates[np.uint64(number), 1] = first + number, key


@leaf
def _look_up(buckets: NDArray[np.int64], candidates: NDArray[np.int64]) -> None:
    """Give each candidate its key's entry, or 0."""
    for number in range(np.uint64(len(candidates))):
        prefetch(buckets, (_home(candidates[number, 1], len(buckets)), 0, 0))
    for number in range(np.uint64(len(candidates))):
        key = candidates[number, 1]
        bucket = _home(key, len(buckets))
        while True:
            entry = paired_with(buckets, (bucket, _KEY, 0), key)
            if min(np.uint64(entry == 0), np.uint64(buckets[bucket, _ENTRY, PAIRS - 1])) == 0:
                break
            bucket = _next(bucket, len(buckets))
        candidates[number, 2] = entry


@leaf
def _sort_out(
    codes: Codes, length: int, candidates: NDArray[np.int64], matches: Matches, found: int
) -> tuple[int, int]:
    """Add the words to `matches`, and keep those that may go on, a character longer. Returns both counts."""
    kept = 0
    for number in range(np.uint64(len(candidates))):
        start, key, entry = candidates[number, 0], candidates[number, 1], candidates[number, 2]
        match = np.uint64(found)
        matches[match, 0], matches[match, 1], matches[match, 2] = start, length, entry & VALUE
        found += entry & VALUE != 0
        if start + length < len(codes):
            code = codes[np.uint64(start + length)]
            candidates[np.uint64(kept), 0], candidates[np.uint64(kept), 1] = start, _extended(key, code)
            kept += entry & _follower(code) != 0
    return kept, found


@leaf
def _extended(key: int, code: int) -> int:
    return (key + code + 1) * HASH_FACTOR


@leaf
def _follower(code: int) -> int:
    return 1 << (32 + code % 32)


@leaf
def _home(key: int, buckets: int) -> np.uint64:
    """The key's high half, scaled to the number of buckets."""
    return np.uint64((key >> 32 & VALUE) * buckets >> 32)


@leaf
def _next(bucket: np.uint64, buckets: int) -> np.uint64:
    return np.uint64((np.int64(bucket) + 1) % buckets)


@jit
def _insert(table: WordTable, codes: Codes, values: NDArray[np.uint32]) -> None:
    buckets, shortest = table
    key = length = word = 0
    for position in range(len(codes)):
        if codes[position] == _LINE_FEED:
            key = length = 0
            word += 1
            continue
        key, length, following = _extended(key, codes[position]), length + 1, codes[position + 1]
        if length >= shortest:
            bucket, slot = _home(key, len(buckets)), 0
            while buckets[bucket, _KEY, slot] != key and buckets[bucket, _ENTRY, slot]:
                slot = (slot + 1) % PAIRS
                bucket = bucket if slot else _next(bucket, len(buckets))
            buckets[bucket, _KEY, slot] = key
            buckets[bucket, _ENTRY, slot] |= values[word] if following == _LINE_FEED else _follower(following)


@jit
def _doubled(matches: Matches) -> Matches:
    larger = empty((2 * len(matches), 3), np.int64)
    for row in range(len(matches)):
        for column in range(3):
            larger[row, column] = matches[row, column]
    return larger
