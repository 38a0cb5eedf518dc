"""From a dictionary's entries to the tables that the kernels read. See docs/dictionaries.md."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nncorr.corpus.word_lists import Entry
from nncorr.errors import NncorrError
from nncorr.kernels.dictionary import (
    CORRECTION,
    CORRECTION_PRIORITY,
    FORCED,
    LONGEST_ENTRY,
    REMOVED,
    Dictionary,
    word_keys,
)
from nncorr.kernels.word_table import word_table
from nncorr.runtime.entries import ENTRY_END, IS_FORCED, PART_END
from nncorr.runtime.hints import hint_values
from nncorr.runtime.model import Model
from nncorr.text.characters import SPACE, Codes, code_points, from_code_points, normal_table, symbol_table
from nncorr.text.rules import FORBID, FORCE, GRAPHEME, USER, constraint
from nncorr.text.segmentation import Gaps
from nncorr.text.word_list import WordList

_LAST_FOLDED = 0x3000
"""The ideographic space. The letters of the scripts that Chinese text quotes all come before it."""
_ACROSS_SPACE = constraint(GRAPHEME, FORBID)
"""Holds a space in a token, as the rule for a space with an accent on it does."""


class EntryCounts(NamedTuple):
    """How many entries of each kind a dictionary file had. `hints` are the words that aren't forced."""

    forced: int
    hints: int
    splits: int
    removed: int

    def __str__(self) -> str:
        kinds = {"word": self.hints, "forced word": self.forced, "forced split": self.splits}
        kinds["removed word"] = self.removed
        counts = [f"{count:,} {kind}{'s' * (count > 1)}" for kind, count in kinds.items() if count]
        return ", ".join(counts) or "no entries"


def count_entries(entries: Sequence[Entry]) -> EntryCounts:
    """Count them by kind."""
    kept = [entry for entry in entries if entry.frequency != 0]
    forced = [entry.forced or " " in entry.parts[0] for entry in kept if len(entry.parts) == 1]
    return EntryCounts(sum(forced), forced.count(False), len(kept) - len(forced), len(entries) - len(kept))


def keyed(entries: Sequence[Entry], source: str) -> dict[str, Entry]:
    """The entries by their text, with width and case folded. The last one for a text wins."""
    texts = _lines(fold(code_points(ENTRY_END.join([*("".join(entry.parts) for entry in entries), ""]))))
    if max(map(len, texts), default=0) > LONGEST_ENTRY:
        text, entry = next(pair for pair in zip(texts, entries, strict=True) if len(pair[0]) > LONGEST_ENTRY)
        raise NncorrError(
            f"{source}, line {entry.line}: an entry has {len(text):,} characters, and the limit is "
            f"{LONGEST_ENTRY}. Put each word on its own line."
        )
    return dict(zip(texts, entries, strict=True))


def make_dictionary(model: Model) -> Dictionary:
    """The model's corrections, with the user's dictionary over them."""
    if not (model.dictionary or model.corrections):
        return NO_DICTIONARY
    words, cuts = listed_entries(model)
    return Dictionary(word_table([words]), cuts, fold_table())


def listed_entries(model: Model) -> tuple[WordList, Gaps]:
    """Each entry's folded text and value, and the rows of constraints that the forced ones refer to."""
    written = np.concatenate([model.corrections.codes, model.dictionary.codes])
    frequencies = np.concatenate([model.corrections.frequencies, model.dictionary.frequencies])
    is_correction = np.arange(len(frequencies)) < len(model.corrections)
    codes = fold(written[written != ord(PART_END)])
    lengths = np.diff(np.flatnonzero(codes == ord(ENTRY_END)), prepend=-1) - 1

    values = hint_values(model, codes, frequencies, is_correction)
    values = np.where(frequencies == IS_FORCED, FORCED + is_correction, values)
    values = np.where(frequencies == 0, REMOVED + lengths // 2, values)
    rows = {row.tobytes(): number for number, row in enumerate(_WHOLE_WORDS)}
    ends = np.flatnonzero(written == ord(ENTRY_END))
    starts = np.append(0, ends + 1)
    for number in np.unique(ends.searchsorted(np.flatnonzero(np.isin(written, code_points(PART_END + " "))))):
        parts = from_code_points(written[starts[number] : ends[number]]).split(PART_END)
        if frequencies[number] == 0:
            values[number] = REMOVED + len(parts[0])
        else:
            row = _row(parts, CORRECTION_PRIORITY if is_correction[number] else USER)
            values[number] = FORCED + rows.setdefault(row.tobytes(), len(rows))
    values += CORRECTION * is_correction

    last = np.zeros(len(values), np.bool_)  # of several entries for one text, the last counts
    last[::-1][np.unique(word_keys(codes)[::-1], return_index=True)[1]] = True
    cuts = np.frombuffer(b"".join(rows), np.uint8).reshape(-1, LONGEST_ENTRY).copy()
    return WordList(codes[np.repeat(last, lengths + 1)], values[last].astype(np.uint32)), cuts


def fold(codes: Codes) -> Codes:
    """A text as entries read it, whatever its width and case."""
    codes, table = normal_table()[codes], fold_table()
    low = codes < len(table)
    codes[low] = table[codes[low]]
    return codes


@functools.cache
def fold_table() -> Codes:
    """The table for `Dictionary.fold`."""
    cases = [(chr(code).casefold(), chr(code).lower(), chr(code)) for code in range(_LAST_FOLDED + 1)]
    table = np.array([ord(min(forms, key=len)) for forms in cases], np.uint32)  # ß mustn't become ss
    table[symbol_table()[: len(table)] == ord(SPACE)] = ord(" ")
    return table


def _row(parts: Sequence[str], priority: int) -> Gaps:
    """The constraints that make words of these parts."""
    row = np.full(LONGEST_ENTRY, constraint(priority, FORBID), np.uint8)
    start = 0
    for part in parts:
        row[start] = constraint(priority, FORCE)
        for gap, character in enumerate(part, start):
            if character == " ":
                row[gap : gap + 2] = _ACROSS_SPACE
        start += len(part)
    return row


def _lines(codes: Codes) -> list[str]:
    return from_code_points(codes).split(ENTRY_END)[:-1]


_WHOLE_WORDS = np.array([_row(["a"], USER), _row(["a"], CORRECTION_PRIORITY)])
"""The first two rows of any `Dictionary.cuts`: for the user's forced words, and for the corrections'."""
NO_DICTIONARY = Dictionary(word_table([]), _WHOLE_WORDS, np.empty(0, np.uint32))
