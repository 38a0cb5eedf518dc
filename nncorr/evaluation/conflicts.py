"""Copies of one sentence that are labelled differently."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from nncorr.text.characters import normalise
from nncorr.text.segmentation import JOIN, SPLIT, Segmentation


def conflicting_copies(sentences: Sequence[Segmentation]) -> list[list[int]]:
    """For each text that one copy splits where another joins it, the indices of all its copies.

    Copies may differ in spacing and character width. An unlabelled gap conflicts with nothing.

    >>> lines = ["今天 下雨", "明天 放晴", "今天 下 雨", "明天 放晴"]
    >>> conflicting_copies([Segmentation.from_words(line.split()) for line in lines])
    [[0, 2]]
    """
    copies = defaultdict(list)
    for index, sentence in enumerate(sentences):
        copies[bare(sentence.text)].append(index)
    return [group for group in copies.values() if len(group) > 1 and _differ([sentences[i] for i in group])]


def bare(text: str) -> str:
    """What the copies of a sentence share: its characters, without spacing and in their usual width."""
    return "".join(normalise(text).split())


def _differ(copies: Sequence[Segmentation]) -> bool:
    gaps = np.array([copy.squeezed().gaps for copy in copies])
    return bool(((gaps == SPLIT).any(axis=0) & (gaps == JOIN).any(axis=0)).any())
