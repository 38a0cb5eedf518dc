"""Judging one set of answers against another by word F1, with an allowance for luck."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from nncorr.runtime.model import Model
from nncorr.text.segmentation import SPLIT, UNKNOWN, Segmentation, join_lines

logger = logging.getLogger(__name__)

SURE = 1.645
"""A gain counts when it is this many standard errors: one chance in twenty of being luck."""
FEW_SENTENCES, EVIDENCE_SPAN = 10, 6
"""Fewer sentences could hardly prove any gain, so their evidence is counted in spans of a few characters."""


class Judge:
    """Scores answers for some labelled sentences. At an unlabelled gap, any answer is right."""

    def __init__(self, gold: Sequence[Segmentation]) -> None:
        self.sentences = len(gold)
        self._gold = join_lines([sentence.squeezed() for sentence in gold]).gaps
        sizes = [len(sentence.squeezed().gaps) for sentence in gold]
        self._firsts = np.cumsum([0, *sizes])[: max(len(gold), 1)]
        few = len(gold) < FEW_SENTENCES
        self._units = np.arange(0, len(self._gold), EVIDENCE_SPAN) if few else self._firsts

    def f1(self, answers: Sequence[Segmentation]) -> float:
        """Word F1, in percent."""
        right, words = self._counts(answers)
        return float(200 * right.sum() / max(words.sum(), 1))

    def is_gain(self, before: Sequence[Segmentation], after: Sequence[Segmentation]) -> bool:
        """Whether F1 rose by more than luck explains, had each sentence's change been a coin toss."""
        (right_before, words_before), (right_after, words_after) = self._counts(before), self._counts(after)
        # Each sentence's part in the change of F1: their sum has the sign of that change.
        change = 200 * (right_after - right_before) - self.f1(before) * (words_after - words_before)
        return bool(change.sum() > SURE * np.sqrt((change**2).sum()))

    def _counts(self, answers: Sequence[Segmentation]) -> NDArray[np.int64]:
        """For each unit of evidence: the right words, and the gold words plus the answers' words."""
        found = join_lines([answer.squeezed() for answer in answers]).gaps == SPLIT
        gold = np.where(self._gold == UNKNOWN, found, self._gold == SPLIT)
        either = np.flatnonzero(gold | found)
        shared = (gold & found)[either]
        counts = np.zeros((2, len(gold)), np.int64)  # by the gap where a word ends
        counts[0, either[1:]] = shared[1:] & shared[:-1]
        counts[1] = gold.astype(int) + found
        counts[:, self._firsts] = 0
        return np.add.reduceat(counts, self._units, axis=1)


def keeping(model: Model, kept: str) -> Model:
    """Tell the user, and note in the model, that it answers as something that they already had."""
    logger.warning(
        "The labels show no clear gain over %s, so this model keeps its answers. Label more sentences.", kept
    )
    return replace(model, notes={"keeps": kept})
