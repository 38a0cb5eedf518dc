"""Word precision, recall and F1, as in the SIGHAN bakeoffs."""

from collections.abc import Collection, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from itertools import pairwise
from os.path import commonprefix

import numpy as np
from numpy.typing import NDArray

from nncorr.corpus.reading import Corpus
from nncorr.errors import NncorrError
from nncorr.text.characters import code_points, is_space
from nncorr.text.segmentation import SPLIT, Segmentation

Counts = NDArray[np.intp]
Flags = NDArray[np.bool_]

_QUOTED_CHARACTERS = 10
_PARTIAL = "is only partly labelled, so it can't be scored. Label all of its gaps, or leave it out."
_SAME_TEXT = "Both must hold the same sentences in the same order; only whitespace may differ."


@dataclass(frozen=True, eq=False)
class Scores:
    """Counts of words, and the measures that follow from them, in percent.

    `gold`, `predicted` and `correct` have a count for each sentence. `found` and `oov` have a flag for each
    gold word of the corpus; `oov` is None without a vocabulary.
    """

    gold: Counts
    predicted: Counts
    correct: Counts
    found: Flags
    oov: Flags | None

    @property
    def precision(self) -> float:
        """The share of predicted words that are gold words."""
        return float(100 * self.correct.sum() / self.predicted.sum())

    @property
    def recall(self) -> float:
        """The share of gold words that were found."""
        return float(100 * self.correct.sum() / self.gold.sum())

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return float(200 * self.correct.sum() / (self.gold.sum() + self.predicted.sum()))

    @property
    def oov_rate(self) -> float | None:
        """The share of gold words that aren't in the vocabulary."""
        return None if self.oov is None else _percent(self.oov)

    @property
    def oov_recall(self) -> float | None:
        """Recall of the gold words that aren't in the vocabulary."""
        return None if self.oov is None else _percent(self.found[self.oov])

    @property
    def iv_recall(self) -> float | None:
        """Recall of the gold words that are in the vocabulary."""
        return None if self.oov is None else _percent(self.found[~self.oov])


def score(
    gold: Sequence[Segmentation],
    predicted: Sequence[Segmentation],
    vocabulary: Collection[str] | None = None,
) -> Scores:
    """Score a prediction. A word is correct when it starts and ends where a gold word does.

    >>> gold = Segmentation.from_words(["苏如", "微笑", "道"])
    >>> score([gold], [Segmentation.from_words(["苏如微笑", "道"])]).f1
    40.0
    """
    if len(gold) != len(predicted):
        raise NncorrError(
            f"The gold has {len(gold)} sentences and the prediction has {len(predicted)}. {_SAME_TEXT}"
        )
    truth, edges = end_to_end(gold, "gold")
    guess, guess_edges = end_to_end(predicted, "prediction")
    if truth.text != guess.text or not np.array_equal(edges, guess_edges):
        index, difference = next(
            (index, found)
            for index, pair in enumerate(zip(gold, predicted, strict=True))
            if (found := text_difference(*pair))
        )
        raise NncorrError(f"Sentence {index + 1} differs {difference}. {_SAME_TEXT}")
    if not truth.text:
        raise NncorrError("There are no words to score. Give at least one labelled sentence.")

    cuts = np.flatnonzero(truth.gaps)
    cuts_so_far = np.cumsum(guess.gaps, dtype=np.intp)[cuts]
    shared = guess.gaps[cuts] == SPLIT
    found_words = shared[:-1] & shared[1:] & (np.diff(cuts_so_far) == 1)
    return Scores(
        gold=_per_sentence(cuts, edges),
        predicted=_per_sentence(np.flatnonzero(guess.gaps), edges),
        correct=_per_sentence(cuts[:-1][found_words], edges),
        found=found_words,
        oov=None if vocabulary is None else _out_of_vocabulary(truth.text, cuts, vocabulary),
    )


def check_labelled(corpus: Corpus) -> None:
    """Raise, naming the line, if a sentence is only partly labelled."""
    for sentence, line in zip(corpus.sentences, corpus.lines, strict=True):
        if sentence.partial:
            raise NncorrError(f"{corpus.name}, line {line} {_PARTIAL}")


def end_to_end(sentences: Sequence[Segmentation], role: str) -> tuple[Segmentation, Counts]:
    """The sentences as one, without whitespace, and the offsets of their edges in it."""
    texts = [sentence.text for sentence in sentences]
    gaps = np.concatenate([*(sentence.gaps[:-1] for sentence in sentences), np.array([SPLIT], np.uint8)])
    whole = Segmentation("".join(texts), gaps)
    if whole.partial:
        index = next(index for index, sentence in enumerate(sentences) if sentence.partial)
        raise NncorrError(f"Sentence {index + 1} of the {role} {_PARTIAL}")
    edges = np.cumsum([0, *map(len, texts)])
    spaces = np.flatnonzero(is_space(code_points(whole.text)))
    return whole.squeezed(), edges - np.searchsorted(spaces, edges)


def _per_sentence(starts: Counts, edges: Counts) -> Counts:
    return np.diff(np.searchsorted(starts, edges))


def _out_of_vocabulary(text: str, cuts: Counts, vocabulary: Collection[str]) -> Flags:
    known = vocabulary if isinstance(vocabulary, AbstractSet) else set(vocabulary)
    return np.array([text[start:end] not in known for start, end in pairwise(cuts.tolist())])


def _percent(flags: Flags) -> float | None:
    return float(100 * flags.sum() / flags.size) if flags.size else None


def text_difference(gold: Segmentation, predicted: Segmentation) -> str | None:
    """Where two texts first differ, whitespace aside, as part of a message."""
    texts = ["".join(sentence.text.split()) for sentence in (gold, predicted)]
    if texts[0] == texts[1]:
        return None
    start = len(commonprefix(texts))
    ours, theirs = (
        repr(text[start : start + _QUOTED_CHARACTERS]) if text[start:] else "nothing more" for text in texts
    )
    return f"at character {start + 1}: the gold has {ours} where the prediction has {theirs}"
