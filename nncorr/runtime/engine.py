"""The path from a text to its boundaries: read it, score it, decode it."""

import copy
from collections.abc import Mapping
from typing import Any

import numpy as np
from numba import types
from numba.experimental import structref

from nncorr.corpus.word_lists import Entry
from nncorr.runtime.compiler import bound, jit
from nncorr.runtime.crf_features import score_features
from nncorr.runtime.decoder import Decoder, make_decoder, marginals, viterbi
from nncorr.runtime.model import Floats, Model, Network
from nncorr.runtime.network_kernel import LABELS, STRETCH, FoldedNetwork, fold_network, score_labels
from nncorr.runtime.output import separate, tokens
from nncorr.runtime.reader import Lattice, Reader, ReaderTables, read
from nncorr.runtime.word_table import Matches, find_words, word_table
from nncorr.text.characters import code_bytes, code_points, from_code_points
from nncorr.text.segmentation import NO_LENGTHS, Gaps, Lengths

_NO_OUTPUT = bytearray()


class Engine:
    """A model made ready to run. It never changes, so threads can share it."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._decoder = make_decoder(model.scheme, model.transitions, model.trust)
        self._network = None
        if isinstance(model.scorer, Network):
            self._network = fold_network(model.scorer, word_table(model.scorer.lists))
        self._use({})

    def with_entries(self, entries: Mapping[str, Entry]) -> "Engine":
        """The same model with a user's dictionary."""
        engine = copy.copy(self)
        engine._use(entries)
        return engine

    def gaps(self, text: str, base: Lengths) -> Gaps:
        """The best segmentation. A network without placeholders takes all the steps in one compiled call."""
        if self._box is not None:
            return self._segment(self._box, code_bytes(text), base, _NO_OUTPUT)
        lattice = self.reader.lattice(text, base)
        return lattice.restore(decode(self._decoder, lattice, self.score(lattice)))

    def tokens(self, text: str, base: Lengths) -> list[str]:
        """The slices of the text that `gaps` gives. A short text gets them from the same call."""
        if self._box is None or not 0 < len(text) < STRETCH or "\0" in text:
            return tokens(text, self.gaps(text, base))
        separated = bytearray(8 * len(text))
        self._segment(self._box, code_bytes(text), base, separated)
        return from_code_points(separated).rstrip("\0").split("\0")

    def score(self, lattice: Lattice) -> Floats:
        """The score of each [character, label]."""
        scores = np.zeros((len(lattice.codes), LABELS), np.float32)
        if isinstance(self.model.scorer, Network):
            score_labels(self._network, lattice.codes, lattice.tags, scores)
        else:
            score_features(self.model.scorer, lattice.codes, lattice.tags, scores)
        return scores

    def probabilities(self, text: str, base: Lengths) -> tuple[Gaps, Floats, Floats]:
        """The best segmentation, each gap's probability of a boundary, and each token's of being right."""
        model, lattice = self.model, self.reader.lattice(text, base)
        scores = self.score(lattice)
        gaps = decode(self._decoder, lattice, scores)
        cooled = make_decoder(model.scheme, model.transitions / model.temperature, 0)
        scores /= model.temperature
        boundaries, tokens = marginals(cooled, scores, lattice.tags, lattice.constraints, gaps)
        return lattice.restore(gaps), lattice.restore(boundaries), tokens

    def known_words(self, text: str) -> tuple[Gaps, Matches]:
        """The text's constraints, and where it has words of the user's dictionary or of a plain word list."""
        codes, _, constraints, entries = read(self.reader.tables, code_points(text), NO_LENGTHS)
        if self._network is None:
            return constraints, entries
        listed = find_words(self._network.words, codes)
        # The first list also holds strings that are known not to be words.
        return constraints, np.vstack([entries, listed[listed[:, 2] > 255]])

    def _use(self, entries: Mapping[str, Entry]) -> None:
        model = self.model
        self.reader = Reader(model.rules, model.idioms, entries, model.temperature, model.trust)
        self._box = None
        if self._network is not None and self.model.idioms is None:
            self._box = _boxed((self.reader.tables, self._network, self._decoder))
            self._segment = bound(_segment, self._box, b"", NO_LENGTHS, _NO_OUTPUT)


def decode(decoder: Decoder, lattice: Lattice, scores: Floats) -> Gaps:
    """The best flags for the lattice's own gaps."""
    return viterbi(decoder, scores, lattice.tags, lattice.constraints, lattice.entries)


# Passing twenty arrays to a kernel takes longer than segmenting a sentence. A box passes as one pointer.
@structref.register
class _BoxType(types.StructRef):
    pass


class _Box(structref.StructRefProxy):
    pass


structref.define_proxy(_Box, _BoxType, ["parts"])


@jit
def _boxed(parts: tuple[ReaderTables, FoldedNetwork, Decoder]) -> Any:
    return _Box(parts)


@jit
def _segment(box: Any, encoded: bytes, base: Lengths, separated: bytearray) -> Gaps:
    text = np.frombuffer(encoded, np.uint32)
    reader, network, decoder = box.parts
    codes, tags, constraints, entries = read(reader, text, base)
    scores = np.zeros((len(codes), LABELS), np.float32)
    score_labels(network, codes, tags, scores)
    gaps = viterbi(decoder, scores, tags, constraints, entries)
    if len(separated):
        separate(text, gaps, np.frombuffer(separated, np.uint32))
    return gaps
