"""Keeping dev sentences apart from everything that a model learns from."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from itertools import compress, pairwise

from nncorr.text.characters import normalise
from nncorr.text.segmentation import SPLIT, Segmentation

DEV_SHARE = 0.1
PARAGRAPH = 300
OVERLAP = 10
"""Two texts overlap when they share this many letters, digits or Han characters in a row."""

_STOP = re.compile("[。！？!?]+[”’」』）]*\\s*")


def content(text: str) -> str:
    """What is left of a text when width, spacing and punctuation are ignored."""
    return "".join(filter(str.isalnum, normalise(text)))


def sentence_spans(line: Segmentation) -> list[tuple[int, int]]:
    """The whole line, or the sentences of a paragraph-long one, so that it can feed both train and dev."""
    ends = [stop.end() for stop in _STOP.finditer(line.text)] if len(line.text) > PARAGRAPH else []
    return list(pairwise(sorted({0, *(end for end in ends if line.gaps[end] == SPLIT), len(line.text)})))


def split_dev(sentences: Sequence[Segmentation]) -> tuple[list[Segmentation], list[Segmentation]]:
    """The training sentences and the dev sentences, as `dev_flags` has them."""
    held = dev_flags(sentences)
    return list(compress(sentences, (not flag for flag in held))), list(compress(sentences, held))


def dev_flags(sentences: Sequence[Segmentation]) -> list[bool]:
    """Mark about a tenth as a dev set, by a hash of each sentence's text.

    The seed and the order play no part, and copies of a sentence stay together. Partly labelled
    sentences can't be scored, so they always train. Both sides get a sentence if there are two to give.
    """
    ranks = [1.0 if sentence.partial else _rank(sentence.text) for sentence in sentences]
    limit = max(DEV_SHARE, min(ranks, default=0))
    highest = max(ranks, default=0)
    return [rank <= limit and rank < highest for rank in ranks]


class Overlap:
    """Tells whether a text repeats one of some sentences, or a long stretch of one."""

    def __init__(self, texts: Iterable[str]) -> None:
        contents = set(map(content, texts))
        self._known = contents | {stretch for text in contents for stretch in _stretches(text)}

    def __contains__(self, text: str) -> bool:
        text = content(text)
        return text in self._known or not self._known.isdisjoint(_stretches(text))


def _stretches(text: str) -> Iterable[str]:
    return (text[start : start + OVERLAP] for start in range(len(text) - OVERLAP + 1))


def _rank(text: str) -> float:
    digest = hashlib.sha256(content(text).encode()).digest()
    return int.from_bytes(digest[:4], "big") / 2**32
