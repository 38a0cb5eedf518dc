"""The word list that labelled text gives, and the held-out view of it that training must use."""

import numpy as np
from numpy.typing import NDArray

from nncorr.text.characters import from_code_points
from nncorr.text.labels import PAD_TAG
from nncorr.text.segmentation import JOIN, SPLIT
from nncorr.text.word_list import HASH_FACTOR, LONGEST, SHORTEST
from nncorr.training.data.batches import WordValues
from nncorr.training.data.examples import Sample
from nncorr.training.lexicon.attributes import LABELLED, labelled_value

LIST_FOLDS = 10


def count_words(sample: Sample, folds: NDArray[np.int64], values: WordValues) -> dict[str, int]:
    """Count how the sample treats its words, its character pairs and the strings that `values` lists.

    Returns the list, and writes into `values` what each character sees of the list built without its own
    fold. A sentence that saw its own words would teach the network to trust the list blindly.
    """
    codes, gaps = sample.encoded.codes, sample.gaps
    text = from_code_points(codes)
    spaces = np.cumsum(np.append(0, sample.encoded.tags == PAD_TAG))
    boundaries = np.cumsum(gaps != JOIN)
    keys = (codes.astype(np.int64) + 1) * HASH_FACTOR
    listed: dict[str, int] = {}
    for length in range(SHORTEST, min(LONGEST, len(codes)) + 1):
        keys = (keys[:-1] + codes[length - 1 :] + 1) * HASH_FACTOR
        starts = np.flatnonzero(spaces[length:] == spaces[:-length])
        split = boundaries[starts + length - 1] > boundaries[starts]
        word = ~split & (gaps[starts] == SPLIT) & (gaps[starts + length] == SPLIT)
        known = values[starts, length - SHORTEST].any(axis=1) | (length == SHORTEST)
        wanted = known | np.isin(keys[starts], keys[starts[word]])
        starts, split, word, known = starts[wanted], split[wanted], word[wanted], known[wanted]
        _, first, string = np.unique(keys[starts], return_index=True, return_inverse=True)
        _, in_fold = np.unique(string * LIST_FOLDS + folds[starts], return_inverse=True)
        totals, others = [], []
        for event in (np.ones_like(word), word, split):
            totals.append(np.bincount(string[event], minlength=len(first)))
            others.append(totals[-1][string] - np.bincount(in_fold[event], minlength=len(starts))[in_fold])
        visible = (others[0] > 0) & (known | (others[1] > 0))
        values[starts[visible], length - SHORTEST, LABELLED] = labelled_value(*others)[visible]
        strings = (text[start : start + length] for start in starts[first].tolist())
        listed.update(zip(strings, labelled_value(*totals).tolist(), strict=True))
    return listed


def contiguous_folds(*sizes: int) -> NDArray[np.int64]:
    """A fold for each sentence of some corpora. Neighbours share one, so its new words are really new."""
    return np.concatenate([np.arange(size) * LIST_FOLDS // max(size, 1) for size in sizes])
