"""A dictionary's entries in a text: forced ones before the decoder, and plain and removed ones after it."""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from nncorr.kernels.arrays import empty
from nncorr.kernels.compiler import jit, leaf
from nncorr.kernels.constraints import priority_of, verdict_of
from nncorr.kernels.word_table import Matches, WordTable, by_start, find_words
from nncorr.text.characters import Codes
from nncorr.text.rules import FORBID, FORCE, NOT_CODE, USER
from nncorr.text.segmentation import Gaps
from nncorr.text.word_list import HASH_FACTOR

LONGEST_ENTRY = 128
_LINE_FEED = 10

# An entry's value is its kind plus an amount. A hint with a frequency has no kind, only its bonus.
FORCED = 2**30
"""The amount is its row of `Dictionary.cuts`."""
REMOVED = 2**29
"""The amount is how many characters come before the cut."""
PLAIN = 2**28
"""The amount is its bonus."""
CORRECTION = 2**27
"""Added to any kind: the entry is the model's own, and not the user's."""
AMOUNT = CORRECTION - 1
HINT_UNIT = 1 / 256
CORRECTION_PRIORITY = NOT_CODE
"""A correction overrules the rules for punctuation, codes and dates, but neither an address nor the user."""


class Dictionary(NamedTuple):
    """Entries as the kernels read them."""

    words: WordTable
    cuts: Gaps
    """[row, gap]: the constraints inside a forced entry. Gap 0 stands for both of its ends."""
    fold: Codes
    """How entries read the lowest code points: in lower case, and any space as the ASCII one."""


@register_jitable
def is_hint(value: Any) -> Any:
    """Whether the decoder gives this entry a bonus."""
    return value < REMOVED


@register_jitable
def bonus_of(value: Any) -> Any:
    """What a hint adds to the score of a path on which it is a word."""
    return (value & AMOUNT) * HINT_UNIT


@jit
def apply_dictionary(dictionary: Dictionary, codes: Codes, constraints: Gaps) -> Matches:
    """Add the forced entries to the constraints. Returns all entries in the text, for the decoder."""
    if not dictionary.words.shortest:
        return empty((0, 3), np.int64)
    matches = by_start(find_words(dictionary.words, folded(dictionary.fold, codes)), len(codes))
    if _kinds_among(matches) & FORCED:
        force_entries(matches, dictionary.cuts, constraints)
    return matches


@jit
def folded(fold: Codes, codes: Codes) -> Codes:
    """Normalised text as entries read it."""
    result = empty((len(codes),), np.uint32)
    for t in range(np.uint64(len(codes))):
        result[t] = fold[codes[t]] if codes[t] < len(fold) else codes[t]
    return result


@jit
def word_keys(codes: Codes) -> NDArray[np.int64]:
    """The hash of each word, where a line feed follows each."""
    keys, count, key = empty((len(codes),), np.int64), 0, 0
    for code in codes:
        keys[count] = key
        count += code == _LINE_FEED
        key = 0 if code == _LINE_FEED else (key + code + 1) * HASH_FACTOR
    return keys[:count]


@jit
def force_entries(matches: Matches, cuts: Gaps, constraints: Gaps) -> None:
    """Apply the forced entries, each one whole or not at all: the user's, and then the corrections."""
    for owner in (0, CORRECTION):
        for match in _longest_first(matches, FORCED + owner, np.int64(0)):
            start, length = matches[match, 0], matches[match, 1]
            wanted = cuts[min(matches[match, 2] & AMOUNT, len(cuts) - 1)]
            fits = True
            for gap in range(length + 1):
                code, held = wanted[gap % length], constraints[start + gap]
                fits &= priority_of(held) < priority_of(code) or verdict_of(held) == verdict_of(code)
            for gap in range(length + 1 if fits else 0):
                constraints[start + gap] = max(constraints[start + gap], wanted[gap % length])


@jit
def settle(matches: Matches, constraints: Gaps, gaps: Gaps) -> None:
    """Change the decoder's gaps: join each plain entry that is a run of words, and cut each removed word."""
    kinds = _kinds_among(matches)
    if kinds & PLAIN and _any_to_join(matches, gaps):
        _join_plain(matches, constraints, gaps)
    if kinds & REMOVED:
        _cut_removed(matches, constraints, gaps)


@jit
def _join_plain(matches: Matches, constraints: Gaps, gaps: Gaps) -> None:
    for match in _longest_first(matches, np.int64(PLAIN), np.int64(CORRECTION)):
        start, end = matches[match, 0], matches[match, 0] + matches[match, 1]
        priority = CORRECTION_PRIORITY if matches[match, 2] & CORRECTION else USER
        if gaps[start] and gaps[end] and not _must_be_cut(constraints, start, end, priority):
            for gap in range(start + 1, end):
                gaps[gap] = 0


@jit
def _cut_removed(matches: Matches, constraints: Gaps, gaps: Gaps) -> None:
    for match in _longest_first(matches, np.int64(REMOVED), np.int64(CORRECTION)):
        start, length = matches[match, 0], matches[match, 1]
        cut = start + min(matches[match, 2] & AMOUNT, length - 1)
        kept = verdict_of(constraints[cut]) == FORBID and priority_of(constraints[cut]) > CORRECTION_PRIORITY
        if not kept and _is_token(gaps, start, start + length):
            gaps[cut] = 1


@leaf
def _kinds_among(matches: Matches) -> int:
    """The bits of every kind that occurs. Most texts have no forced entry and no removed word."""
    kinds = 0
    for match in range(np.uint64(len(matches))):
        kinds |= matches[match, 2]
    return kinds


@jit
def _longest_first(matches: Matches, kind: int, ignored: int) -> NDArray[np.int64]:
    """The numbers of the matches of one kind, longest first and then from the left."""
    chosen, count, longest = empty((len(matches),), np.int64), 0, 0
    for match in range(len(matches)):
        chosen[count] = match
        count += matches[match, 2] & ~(AMOUNT | ignored) == kind
    for number in range(count):
        longest = max(longest, matches[chosen[number], 1])
    places, ordered = empty((longest + 1,), np.int64), empty((count,), np.int64)
    for rank in range(longest + 1):
        places[rank] = 0
    for number in range(count):
        places[longest - matches[chosen[number], 1] + 1] += 1
    for rank in range(longest):
        places[rank + 1] += places[rank]
    for number in range(count):
        rank = longest - matches[chosen[number], 1]
        ordered[places[rank]] = chosen[number]
        places[rank] += 1
    return ordered


@leaf
def _any_to_join(matches: Matches, gaps: Gaps) -> bool:
    """Whether a plain entry is a run of several words. The bonus has joined nearly all of them already."""
    for match in range(np.uint64(len(matches))):
        if matches[match, 2] & PLAIN:
            start, end = matches[match, 0], matches[match, 0] + matches[match, 1]
            if gaps[start] and gaps[end] and not _is_token(gaps, start, end):
                return True
    return False


@leaf
def _must_be_cut(constraints: Gaps, start: int, end: int, priority: int) -> bool:
    """Whether something of this priority or more demands a boundary inside the span."""
    demanded = False
    for gap in range(start + 1, end):
        demanded |= verdict_of(constraints[gap]) == FORCE and priority_of(constraints[gap]) >= priority
    return demanded


@leaf
def _is_token(gaps: Gaps, start: int, end: int) -> bool:
    inside = 0
    for gap in range(start + 1, end):
        inside |= gaps[gap]
    return gaps[start] != 0 and gaps[end] != 0 and inside == 0
