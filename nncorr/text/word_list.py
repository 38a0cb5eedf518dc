"""Word lists: words with a small number each, held as arrays so that big lists load at once."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nncorr.text.characters import Codes, code_points, from_code_points, normal_table, normalise

SHORTEST, LONGEST = 2, 8
"""The lengths of the words that a network sees."""
LENGTHS = LONGEST - SHORTEST + 1
MAX_LISTS = 4
"""The most lists that one network can read. Each gives a word one byte."""
HASH_FACTOR = -0x61C8864680B583EB
"""A word's key is `key = (key + code + 1) * HASH_FACTOR` over its code points, from 0, in wrapping int64."""

BUCKETS = 4
PLACES = 3 * BUCKETS


def place(offset: int, length: int) -> int:
    """Where a character is in a listed word: at its start, inside or at its end, for length 2, 3, 4 or 5+."""
    return ((offset > 0) + (offset == length - 1)) * BUCKETS + min(length - SHORTEST, BUCKETS - 1)


PLACE_TABLE = np.array([[place(k, n) for k in range(LONGEST)] for n in range(LONGEST + 1)], np.int32)
"""`place`, by [length, offset]."""


@dataclass(frozen=True, eq=False)
class WordList:
    """`codes` holds the normalised words, each followed by a line feed. `values` has one for each word."""

    codes: Codes
    values: NDArray[np.uint32]

    @classmethod
    def of(cls, words: Mapping[str, int]) -> "WordList":
        """The list of these words, which hold no whitespace. A value of 0 means that a word is not listed."""
        codes = normal_table()[code_points("\n".join([*words, ""]))]
        return cls(codes, np.fromiter(words.values(), np.uint32, len(words)))

    def __len__(self) -> int:
        return len(self.values)

    def lengths(self) -> NDArray[np.int64]:
        """The length of each word."""
        return np.diff(np.flatnonzero(self.codes == ord("\n")), prepend=-1) - 1

    def words(self) -> list[str]:
        """The words, in the order of their values."""
        return from_code_points(self.codes).split("\n")[:-1]

    def as_dict(self) -> dict[str, int]:
        """The inverse of `of`."""
        return dict(zip(self.words(), self.values.tolist(), strict=True))


def listable(words: Iterable[str]) -> list[str]:
    """The normalised words that have a length that a network sees."""
    return [word for word in normalise("\n".join(words)).split() if SHORTEST <= len(word) <= LONGEST]
