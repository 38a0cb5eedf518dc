"""Labelled sentences and their base's answers, read as one text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nncorr.evaluation.scores import Scores, score
from nncorr.kernels.viterbi import make_decoder
from nncorr.runtime.encode import Encoder
from nncorr.runtime.model import Floats
from nncorr.runtime.pipeline import decode
from nncorr.text.labels import PAD_TAG, Tags, label_table, tags_of
from nncorr.text.segmentation import NO_LENGTHS, Segmentation, join_lines, split_lines


class Example(NamedTuple):
    """A labelled sentence, and the base's segmentation of the same text if there is a base."""

    gold: Segmentation
    base: Segmentation | None


class Sample:
    """Examples end to end, encoded. With `keep_labels`, decoding can only fill in their unknown gaps."""

    def __init__(self, examples: Sequence[Example], encoder: Encoder, keep_labels: bool = False) -> None:
        self.gold = [example.gold for example in examples]
        joined = join_lines(self.gold)
        bases = [example.base for example in examples if example.base is not None]
        lengths = join_lines(bases).lengths() if bases else NO_LENGTHS
        self.encoded = encoder.encode(joined.text, lengths, joined.gaps if keep_labels else None)
        kept = slice(None) if self.encoded.kept is None else self.encoded.kept
        self.gaps = joined.gaps[kept]
        sizes = [len(sentence.text) + 1 for sentence in self.gold]
        self.sentence = np.repeat(np.arange(len(sizes)), sizes)[kept][:-1]
        """Which example each character is from."""

    def labels(self, scheme: str) -> Tags:
        """The right label of each character. Every gap must be known."""
        return label_table(scheme)[self.encoded.tags, tags_of(self.gaps)]

    def runs(self) -> NDArray[np.int64]:
        """The start and end of each stretch between whitespace: what a model reads as one sequence."""
        return np.flatnonzero(np.diff(self.encoded.tags != PAD_TAG, prepend=False, append=False)).reshape(
            -1, 2
        )

    def decode(
        self, scheme: str, scores: Floats, transitions: Floats, trust: float = 0
    ) -> list[Segmentation]:
        """Each example's best segmentation under these label scores."""
        gaps = decode(make_decoder(scheme, transitions, trust), self.encoded, scores)
        return split_lines([sentence.text for sentence in self.gold], self.encoded.restore(gaps))

    def judge(self, scheme: str, scores: Floats, transitions: Floats) -> Scores:
        """How good those segmentations are."""
        return score(self.gold, self.decode(scheme, scores, transitions))
