"""The word list that labelled text gives, and the held-out view of it that training must use."""

import numpy as np
from numpy.typing import NDArray

from nncorr.runtime.model import Model, Network
from nncorr.text.characters import Codes, from_code_points, is_space
from nncorr.text.segmentation import JOIN, SPLIT, Gaps
from nncorr.text.word_list import HASH_FACTOR, LONGEST, SHORTEST, WordList
from nncorr.training.data.batches import WordValues
from nncorr.training.lexicon.attributes import LABELLED, labelled_value, typical_counts

LIST_FOLDS = 10

Counts = dict[str, list[int]]
"""For each string, how often labelled text has it: in all, as a word, and with a boundary inside."""

_NEVER = [0, 0, 0]


def count_words(
    codes: Codes, gaps: Gaps, folds: NDArray[np.int64], values: WordValues, earlier: Counts
) -> Counts:
    """Add to the earlier counts how a text treats its words, its character pairs and the listed strings.

    Also writes into `values` what each character sees of the list that is built without its own fold.
    A sentence that saw its own words would teach the network to trust the list blindly.
    """
    text = from_code_points(codes)
    spaces = np.cumsum(np.append(0, is_space(codes)))
    boundaries = np.cumsum(gaps != JOIN)
    keys = (codes.astype(np.int64) + 1) * HASH_FACTOR
    counts = dict(earlier)
    for length in range(SHORTEST, min(LONGEST, len(codes)) + 1):
        keys = (keys[:-1] + codes[length - 1 :] + 1) * HASH_FACTOR
        starts = np.flatnonzero(spaces[length:] == spaces[:-length])
        split = boundaries[starts + length - 1] > boundaries[starts]
        word = ~split & (gaps[starts] == SPLIT) & (gaps[starts + length] == SPLIT)
        listed = values[starts, length - SHORTEST].any(axis=1) | (length == SHORTEST)
        wanted = listed | np.isin(keys[starts], keys[starts[word]])
        starts, split, word, listed = starts[wanted], split[wanted], word[wanted], listed[wanted]

        _, first, string = np.unique(keys[starts], return_index=True, return_inverse=True)
        _, string_in_fold = np.unique(string * LIST_FOLDS + folds[starts], return_inverse=True)
        strings = [text[start : start + length] for start in starts[first].tolist()]
        totals = np.array([earlier.get(s, _NEVER) for s in strings], np.int64).reshape(-1, 3).T
        others = []
        for total, event in zip(totals, (np.ones_like(word), word, split), strict=True):
            total += np.bincount(string[event], minlength=len(strings))
            own = np.bincount(string_in_fold[event], minlength=len(starts))
            others.append(total[string] - own[string_in_fold])
        visible = (others[0] > 0) & (listed | (others[1] > 0))
        values[starts[visible], length - SHORTEST, LABELLED] = labelled_value(*others)[visible]
        counts.update(zip(strings, totals.T.tolist(), strict=True))
    return counts


def labelled_list(counts: Counts, inherited: dict[str, int]) -> tuple[WordList, NDArray[np.uint32]]:
    """The network's labelled list, and `Model.counts`. A counted string hides its inherited value."""
    own = np.array(list(counts.values()), np.int64).reshape(-1, 3)
    values = dict(zip(counts, labelled_value(*own.T).tolist(), strict=True))
    listed = WordList.of(values | inherited | values)
    return listed, np.pad(own, [(0, len(listed) - len(own)), (0, 0)]).astype(np.uint32)


def counts_of(model: Model) -> Counts:
    """The counts behind a model's labelled list. A model of format 1 has none, so they are estimated."""
    assert isinstance(model.scorer, Network)
    listed = model.scorer.lists[LABELLED]
    rows = typical_counts(listed.values) if model.counts is None else model.counts
    words, counted = listed.words(), np.flatnonzero(rows[:, 0])
    return dict(zip((words[index] for index in counted.tolist()), rows[counted].tolist(), strict=True))
