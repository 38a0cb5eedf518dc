"""The path from a text to its boundaries: read it, score it, decode it."""

import copy
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import Any

import numpy as np
from numba import types
from numba.experimental import structref
from numpy.typing import NDArray

from nncorr.bases.base import Base
from nncorr.corpus.word_lists import Entry
from nncorr.native import objects
from nncorr.native.compiler import bound, jit
from nncorr.runtime.crf_features import score_features
from nncorr.runtime.decoder import Decoder, make_decoder, marginals, viterbi
from nncorr.runtime.folding import LABELS, FoldedNetwork, fold_network
from nncorr.runtime.model import Floats, Model, Network
from nncorr.runtime.network_kernel import STRETCH, score_labels
from nncorr.runtime.reader import Lattice, Reader, ReaderTables, read
from nncorr.runtime.tokens import CHARACTERS, replace_by_tokens, tokens
from nncorr.runtime.user_dictionary import apply_dictionary
from nncorr.runtime.word_table import Matches, find_words, word_table
from nncorr.text.segmentation import NO_LENGTHS, Gaps, Lengths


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
        """The best segmentation."""
        lattice = self.reader.lattice(text, base)
        return lattice.restore(decode(self._decoder, lattice, self.score(lattice)))

    def tokens(self, text: str, base: Base, offsets: bool = False) -> list[Any]:
        """The slices of the text that `gaps` gives. A short text takes one call, which keeps the GIL."""
        if len(text) > STRETCH or self._cut is None:
            return tokens(text, self.gaps(text, base.lengths((text,))), offsets)
        holder: list[Any] = [text, base.cut(text)]
        self._cut(id(holder), offsets)
        return holder[0]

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
        boundaries, words = marginals(cooled, scores, lattice.tags, lattice.constraints, gaps)
        return lattice.restore(gaps), lattice.restore(boundaries), words

    def known_words(self, text: str) -> tuple[Gaps, Matches]:
        """The text's constraints, and where it has words of the user's dictionary or of a plain word list."""
        codes, _, constraints, entries = self.reader.parts(text, NO_LENGTHS)
        if self._network is None:
            return constraints, entries
        listed = find_words(self._network.inputs.words, codes)
        # The first list also holds strings that are known not to be words.
        return constraints, np.vstack([entries, listed[listed[:, 2] > 255]])

    def _use(self, entries: Mapping[str, Entry]) -> None:
        model = self.model
        self.reader = Reader(model.rules, model.idioms, entries, model.temperature, model.trust)
        vars(self).pop("_cut", None)

    @cached_property
    def _cut(self) -> Callable[[int, bool], None] | None:
        """Compiled at first use. A CRF, or a network with placeholders, has none."""
        if self._network is None or self.model.idioms is not None:
            return None
        box = _boxed((self.reader.tables, self._network, self._decoder, CHARACTERS))
        return partial(bound(_cut, box, 0, False), box)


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
def _boxed(parts: tuple[ReaderTables, FoldedNetwork, Decoder, NDArray[np.intp]]) -> Any:
    return _Box(parts)


@objects.with_objects
def _cut(box: Any, holder: int, offsets: bool) -> None:
    """In a list of a text and its base's tokens, replace the text by its own tokens."""
    text, words = objects.list_item(holder, 0), objects.list_item(holder, 1)
    points = np.empty(objects.text_length(text), np.uint32)
    objects.made(objects.copy_code_points(text, points.ctypes.data, len(points), 0))
    base = np.empty(objects.list_length(words), np.int64)
    objects.measure(words, base)
    reader, network, decoder, characters = box.parts
    codes, tags, constraints = read(reader, points, base)
    entries = apply_dictionary(reader.dictionary, codes, constraints)
    scores = np.zeros((len(codes), LABELS), np.float32)
    score_labels(network, codes, tags, scores)
    gaps = viterbi(decoder, scores, tags, constraints, entries)
    replace_by_tokens(holder, 0, gaps, offsets, characters, np.empty((3, len(gaps)), np.int32))
