"""Reading a text for a model: folded characters, the base's tags, and what rules and dictionary demand."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nncorr.kernels.compiler import jit
from nncorr.kernels.dictionary import Dictionary, apply_dictionary
from nncorr.kernels.rules import apply_rules
from nncorr.kernels.word_table import Matches, word_table
from nncorr.runtime.placeholders import placeholders
from nncorr.runtime.user_dictionary import NO_DICTIONARY
from nncorr.text.characters import CR, SPACE, Codes, code_points, normal_table, symbol_table
from nncorr.text.labels import NO_BASE, PAD_TAG, Tags
from nncorr.text.rules import FORBID, FORCE, LABEL, RuleTables, constraint, rule_tables
from nncorr.text.segmentation import Gaps, Lengths
from nncorr.text.word_list import WordList

FIRST_SPACE, LAST_SPACE = ord(CR), ord(SPACE)
FLAGS = 3
_SYMBOL_ROW, TAG_ROW, CONSTRAINT_ROW = range(FLAGS)
"""The rows that `read` fills, each one longer than the text."""
_KNOWN = np.array([constraint(LABEL, FORBID), constraint(LABEL, FORCE), 0], np.uint8)
_NO_MATCHES = np.empty((0, 3), np.int64)


@dataclass(frozen=True)
class EncodedText:
    """A text as the scorer and the decoder see it."""

    codes: Codes
    tags: Tags
    constraints: Gaps
    entries: Matches
    kept: NDArray[np.int64] | None = None
    """The positions of its gaps in the original text, if placeholders shortened it."""

    def restore(self, values: NDArray[Any]) -> NDArray[Any]:
        """One value for each gap of the original text. Those inside a placeholder are 0."""
        if self.kept is None:
            return values
        restored = np.zeros(self.kept[-1] + 1, values.dtype)
        restored[self.kept] = values
        return restored


class EncoderTables(NamedTuple):
    """A reader as the kernel sees it."""

    fold: Codes
    symbols: NDArray[np.uint8]
    rules: RuleTables
    dictionary: Dictionary


class Encoder:
    """Turns texts into encoded texts, the same way for training and for segmenting."""

    def __init__(
        self, rules: tuple[str, ...], idioms: WordList | None, dictionary: Dictionary = NO_DICTIONARY
    ) -> None:
        self.tables = EncoderTables(normal_table(), symbol_table(), rule_tables(rules), dictionary)
        self._idioms = None if idioms is None else word_table([idioms])

    def parts(self, text: str, base: Lengths) -> tuple[Codes, Tags, Gaps, Matches]:
        """An encoded text's parts, without placeholders. The dictionary's kernel compiles only if used."""
        codes, flags = np.empty(len(text), np.uint32), np.empty((FLAGS, len(text) + 1), np.uint8)
        read(self.tables, code_points(text), base, codes, flags)
        tags, constraints = flags[TAG_ROW, :-1], flags[CONSTRAINT_ROW]
        dictionary = self.tables.dictionary
        entries = (
            apply_dictionary(dictionary, codes, constraints) if dictionary.words.shortest else _NO_MATCHES
        )
        return codes, tags, constraints, entries

    def encode(self, text: str, base: Lengths, known: Gaps | None = None) -> EncodedText:
        """`base` is empty if there is none. Gaps that `known` labels are fixed, unless a rule objects."""
        codes, tags, constraints, entries = self.parts(text, base)
        if known is not None:
            constraints = np.maximum(constraints, _KNOWN[known])
        if self._idioms is None:
            return EncodedText(codes, tags, constraints, entries)
        codes, kept = placeholders(codes, self._idioms, constraints)
        spans = np.stack([entries[:, 0], entries[:, 0] + entries[:, 1]])
        starts, ends = np.searchsorted(kept, spans)
        entries = np.stack([starts, ends - starts, entries[:, 2]], axis=1)[np.isin(spans, kept).all(axis=0)]
        return EncodedText(codes, tags[kept[:-1]], constraints[kept], entries, kept)


@jit
def read(
    encoder: EncoderTables, text: Codes, lengths: Lengths, codes: Codes, flags: NDArray[np.uint8]
) -> None:
    """Fill in the folded characters, and the rows of `flags`: the base's tags and the rules' constraints."""
    n = len(text)
    symbols, tags, constraints = flags[_SYMBOL_ROW, :n], flags[TAG_ROW, :n], flags[CONSTRAINT_ROW]
    starts = constraints  # borrowed, until the rules overwrite it
    for t in range(np.uint64(n)):
        codes[t], symbols[t] = encoder.fold[text[t]], encoder.symbols[text[t]]
        starts[t] = 0
    end = 0
    for length in lengths:
        end += length
        starts[min(np.uint64(end), np.uint64(n))] = 1
    starts[0] = starts[n] = 1
    for t in range(n):
        if FIRST_SPACE <= symbols[t] <= LAST_SPACE:
            starts[t] = starts[t + 1] = 1
    for t in range(n):
        tag = 2 * starts[t] + starts[t + 1] if len(lengths) else NO_BASE
        tags[t] = PAD_TAG if FIRST_SPACE <= symbols[t] <= LAST_SPACE else tag
    apply_rules(symbols, encoder.rules, constraints)
