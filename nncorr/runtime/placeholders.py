"""The GRU segmenter's preprocessing: an idiom, an English word or a number becomes one character."""

import numpy as np
from numpy.typing import NDArray

from nncorr.kernels.constraints import verdict_of
from nncorr.kernels.dictionary import FORCED, force_entries
from nncorr.kernels.word_table import WordTable, find_words
from nncorr.runtime.user_dictionary import NO_DICTIONARY
from nncorr.text.char_classes import DIGIT, LOWER, UPPER, class_table
from nncorr.text.characters import Codes
from nncorr.text.rules import FORBID, FORCE
from nncorr.text.segmentation import Gaps

IDIOM, WORD, NUMBER = 0xFDD0, ord("a"), ord("0")


def placeholders(codes: Codes, idioms: WordTable, constraints: Gaps) -> tuple[Codes, NDArray[np.int64]]:
    """The shortened text, and which of the original's gaps it keeps. A forced boundary is always kept.

    Matching sees the normalised text only, never gold words, which would leak boundaries.
    """
    classes = class_table()[codes]
    letter, number = (classes == LOWER) | (classes == UPPER), classes == DIGIT
    number[1:-1] |= (codes[1:-1] == ord(".")) & number[:-2] & number[2:]
    matches = find_words(idioms, codes)
    matches[:, 2] = FORCED
    chosen = np.zeros(len(codes) + 1, np.uint8)
    force_entries(matches, NO_DICTIONARY.cuts, chosen)
    idiom = verdict_of(chosen) == FORBID
    inside = idiom.copy()
    inside[1:-1] |= (letter[:-1] & letter[1:]) | (number[:-1] & number[1:])
    kept = np.flatnonzero(~inside | (verdict_of(constraints) == FORCE))
    replaced = np.select([idiom[1:], letter, number], list(np.array([IDIOM, WORD, NUMBER], np.uint32)), codes)
    return replaced[kept[:-1]].astype(np.uint32), kept
