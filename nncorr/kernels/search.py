"""Choosing the spans of a text that go into a search index. `runtime/search.py` tells the steps."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nncorr.kernels.arrays import empty
from nncorr.kernels.compiler import jit, leaf
from nncorr.kernels.constraints import verdict_of
from nncorr.kernels.dictionary import FORCED, REMOVED, is_hint
from nncorr.kernels.word_table import Matches, by_start
from nncorr.text.characters import Codes
from nncorr.text.rules import FORBID
from nncorr.text.segmentation import Gaps
from nncorr.text.word_list import HASH_FACTOR

Spans = NDArray[np.int64]
"""[span, (start, length, role)]."""

PIECES_ONLY, EXTRA, NOT_A_WORD, TOKEN = range(4)
"""A span's role. Where two spans are the same, the later role counts."""
OTHER, ALPHANUMERIC, BLANK = range(3)
"""A character's kind."""

_UNSURE = 0.05
"""A known word may lie across tokens if a boundary is at least this likely at each of its ends."""
_SHORTEST_PHRASE = 3
"""Two characters of different tokens are often a known word by accident, and three seldom are."""
_LONGEST_QUERY = 16
_LINE_FEED = 10


@jit
def candidates(
    gaps: Gaps, boundaries: NDArray[np.float32], rules: Gaps, kinds: Gaps, known: Matches, entries: Matches
) -> Spans:
    """The tokens, the runs of letters and digits, and the known words and entries that may be words here."""
    size = len(kinds)
    spans, count = empty((2 * size + len(known) + len(entries), 3), np.int64), np.int64(0)
    # For each character: where its token ends, and how far the known words made of whole tokens reach.
    token_ends, reach = empty((size,), np.int32), empty((size,), np.int32)
    end = size
    for t in range(size - 1, -1, -1):
        token_ends[t] = reach[t] = end
        if gaps[t]:
            count, end = _add(spans, count, t, end, TOKEN), t
    for matches in (known, entries):
        for match in range(len(matches)):
            start, end = matches[match, 0], matches[match, 0] + matches[match, 1]
            if gaps[start] and gaps[end]:
                reach[start] = max(reach[start], end)
    for t in range(1, size):
        reach[t] = max(reach[t], reach[t - 1])

    for matches in (known, entries):
        for match in range(len(matches)):
            start, length, value = matches[match, 0], matches[match, 1], matches[match, 2]
            end = start + length
            if value & (FORCED | REMOVED) == REMOVED:
                count = _add(spans, count, start, end, NOT_A_WORD)
            elif not _may_stand(rules, start, end) or (gaps[start] and end == token_ends[start]):
                continue
            elif end <= reach[start] or (length >= _SHORTEST_PHRASE and (gaps[start] or gaps[end])):
                # A forced entry may be a split, so it is indexed as it would be cut.
                whole = is_hint(value) and (end <= token_ends[start] or length >= _SHORTEST_PHRASE)
                count = _add(spans, count, start, end, EXTRA if whole else PIECES_ONLY)
            elif min(boundaries[start], boundaries[end]) >= _UNSURE:
                count = _add(spans, count, start, end, PIECES_ONLY)
    return spans[: _add_runs(spans, count, rules, kinds)]


@jit
def queries(codes: Codes, kinds: Gaps, spans: Spans) -> tuple[Codes, NDArray[np.int64]]:
    """Each distinct string among the spans, with a line feed after it, and where each span's is, or -1."""
    bits, room = 1, 0
    while 2**bits < 2 * len(spans):
        bits += 1
    for span in range(len(spans)):
        room += min(spans[span, 1], _LONGEST_QUERY) + 1
    first = np.zeros(2**bits, np.int32)  # open addressing: 1 + the first span with that string
    lines, places, end = empty((room,), np.uint32), empty((len(spans),), np.int64), 0
    for span in range(len(spans)):
        start, length, places[span] = spans[span, 0], spans[span, 1], -1
        if not 1 < length <= _LONGEST_QUERY or kinds[start] == BLANK or spans[span, 2] == NOT_A_WORD:
            continue
        key = 0
        for t in range(start, start + length):
            key = (key + codes[t] + 1) * HASH_FACTOR
        slot = (key >> 64 - bits) & (len(first) - 1)
        while first[slot] and not _same_string(codes, spans, span, first[slot] - 1):
            slot = (slot + 1) & (len(first) - 1)
        if not first[slot]:
            first[slot], places[span] = span + 1, end
            for offset in range(length):
                lines[end + offset] = codes[start + offset]
            lines[end + length] = _LINE_FEED
            end += length + 1
        places[span] = places[first[slot] - 1]
    return lines[:end], places


@jit
def indexed(spans: Spans, places: NDArray[np.int64], query_gaps: Gaps, rules: Gaps) -> Spans:
    """The spans and the pieces of their queries, each once: by start, and then the longest first."""
    room = len(spans)
    for span in range(len(spans)):
        room += spans[span, 1] * (places[span] >= 0)
    found, count = empty((room, 3), np.int64), np.int64(0)
    for span in range(len(spans)):
        start, length, role = spans[span, 0], spans[span, 1], spans[span, 2]
        if role != PIECES_ONLY:
            count = _add(found, count, start, start + length, role)
        piece = start
        for end in range(start + 1, start + length + 1 if places[span] >= 0 else 0):
            if query_gaps[places[span] + end - start]:
                repeated = role != PIECES_ONLY and end - piece == length
                if not repeated and _may_stand(rules, piece, end):
                    count = _add(found, count, piece, end, EXTRA)
                piece = end
    found = by_start(found[:count], len(rules) - 1)
    return found[: _without_non_words(found[: _merge_repeats(found)])]


@leaf
def _add(spans: Spans, count: int, start: int, end: int, role: int) -> int:
    spans[count, 0], spans[count, 1], spans[count, 2] = start, end - start, role
    return count + 1


@leaf
def _may_stand(rules: Gaps, start: int, end: int) -> bool:
    """Whether the span cuts nothing that a rule keeps whole."""
    return verdict_of(rules[start]) != FORBID and verdict_of(rules[end]) != FORBID


@leaf
def _add_runs(spans: Spans, count: int, rules: Gaps, kinds: Gaps) -> int:
    """Each Latin word or number, and each run of them: `iPhone15` gives itself, `iPhone` and `15`."""
    run = start = 0
    for end in range(1, len(rules)):
        if verdict_of(rules[end]) == FORBID:
            continue
        if kinds[start] != ALPHANUMERIC:
            run = end
        else:
            if end - start > 1:
                count = _add(spans, count, start, end, EXTRA)
            if run < start and (end == len(kinds) or kinds[end] != ALPHANUMERIC):
                count = _add(spans, count, run, end, EXTRA)
        start = end
    return count


@leaf
def _same_string(codes: Codes, spans: Spans, span: int, other: int) -> bool:
    same = spans[span, 1] == spans[other, 1]
    for offset in range(spans[span, 1] if same else 0):
        same &= codes[spans[span, 0] + offset] == codes[spans[other, 0] + offset]
    return same


@leaf
def _merge_repeats(spans: Spans) -> int:
    """Sort the spans of each start, longest first, and keep each once. Returns how many are left."""
    count = 0
    for span in range(len(spans)):
        start, length, role = spans[span, 0], spans[span, 1], spans[span, 2]
        place = count
        while place and spans[place - 1, 0] == start and spans[place - 1, 1] < length:
            place -= 1
        if place and spans[place - 1, 0] == start and spans[place - 1, 1] == length:
            spans[place - 1, 2] = max(spans[place - 1, 2], role)
            continue
        for later in range(count, place, -1):
            _add(spans, later, start, start + spans[later - 1, 1], spans[later - 1, 2])
        _add(spans, place, start, start + length, role)
        count += 1
    return count


@leaf
def _without_non_words(spans: Spans) -> int:
    count: Any = np.int64(0)  # a literal 0 would have `_add` compiled twice
    for span in range(len(spans)):
        if spans[span, 2] != NOT_A_WORD:
            count = _add(spans, count, spans[span, 0], spans[span, 0] + spans[span, 1], spans[span, 2])
    return count
