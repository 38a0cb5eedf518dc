"""Splitting labelled sentences into those to learn and those to judge by, with near copies on one side."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress, pairwise

import numpy as np
from numpy.typing import NDArray

from nncorr.corpus.overlap import content, originals
from nncorr.text.segmentation import SPLIT, Segmentation

DEV_SHARE = 0.1
PARAGRAPH = 300

_STOP = re.compile("[。！？!?]+[”’」』）]*\\s*")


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

    The seed and the order play no part, and near copies stay together. Partly labelled sentences can't
    be scored, so they always train, and so does a template that fills more than a tenth of the corpus.
    Both sides get a sentence if there are two to give.
    """
    groups = originals([sentence.text for sentence in sentences])
    sizes = Counter(groups)
    largest = max(DEV_SHARE * len(sentences), min(sizes.values(), default=0))
    trained = {group for group, sentence in zip(groups, sentences, strict=True) if sentence.partial}
    ranks = [
        1.0 if group in trained or sizes[group] > largest else _rank(sentences[group].text)
        for group in groups
    ]
    limit = max(DEV_SHARE, min(ranks, default=0))
    highest = max(ranks, default=0)
    return [rank <= limit and rank < highest for rank in ranks]


def fold_numbers(texts: Sequence[str], folds: int) -> NDArray[np.int64]:
    """A fold for each text. Near copies share one, as do neighbours, so a fold's new words are really new."""
    groups = originals(texts)
    order = {group: position for position, group in enumerate(dict.fromkeys(groups))}
    return np.array([order[group] * min(folds, len(order)) // len(order) for group in groups], np.int64)


def _rank(text: str) -> float:
    digest = hashlib.sha256(content(text).encode()).digest()
    return int.from_bytes(digest[:4], "big") / 2**32
