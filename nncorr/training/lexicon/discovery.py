"""Finding likely words in unlabelled text: strings that hold together, among varied neighbours."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nncorr.text.char_classes import HAN, class_table
from nncorr.text.characters import code_points, normalise
from nncorr.training.lexicon.attributes import FOUND_LEVELS, FOUND_WORD

LONGEST_FOUND = 5
MIN_VARIETY = 3
MIN_COHESION = 3.0


def find_new_words(texts: Sequence[str]) -> dict[str, int]:
    """Han strings with their value in the lexicon channel, which is higher for stronger evidence.

    Variety is the number of different neighbours on the poorer side, each non-Han one counting as new.
    Cohesion is the pointwise mutual information of the string's two parts, at its weakest cut.
    """
    text = normalise("\n".join(["", *texts, "\n" * LONGEST_FOUND]))
    codes = code_points(text).astype(np.int64)
    han = class_table()[codes] == HAN
    neighbours = np.where(han, codes, codes.max() + 1 + np.arange(len(codes)))
    span = neighbours.max() + 1
    starts = np.flatnonzero(han)
    strings = np.zeros(len(starts), np.int64)
    log_counts: dict[int, NDArray[np.float32]] = {}  # by length, then by start
    found: dict[str, int] = {}
    for length in range(1, LONGEST_FOUND + 1):
        going = han[starts + length - 1]
        if not going.any():
            break
        starts, keys = starts[going], strings[going] * span + codes[starts[going] + length - 1]
        _, first, strings, counts = np.unique(
            keys, return_index=True, return_inverse=True, return_counts=True
        )
        log_counts[length] = np.zeros(len(codes), np.float32)
        log_counts[length][starts] = np.log(counts)[strings]
        if length == 1:
            continue
        left, right = (
            np.bincount(np.unique(strings * span + neighbours[starts + side]) // span)
            for side in (-1, length)
        )
        at, variety = starts[first], np.minimum(left, right)
        apart = np.max(
            [log_counts[cut][at] + log_counts[length - cut][at + cut] for cut in range(1, length)], 0
        )
        cohesion = np.log(counts) + np.log(han.sum() + 1) - apart
        chosen = (variety >= MIN_VARIETY) & (cohesion >= MIN_COHESION)
        levels = np.minimum(np.log2(variety / MIN_VARIETY) + cohesion - MIN_COHESION, FOUND_LEVELS - 1)
        for start, level in zip(at[chosen].tolist(), levels[chosen].astype(int).tolist(), strict=True):
            found[text[start : start + length]] = FOUND_WORD + level
    return found
