"""The path from a text to its boundaries: read it, score it, decode it."""

import copy
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from nncorr.bases.base import Base
from nncorr.kernels.box import Box
from nncorr.kernels.compiler import bound, with_own_errors
from nncorr.kernels.dictionary import settle
from nncorr.kernels.network import LABELS, STRETCH, score_labels
from nncorr.kernels.viterbi import Decoder, make_decoder, marginals, viterbi
from nncorr.kernels.word_table import word_table
from nncorr.runtime import one_call
from nncorr.runtime.crf_tagger import score_features
from nncorr.runtime.encode import EncodedText, Encoder
from nncorr.runtime.model import Floats, Model, Network
from nncorr.runtime.output.tokens import RECENT, tokens_by_text
from nncorr.runtime.quantise import quantise
from nncorr.runtime.user_dictionary import make_dictionary
from nncorr.text.characters import Codes, code_points
from nncorr.text.segmentation import NO_LENGTHS, Gaps, Lengths


class Engine:
    """A model made ready to run. It never changes, so threads can share it."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._decoder = make_decoder(model.scheme, model.transitions, model.trust)
        self._cooled = make_decoder(model.scheme, model.transitions / model.temperature, 0)
        self._network = None
        if isinstance(model.scorer, Network):
            self._network = quantise(model.scorer, word_table(model.scorer.lists))
        self._use(model)

    def with_dictionary(self, model: Model) -> "Engine":
        """The engine of a model that differs from this one only in its entries."""
        engine = copy.copy(self)
        engine._use(model)
        return engine

    def gaps(self, text: str, base: Lengths) -> Gaps:
        """The best segmentation."""
        return self._gaps(text, code_points(text), base)

    def tokens(self, text: str, base: Base, offsets: bool = False) -> list[Any]:
        """The slices of the text that `gaps` gives. A short text takes one call, which keeps the GIL."""
        if len(text) > STRETCH or self._box is None:
            return self.tokens_by_text([text], base.lengths((text,)), offsets)[0]
        holder: list[Any] = [text, base.cut(text)]
        self._cut(self._box, id(holder), offsets)
        return holder[0]

    def tokens_by_text(self, texts: list[str], base: Lengths, offsets: bool = False) -> list[list[Any]]:
        """`tokens` for each text. `base` is for the texts joined by line feeds."""
        text = "\n".join(texts)
        points = code_points(text)
        return tokens_by_text(texts, points, self._gaps(text, points, base), offsets)

    def score(self, encoded: EncodedText) -> Floats:
        """The score of each [character, label]."""
        scores = np.zeros((len(encoded.codes), LABELS), np.float32)
        if isinstance(self.model.scorer, Network):
            score_labels(self._network, encoded.codes, encoded.tags, scores)
        else:
            score_features(self.model.scorer, encoded.codes, encoded.tags, scores)
        return scores

    def probabilities(self, text: str, base: Lengths) -> tuple[Gaps, Floats, Floats]:
        """The best segmentation, each gap's probability of a boundary, and each token's of being right."""
        if self._box is not None:
            lengths = np.ascontiguousarray(base, np.int64)
            return with_own_errors(self._probabilities, self._box, code_points(text), lengths)
        encoded = self.encoder.encode(text, base)
        scores = self.score(encoded)
        gaps = decode(self._decoder, encoded, scores)
        scores /= self.model.temperature
        boundaries, words = marginals(self._cooled, scores, encoded.tags, encoded.constraints, gaps)
        return encoded.restore(gaps), encoded.restore(boundaries), words

    def _use(self, model: Model) -> None:
        self.model = model
        self.encoder = Encoder(model.rules, model.idioms, make_dictionary(model))
        self._box: Box | None = None
        """A CRF, or a network with placeholders, has none, and goes step by step."""
        if self._network is not None and model.idioms is None:
            tables = self.encoder.tables, self._network, self._decoder, self._cooled
            self._box = Box.of(one_call.Tables(*tables, float(model.temperature), RECENT))

    def _gaps(self, text: str, points: Codes, base: Lengths) -> Gaps:
        if self._box is not None:
            return self._segment(self._box, points, np.ascontiguousarray(base, np.int64))
        encoded = self.encoder.encode(text, base)
        return encoded.restore(decode(self._decoder, encoded, self.score(encoded)))

    @cached_property
    def _segment(self) -> Callable[[Box, Codes, Lengths], Gaps]:
        return bound(one_call.gaps, self._box, code_points(""), NO_LENGTHS)

    @cached_property
    def _cut(self) -> Callable[[Box, int, bool], None]:
        return bound(one_call.cut, self._box, 0, False)

    @cached_property
    def _probabilities(self) -> Callable[[Box, Codes, Lengths], tuple[Gaps, Floats, Floats]]:
        return bound(one_call.probabilities, self._box, code_points(""), NO_LENGTHS)


def decode(decoder: Decoder, encoded: EncodedText, scores: Floats) -> Gaps:
    """The best flags for the encoded text's own gaps."""
    gaps = viterbi(decoder, scores, encoded.tags, encoded.constraints, encoded.entries)
    if len(encoded.entries):
        settle(encoded.entries, encoded.constraints, gaps)
    return gaps
