"""The one definition of "the same sentence": a text is a near copy if known stretches cover most of it.

Width, case, spacing, digits and punctuation are ignored, so a line number or another final mark hides
no copy. Nor does a changed name in a template.
"""

import hashlib
import zlib
from collections import Counter
from collections.abc import Container, Iterable, Sequence

import numpy as np
import regex
from numpy.typing import NDArray

from nncorr.text.characters import normalise

STRETCH_LENGTH = 6
"""In Han characters. A word or syllable of an alphabet counts as one."""
COPIED_SHARE = 0.6
LONG_CLAUSE = 10

_SYLLABIC = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}"
_SPELT_WORD = regex.compile(rf"[[\p{{L}}\p{{M}}]--[{_SYLLABIC}]]+", regex.V1)
_PRIVATE_USE = 0xF0000
_IGNORED = regex.compile(rf"[^{_SYLLABIC}\U000F0000-\U000FFFFF]+")
_CLAUSE_END = regex.compile("[，。；：！？,;:!?]")


def content(text: str) -> str:
    """The text's Han characters, with one stand-in character for each word that is spelt in letters."""
    spelt = _SPELT_WORD.sub(
        lambda word: chr(_PRIVATE_USE + zlib.crc32(word[0].lower().encode()) % 0x10000), normalise(text)
    )
    return _IGNORED.sub("", spelt)


class Overlap:
    """Tells whether a text is a near copy of some sentences. It holds hashes, not their text.

    >>> known = Overlap(["张三于昨天下午收到了货物。"])
    >>> "17. 李四于昨天下午收到了货物！" in known, "张三于今天退了货。" in known
    (True, False)
    """

    def __init__(
        self,
        texts: Iterable[str] = (),
        stretches: NDArray[np.uint32] | None = None,
        lines: NDArray[np.int64] | None = None,
    ) -> None:
        """`stretches` and `lines` are what a model remembers: `Model.stretches` and `Model.seen`."""
        self._stretches = set([] if stretches is None else stretches.tolist())
        self._lines = set([] if lines is None else lines.tolist())
        for text in texts:
            self.add(text)

    def add(self, text: str) -> None:
        """Know one more sentence."""
        self._stretches.update(_stretches(content(text)))

    def __contains__(self, text: str) -> bool:
        letters = content(text)
        if letters and self._lines and _line_hash(text) in self._lines:
            return True
        return _is_covered(_stretches(letters), self._stretches)

    def quoted_in(self, paragraph: str) -> bool:
        """Whether the paragraph, or a long clause of it, is a near copy."""
        clauses = (clause for clause in _CLAUSE_END.split(paragraph) if len(clause) >= LONG_CLAUSE)
        return paragraph in self or any(clause in self for clause in clauses)

    def count(self, texts: Iterable[str]) -> int:
        """How many of the texts are near copies."""
        return sum(text in self for text in texts)

    def stretches(self) -> NDArray[np.uint32]:
        """The hashes, for `Model.stretches`."""
        return np.array(sorted(self._stretches), np.uint32)


def originals(texts: Sequence[str]) -> list[int]:
    """For each text, the index of the one that stands for its group of near copies, whatever their order."""
    contents = [content(text) for text in texts]
    groups = list(range(len(texts)))
    owners: dict[int, int] = {}
    for index in sorted(groups, key=lambda index: (-len(contents[index]), contents[index])):
        stretches = _stretches(contents[index])
        if _is_covered(stretches, owners):
            groups[index] = Counter(owners[s] for s in stretches if s in owners).most_common(1)[0][0]
        for stretch in stretches:
            owners.setdefault(stretch, groups[index])
    return groups


def _stretches(letters: str) -> list[int]:
    """A hash of each stretch. A short text is one stretch."""
    data, size = letters.encode("utf-32-le"), 4 * STRETCH_LENGTH
    starts = range(0, max(len(data) - size, 0) + 1, 4) if data else ()
    return [zlib.crc32(data[start : start + size]) for start in starts]


def _is_covered(stretches: list[int], known: Container[int]) -> bool:
    covered = end = 0
    for start, stretch in enumerate(stretches):
        if stretch in known:
            covered += start + STRETCH_LENGTH - max(start, end)
            end = start + STRETCH_LENGTH
    return covered >= COPIED_SHARE * (len(stretches) + STRETCH_LENGTH - 1)


def _line_hash(text: str) -> int:
    """What a model of format 1 remembers of a line. It tells only exact copies."""
    data = "".join(normalise(text).split()).encode("utf-8", "surrogatepass")
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), "little", signed=True)
