"""A user's dictionary: forced entries become constraints, and hints become bonuses in the decoder."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from nncorr.corpus.word_lists import Entry
from nncorr.errors import NncorrError
from nncorr.native.compiler import jit
from nncorr.native.objects import lengths_of
from nncorr.runtime.word_table import Matches, WordTable, by_start, find_words, word_table
from nncorr.text.characters import Codes, code_points, fold
from nncorr.text.rules import FORBID, FORCE, USER, constraint
from nncorr.text.segmentation import Gaps
from nncorr.text.word_list import WordList

LONGEST_ENTRY = 128

# An entry's value is FORCED plus its row of `Dictionary.cuts`, or else a hint's bonus in HINT_UNITs.
FORCED = 2**30
HINT_UNIT = 1 / 256
_HINT_BASE, _HINT_PER_DECADE, _HIGHEST_FREQUENCY = 3.5, 0.25, 10**8
_JOINED, _CUT = constraint(USER, FORBID), constraint(USER, FORCE)


class Dictionary(NamedTuple):
    """Entries as the kernels read them."""

    words: WordTable
    cuts: Gaps  # [row, gap]: the constraints inside a forced entry. Row 0 is for those that aren't split


class EntryCounts(NamedTuple):
    """How many entries of each kind a dictionary file had."""

    forced: int
    hints: int
    splits: int
    removed: int

    def __str__(self) -> str:
        text = f"{self.forced:,} forced words, {self.hints:,} hints and {self.splits:,} forced splits"
        if self.removed:
            text += (
                f"; {self.removed:,} with frequency 0 only undo earlier entries (to cut a word, write a|b)"
            )
        return text


def count_entries(entries: Sequence[Entry]) -> EntryCounts:
    """Count them by kind."""
    words = [frequency for parts, frequency, _ in entries if len(parts) == 1 or frequency == 0]
    forced, removed = words.count(None), words.count(0)
    return EntryCounts(forced, len(words) - forced - removed, len(entries) - len(words), removed)


def keyed(entries: Sequence[Entry], source: str) -> dict[str, Entry]:
    """The entries by width-folded text. The last one for a text wins."""
    texts = fold("\n".join(["".join(entry.parts) for entry in entries])).split()
    if max(map(len, texts), default=0) > LONGEST_ENTRY:
        text, entry = next(pair for pair in zip(texts, entries, strict=True) if len(pair[0]) > LONGEST_ENTRY)
        raise NncorrError(
            f"{source}, line {entry.line}: an entry has {len(text):,} characters, and the limit is "
            f"{LONGEST_ENTRY}. Put each word on its own line."
        )
    return dict(zip(texts, entries, strict=True))


def make_dictionary(entries: Mapping[str, Entry], temperature: float = 1.0, trust: float = 0.0) -> Dictionary:
    """`entries` maps each width-folded text to its entry.

    A hint is worth the same odds under any model: it grows with the model's `temperature`, and makes up
    for its `trust` in the base at each gap inside the word.
    """
    frequencies = np.array([entry.frequency for entry in entries.values()], np.float64)  # None becomes NaN
    lengths = lengths_of(entries)
    strengths = _HINT_BASE + _HINT_PER_DECADE * np.log10(frequencies.clip(1, _HIGHEST_FREQUENCY))
    sizes = np.maximum(lengths - 1.25, 0.25)  # short words often occur by accident, so they get less
    bonuses = (temperature * strengths * sizes + trust * (lengths - 1)) / HINT_UNIT
    values = np.where(np.isnan(frequencies), FORCED, bonuses).astype(np.uint32)
    rows = [np.full(LONGEST_ENTRY, _JOINED, np.uint8)]
    for number, entry in enumerate(entries.values()):
        if len(entry.parts) > 1:
            values[number] = FORCED + len(rows)
            rows.append(rows[0].copy())
            rows[-1][np.cumsum([len(part) for part in entry.parts[:-1]])] = _CUT
    listed = frequencies != 0
    words = WordList(code_points("\n".join([*compress(entries, listed.tolist()), ""])), values[listed])
    return Dictionary(word_table([words]), np.array(rows))


@jit
def apply_dictionary(dictionary: Dictionary, codes: Codes, constraints: Gaps) -> Matches:
    """Add the forced entries to the constraints. Returns all entries in the text, for the decoder."""
    matches = find_words(dictionary.words, codes)
    force_entries(matches, dictionary.cuts, constraints)
    return by_start(matches, len(codes))


@jit
def force_entries(matches: Matches, cuts: Gaps, constraints: Gaps) -> None:
    """Apply the forced entries, longest first and then from the left, each one whole or not at all."""
    if not len(matches):
        return
    # One chain of matches for each length: its head, then each match's successor.
    chains = np.empty(LONGEST_ENTRY + 1 + len(matches), np.int64)
    longest = 0
    for match in range(len(matches) - 1, -1, -1):
        if matches[match, 2] & FORCED:
            length = matches[match, 1]
            while longest < length:
                longest += 1
                chains[longest] = -1
            chains[LONGEST_ENTRY + 1 + match], chains[length] = chains[length], match
    for length in range(longest, 0, -1):
        match = chains[length]
        while match >= 0:
            start, row = matches[match, 0], matches[match, 2] - FORCED
            fits = True
            for gap in range(length + 1):
                wanted, held = cuts[row, gap] if 0 < gap < length else _CUT, constraints[start + gap]
                fits &= held >> 2 < USER or held & 3 == wanted & 3
            for gap in range(length + 1 if fits else 0):
                wanted = cuts[row, gap] if 0 < gap < length else _CUT
                constraints[start + gap] = max(constraints[start + gap], wanted)
            match = chains[LONGEST_ENTRY + 1 + match]
