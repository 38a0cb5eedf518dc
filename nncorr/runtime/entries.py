"""A dictionary's entries as a model holds them: in two arrays, so that a million load at once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nncorr.corpus.word_lists import Entry
from nncorr.kernels.dictionary import LONGEST_ENTRY
from nncorr.text.characters import Codes, code_points, from_code_points, is_space

NO_FREQUENCY, IS_FORCED = -1, -2
"""What `Entries.frequencies` holds for a plain word, and for a forced word or split."""
PART_END, ENTRY_END = "\t", "\n"
_HIGHEST_STORED = 10**18


@dataclass(frozen=True, eq=False)
class Entries:
    """`codes` holds each entry as it was written, with a tab between its parts and a line feed after it.

    A removed word has the frequency 0, and its two parts say where to cut it.

    >>> [entry.parts for entry in Entries.of([Entry(("中", "将"), None, 1)])]
    [('中', '将')]
    """

    codes: Codes
    frequencies: NDArray[np.int64]

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> "Entries":
        """These entries. Of several for one text, the last counts."""
        entries = list(entries)
        text = ENTRY_END.join([*(PART_END.join(entry.parts) for entry in entries), ""])
        return cls(code_points(text), np.fromiter(map(_stored_frequency, entries), np.int64, len(entries)))

    def __post_init__(self) -> None:
        codes, frequencies = self.codes, self.frequencies
        ends, tabs = codes == ord(ENTRY_END), codes == ord(PART_END)
        lengths = np.diff(np.flatnonzero(ends[~tabs]), prepend=-1) - 1
        spaces = is_space(codes)
        if not (
            (frequencies.dtype, frequencies.shape) == (np.int64, lengths.shape)
            and frequencies.min(initial=0) >= IS_FORCED
            and lengths.max(initial=0) <= LONGEST_ENTRY
            and ends[-1:].all()
            and not (spaces & np.roll(spaces, 1)).any()  # no part is empty, or has a space at an end
            and np.array_equal(spaces, ends | tabs | (codes == ord(" ")))
        ):
            raise ValueError("impossible dictionary entry")

    def __len__(self) -> int:
        return len(self.frequencies)

    def __iter__(self) -> Iterator[Entry]:
        lines = from_code_points(self.codes).split(ENTRY_END)
        for number, (line, frequency) in enumerate(zip(lines, self.frequencies.tolist(), strict=False), 1):
            parts = tuple(line.split(PART_END))
            yield Entry(parts, None if frequency < 0 else frequency, number, frequency == IS_FORCED)


def _stored_frequency(entry: Entry) -> int:
    parts, frequency, _, forced = entry
    if frequency != 0 and (forced or len(parts) > 1):
        return IS_FORCED
    return NO_FREQUENCY if frequency is None else min(frequency, _HIGHEST_STORED)


NO_ENTRIES = Entries.of([])
