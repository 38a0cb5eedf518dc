"""A segmentation: the untouched text, and a flag for each gap between its characters."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from nncorr.text.characters import DIGITS, LETTERS, code_points, is_space, symbol

Gaps = NDArray[np.uint8]
Lengths = NDArray[np.int64]
"""The lengths of tokens that cover a text."""

JOIN, SPLIT, UNKNOWN = 0, 1, 2
NO_LENGTHS = np.empty(0, np.int64)
"""Stands for the tokens of a base that is not there."""


@dataclass(frozen=True, eq=False)
class Segmentation:
    """`gaps[i]` is the flag of the gap before `text[i]`. There are `len(text) + 1`; both ends are SPLIT.

    >>> Segmentation.from_words(["苏如", "微笑", "道"]).gaps.tolist()
    [1, 0, 1, 0, 1, 1]
    """

    text: str
    gaps: Gaps

    @classmethod
    def from_words(cls, words: Iterable[str]) -> "Segmentation":
        """The segmentation whose text is the words put end to end. Whitespace in them is a boundary."""
        words = list(words)
        return cls.from_lengths("".join(words), np.fromiter(map(len, words), np.int64, len(words)))

    @classmethod
    def from_lengths(cls, text: str, lengths: Lengths) -> "Segmentation":
        """The segmentation into tokens of these lengths. Whitespace is a boundary."""
        gaps = np.zeros(len(text) + 1, np.uint8)
        gaps[0] = gaps[lengths.cumsum()] = SPLIT
        spaces = np.flatnonzero(is_space(code_points(text)))
        gaps[spaces] = gaps[spaces + 1] = SPLIT
        return cls(text, gaps)

    @classmethod
    def from_gold(cls, words: Iterable[str]) -> "Segmentation":
        """Like `from_words`, but a boundary between two letters or two digits gets back its space."""
        spaced: list[str] = []
        for word in filter(None, words):
            if spaced and _needs_space(spaced[-1][-1], word[0]):
                spaced.append(" ")
            spaced.append(word)
        return cls.from_words(spaced)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Segmentation)
            and self.text == other.text
            and np.array_equal(self.gaps, other.gaps)
        )

    @property
    def partial(self) -> bool:
        """Whether any gap is unlabelled."""
        return bool((self.gaps == UNKNOWN).any())

    def spans(self) -> list[tuple[int, int]]:
        """The start and end of every token, whitespace included."""
        return list(pairwise(np.flatnonzero(self.gaps == SPLIT).tolist()))

    def lengths(self) -> Lengths:
        """The length of every token, whitespace included."""
        return np.diff(np.flatnonzero(self.gaps == SPLIT))

    def words(self) -> list[str]:
        """The words, without whitespace."""
        return [word for start, end in self.spans() for word in self.text[start:end].split()]

    def slice(self, start: int, end: int) -> "Segmentation":
        """A part of the text with its flags, and a boundary at both ends."""
        gaps = self.gaps[start : end + 1].copy()
        gaps[0] = gaps[-1] = SPLIT
        return Segmentation(self.text[start:end], gaps)

    def squeezed(self) -> "Segmentation":
        """The same words with the whitespace left out, which is the form that gets scored."""
        spaces = is_space(code_points(self.text))
        if not spaces.any():
            return self
        gaps = self.gaps.copy()
        gaps[1:][spaces] = SPLIT
        return Segmentation("".join(self.text.split()), gaps[np.append(~spaces, True)])


def join_lines(sentences: Sequence[Segmentation]) -> Segmentation:
    """One segmentation of all the texts, with a line feed between each and the next."""
    gaps = [sentence.gaps for sentence in sentences] or [np.ones(1, np.uint8)]
    return Segmentation("\n".join(sentence.text for sentence in sentences), np.concatenate(gaps))


def split_lines(texts: Sequence[str], gaps: Gaps) -> list[Segmentation]:
    """The inverse of `join_lines`, given the texts and the gaps of their join."""
    ends = accumulate(len(text) + 1 for text in texts)
    return [
        Segmentation(text, gaps[end - len(text) - 1 : end]).slice(0, len(text))
        for text, end in zip(texts, ends, strict=True)
    ]


def _needs_space(left: str, right: str) -> bool:
    first, second = symbol(left), symbol(right)
    return (first in LETTERS and second in LETTERS) or (first in DIGITS and second in DIGITS)
