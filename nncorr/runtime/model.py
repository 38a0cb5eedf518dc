"""A trained model as plain data. Making one checks it, because the kernel checks no bounds."""

import math
from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nncorr.runtime.entries import NO_ENTRIES, Entries
from nncorr.text.char_classes import CLASSES
from nncorr.text.characters import CODE_POINTS, Codes
from nncorr.text.labels import SCHEMES, TAGS
from nncorr.text.rules import RULES
from nncorr.text.word_list import LONGEST, MAX_LISTS, PLACES, SHORTEST, WordList

Floats = NDArray[np.float32]
Template = tuple[tuple[str, int], ...]
"""What one kind of CRF feature looks at: pairs of a column and an offset from the current character."""

COLUMNS = ("character", "class", "base")
MAX_REACH = 4
MAX_UNITS = 1024
MAX_WEIGHT = 1e6
MAX_TABLE = 2**27
"""The most numbers that a model may take in memory, with its bases, once it is ready to run."""
MAX_NESTING = 16
_WIDEST_VECTOR = 32
KEEP_BASE = 1000.0
"""A trust so high that no model overrules the base."""


@dataclass(frozen=True, eq=False)
class Network:
    """The weights of a neural tagger, laid out as in Keras, and the tables that give its inputs.

    The GRU reads, for each offset in the window, a character's embedding and its base tag's; then the
    word features. Gates are in the order update, reset, candidate.
    """

    window: tuple[int, int]
    alphabet: Codes
    embeddings: Floats  # [CLASSES + alphabet, size]
    tag_embeddings: Floats  # [TAGS, size]; the size is 0 for a recipe without a base
    lists: tuple[WordList, ...]
    attributes: Floats  # [list, value, attribute]: what a word's value in a list says about it
    word_kernel: Floats  # [PLACES, attribute, word feature]
    kernel: Floats  # [direction, input, 3 * units]
    recurrent: Floats  # [direction, units, 3 * units]
    bias: Floats  # [direction, 3 * units]
    output: Floats  # [direction * units, label]
    output_bias: Floats  # [label]
    variants: str = ""
    """Pairs of characters. The network and its lists read the first of a pair as the second: 書 as 书."""
    cell: str = "gru"
    """Or `dense`: one layer of rectified units and no recurrence. It has one direction, one gate, and a
    `recurrent` of the shape [1, units, 0]."""

    def __post_init__(self) -> None:
        _expect(isinstance(self.window, tuple) and isinstance(self.lists, tuple), "window or word lists")
        left, right = self.window
        _expect(all(type(n) is int and n >= 0 for n in self.window) and left + right <= MAX_REACH, "window")
        _check_codes(self.alphabet, "alphabet")
        _expect(len(self.lists) <= MAX_LISTS, "number of word lists")
        for words in self.lists:
            _check_list(words, 255)
        _, size = _shape(self, "embeddings", CLASSES + len(self.alphabet), None)
        _, tag_size = _shape(self, "tag_embeddings", TAGS, None)
        *_, attributes = _shape(self, "attributes", len(self.lists), 256, None)
        *_, features = _shape(self, "word_kernel", PLACES, attributes, None)
        directions, units, _ = _shape(self, "recurrent", None, None, None)
        _expect(directions in (1, 2) and 0 < units <= MAX_UNITS and size > 0, "size of the network")
        _expect(self.cell == "gru" or (self.cell == "dense" and directions == 1), "cell")
        _expect(isinstance(self.variants, str) and len(self.variants) % 2 == 0, "list of variants")
        _expect(not any(map(str.isspace, self.variants)), "list of variants")
        gates = 3 * units if self.cell == "gru" else units
        _shape(self, "recurrent", directions, units, gates if self.cell == "gru" else 0)
        _shape(self, "kernel", directions, (left + right + 1) * (size + tag_size) + features, gates)
        _shape(self, "bias", directions, gates)
        _shape(self, "output", directions * units, *_shape(self, "output_bias", None))

    @property
    def labels(self) -> int:
        """How many labels it scores."""
        return len(self.output_bias)

    @property
    def footprint(self) -> int:
        """How many numbers the kernel's tables take, which can be far more than the file holds."""
        directions, units, _ = self.recurrent.shape
        units += -units % _WIDEST_VECTOR
        width = sum(self.window) + 1
        word_rows = PLACES * (256 * len(self.lists) + self.attributes.shape[2])
        rows = len(self.embeddings) * width + TAGS**width + word_rows + self.kernel.shape[1] + units
        return CODE_POINTS + rows * directions * 3 * units

    def weights(self) -> dict[str, Floats]:
        """The arrays that training changes."""
        fixed = ("window", "alphabet", "lists", "attributes", "variants", "cell")
        return {part.name: getattr(self, part.name) for part in fields(self) if part.name not in fixed}


@dataclass(frozen=True, eq=False)
class Features:
    """The state features of a CRFsuite model."""

    templates: tuple[Template, ...]
    keys: NDArray[np.int64]  # ascending
    weights: Floats  # [key, label]

    def __post_init__(self) -> None:
        _expect(isinstance(self.templates, tuple), "templates")
        for template in self.templates:
            _expect(isinstance(template, tuple) and all(isinstance(p, tuple) for p in template), "template")
            for column, offset in template:
                _expect(column in COLUMNS and type(offset) is int and abs(offset) <= MAX_REACH, "template")
        _expect(self.keys.dtype == np.int64 and self.keys.ndim == 1 and len(self.keys) > 0, "keys")
        _expect(bool((self.keys[1:] > self.keys[:-1]).all()), "order of keys")
        _shape(self, "weights", len(self.keys), None)

    @property
    def labels(self) -> int:
        """How many labels it scores."""
        return self.weights.shape[1]

    @property
    def footprint(self) -> int:
        """How many numbers it takes in memory."""
        return self.weights.size


@dataclass(frozen=True, eq=False)
class Model:
    """Everything that a model file holds."""

    recipe: str
    scheme: str
    scorer: Network | Features
    transitions: Floats  # [previous label, label]
    base: str = "none"
    """A built-in base, `none`, `model` (then `base_model` is it), `callable` or `presegmented`."""
    base_version: str = ""
    base_model: "Model | None" = None
    rules: tuple[str, ...] = RULES
    idioms: WordList | None = None
    """If set, these idioms, English words and numbers reach the scorer as one placeholder each."""
    trust: float = 0.0
    """Added to a path's score for each gap where it agrees with the base."""
    temperature: float = 1.0
    """Divides the scores when they are turned into probabilities."""
    seed: int = 0
    vocabulary: str = ""
    """The words of the gold file, one a line. Any other word is out of vocabulary."""
    seen: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    """A fingerprint of each line of the gold file."""
    notes: dict[str, Any] = field(default_factory=dict)
    """Scores, sizes and origin, for `nncorr info`."""
    counts: NDArray[np.uint32] | None = None
    """For each string of the network's first list, how often the labels had it: [in all, as a word, cut]."""
    stretches: NDArray[np.uint32] | None = None
    """Fingerprints of stretches of the gold sentences, which tell near copies of them."""
    dictionary: Entries = NO_ENTRIES
    """The user's dictionary."""
    corrections: Entries = NO_ENTRIES
    """Entries that `fit` wrote, for errors that training left. The user's dictionary overrules them."""

    def __post_init__(self) -> None:
        for name in ("recipe", "scheme", "base", "base_version"):
            _expect(isinstance(getattr(self, name), str) and getattr(self, name).isprintable(), name)
        _expect(isinstance(self.vocabulary, str), "vocabulary")
        _expect(len(SCHEMES.get(self.scheme, "")) == self.scorer.labels > 0, "label scheme")
        _shape(self, "transitions", self.scorer.labels, self.scorer.labels)
        _expect(isinstance(self.base_model, Model if self.base == "model" else type(None)), "base")
        chain = self._chain()
        _expect(len(chain) <= MAX_NESTING, "number of models inside one another")
        _expect(sum(model.scorer.footprint for model in chain) <= MAX_TABLE, "total size")
        _expect(isinstance(self.rules, tuple) and set(self.rules) <= set(RULES), "list of rules")
        _expect(isinstance(self.trust, Real) and isinstance(self.temperature, Real), "trust or temperature")
        _expect(0 <= self.trust <= KEEP_BASE and 1e-3 < self.temperature < 1e3, "trust or temperature")
        _expect(type(self.seed) is int and isinstance(self.notes, dict), "seed or notes")
        _check_nesting(self.notes, MAX_NESTING)
        _expect(self.seen.dtype == np.int64 and self.seen.ndim == 1, "fingerprints")
        if self.counts is not None:
            strings = len(self.scorer.lists[0]) if isinstance(self.scorer, Network) else -1
            _expect(self.counts.dtype == np.uint32 and self.counts.shape == (strings, 3), "counts")
        if self.stretches is not None:
            _expect(self.stretches.dtype == np.uint32 and self.stretches.ndim == 1, "fingerprints")
        _expect(isinstance(self.dictionary, Entries) and isinstance(self.corrections, Entries), "dictionary")
        if self.idioms is not None:
            _check_list(self.idioms, 1)

    def _chain(self) -> list["Model"]:
        return [self, *(self.base_model._chain() if self.base_model else ())]


def _expect(condition: bool, what: str) -> None:
    if not condition:
        raise ValueError(f"impossible {what}")


def _shape(owner: object, name: str, *wanted: int | None) -> tuple[int, ...]:
    array = getattr(owner, name)
    _expect(array.dtype == np.float32 and array.ndim == len(wanted), f"type of {name}")
    _expect(all(w in (None, n) for w, n in zip(wanted, array.shape, strict=True)), f"shape of {name}")
    _expect(math.prod(max(n, 1) for n in array.shape) <= MAX_TABLE, f"size of {name}")
    _expect(bool((np.abs(array) < MAX_WEIGHT).all()), f"value in {name}")
    return array.shape


def _check_nesting(value: object, room: int) -> None:
    if isinstance(value, dict | list):
        _expect(room > 0, "depth of notes")
        for item in value.values() if isinstance(value, dict) else value:
            _check_nesting(item, room - 1)


def _check_codes(codes: Codes, name: str) -> None:
    _expect(codes.dtype == np.uint32 and codes.ndim == 1 and codes.max(initial=0) < CODE_POINTS, name)


def _check_list(words: WordList, highest: int) -> None:
    _check_codes(words.codes, "characters of a word list")
    lengths = words.lengths()
    _expect(words.values.dtype == np.uint32 and words.values.shape == lengths.shape, "size of a word list")
    _expect(words.values.max(initial=0) <= highest, "value in a word list")
    _expect(lengths.sum() + len(lengths) == len(words.codes), "end of a word list")
    _expect(bool(((lengths >= SHORTEST) & (lengths <= LONGEST)).all()), "length of a listed word")
