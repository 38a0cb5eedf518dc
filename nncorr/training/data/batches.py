"""A sample as the Keras model's input: rows of similar length, in batches."""

import copy
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from nncorr.kernels.word_table import WordTable, find_words, word_table
from nncorr.runtime.model import Network
from nncorr.text import char_classes, labels
from nncorr.text.characters import Codes, variant_table
from nncorr.text.word_list import LENGTHS, LONGEST, SHORTEST
from nncorr.training.data.examples import Sample
from nncorr.training.recipes import Recipe

Batch = dict[str, NDArray[np.int32]]
WordValues = NDArray[np.uint8]
"""[character, length - SHORTEST, list]: the value of the word that starts there, or 0."""


def word_values(table: WordTable, codes: Codes) -> WordValues:
    """Look up every stretch of a text."""
    start, length, value = find_words(table, codes).T
    values = np.zeros((len(codes), LENGTHS, 1), "<u4")
    values[start, length - SHORTEST, 0] = value
    return values.view(np.uint8)


class Rows:
    """Each run of the sample is a row. One longer than `piece` is cut between words, best at a mark."""

    def __init__(
        self, sample: Sample, network: Network, scheme: str, piece: int, words: WordValues | None = None
    ) -> None:
        codes = variant_table(network.variants)[sample.encoded.codes]
        self.sample = sample
        self._ids = char_classes.id_table(network.alphabet)[codes]
        self._classes = char_classes.class_table()[codes]
        self._labels = sample.labels(scheme)
        words = word_values(word_table(network.lists), codes) if words is None else words
        self._words = words[..., : len(network.lists)]
        cuts = (sample.gaps[1:] == 1) * (1 + (self._classes == char_classes.MARK))
        spans = [span for start, end in sample.runs().tolist() for span in _pieces(cuts, start, end, piece)]
        self.spans = np.array(spans, np.int64).reshape(-1, 2)

    def __len__(self) -> int:
        return len(self.spans)

    def of_sentences(self, start: int, end: int) -> "Rows":
        """The rows of a range of the sample's examples."""
        rows = copy.copy(self)
        sentence = self.sample.sentence[self.spans[:, 0]]
        rows.spans = self.spans[(sentence >= start) & (sentence < end)]
        return rows

    def in_order(self, size: int) -> Iterator[tuple[NDArray[np.int64], Batch]]:
        """Batches for prediction, each with the positions of its characters in the sample."""
        spans = self.spans[np.argsort(np.diff(self.spans)[:, 0], kind="stable")]
        for first in range(0, len(spans), size):
            yield self._batch(spans[first : first + size])

    def shuffled(self, recipe: Recipe, size: int, rng: np.random.Generator) -> Iterator[Batch]:
        """One epoch of batches for training, with characters, words and bases dropped as the recipe says."""
        lengths = np.diff(self.spans)[:, 0]
        spans = self.spans[np.argsort(lengths * rng.uniform(0.85, 1.15, len(lengths)))]
        groups = np.array_split(spans, -(-len(spans) // size))
        for group in rng.permutation(len(groups)):
            positions, batch = self._batch(groups[group])
            inside = positions >= 0
            unknown = inside & (rng.random(inside.shape) < recipe.character_dropout)
            batch["ids"][unknown] = self._classes[positions[unknown]]
            batch["tags"][inside & (rng.random((len(inside), 1)) < recipe.base_dropout)] = labels.NO_BASE
            listed = batch["words"].reshape(-1)
            found = np.flatnonzero(listed)
            listed[found[rng.random(len(found)) < recipe.word_dropout]] = 0
            yield batch

    def _batch(self, spans: NDArray[np.int64]) -> tuple[NDArray[np.int64], Batch]:
        positions = spans[:, :1] + np.arange(np.diff(spans).max())
        room = spans[:, 1:] - positions
        positions[room <= 0] = -1
        fits = room[..., None, None] >= np.arange(SHORTEST, LONGEST + 1)[:, None]
        batch = {
            "ids": np.where(room > 0, self._ids[positions], char_classes.PAD_ID),
            "tags": np.where(room > 0, self.sample.encoded.tags[positions], labels.PAD_TAG),
            "words": self._words[positions] * fits,
            "labels": self._labels[positions],
        }
        return positions, {name: array.astype(np.int32) for name, array in batch.items()}


def _pieces(cuts: NDArray[np.int64], start: int, end: int, limit: int) -> Iterator[tuple[int, int]]:
    """`cuts` rates the gap after each character. Each piece ends at the last of the best in its far part."""
    while end - start > limit:
        stop = start + limit - int(cuts[start + limit // 3 : start + limit][::-1].argmax())
        yield start, stop
        start = stop
    yield start, end
