"""A user's dictionary: forced entries become constraints, and hints become bonuses in the decoder."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from nncorr.corpus.word_lists import Entry
from nncorr.errors import NncorrError
from nncorr.kernels.cpython import lengths_of
from nncorr.kernels.dictionary import CUT, FORCED, HINT_UNIT, JOINED, LONGEST_ENTRY, Dictionary
from nncorr.kernels.word_table import word_table
from nncorr.text.characters import code_points, normalise
from nncorr.text.word_list import WordList

_HINT_BASE, _HINT_PER_DECADE, _HIGHEST_FREQUENCY = 3.5, 0.25, 10**8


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
    words = [frequency for parts, frequency, *_ in entries if len(parts) == 1 or frequency == 0]
    forced, removed = words.count(None), words.count(0)
    return EntryCounts(forced, len(words) - forced - removed, len(entries) - len(words), removed)


def keyed(entries: Sequence[Entry], source: str) -> dict[str, Entry]:
    """The entries by normalised text. The last one for a text wins."""
    texts = normalise("\n".join(["".join(entry.parts) for entry in entries])).split()
    if max(map(len, texts), default=0) > LONGEST_ENTRY:
        text, entry = next(pair for pair in zip(texts, entries, strict=True) if len(pair[0]) > LONGEST_ENTRY)
        raise NncorrError(
            f"{source}, line {entry.line}: an entry has {len(text):,} characters, and the limit is "
            f"{LONGEST_ENTRY}. Put each word on its own line."
        )
    return dict(zip(texts, entries, strict=True))


def make_dictionary(entries: Mapping[str, Entry], temperature: float = 1.0, trust: float = 0.0) -> Dictionary:
    """`entries` maps each normalised text to its entry.

    A hint is worth the same odds under any model: it grows with the model's `temperature`, and makes up
    for its `trust` in the base at each gap inside the word.
    """
    frequencies = np.array([entry.frequency for entry in entries.values()], np.float64)  # None becomes NaN
    lengths = lengths_of(entries)
    strengths = _HINT_BASE + _HINT_PER_DECADE * np.log10(frequencies.clip(1, _HIGHEST_FREQUENCY))
    sizes = np.maximum(lengths - 1.25, 0.25)  # short words often occur by accident, so they get less
    bonuses = (temperature * strengths * sizes + trust * (lengths - 1)) / HINT_UNIT
    values = np.where(np.isnan(frequencies), FORCED, bonuses).astype(np.uint32)
    rows = [np.full(LONGEST_ENTRY, JOINED, np.uint8)]
    for number, entry in enumerate(entries.values()):
        if len(entry.parts) > 1:
            values[number] = FORCED + len(rows)
            rows.append(rows[0].copy())
            rows[-1][np.cumsum([len(part) for part in entry.parts[:-1]])] = CUT
    listed = frequencies != 0
    words = WordList(code_points("\n".join([*compress(entries, listed.tolist()), ""])), values[listed])
    return Dictionary(word_table([words]), np.array(rows))
