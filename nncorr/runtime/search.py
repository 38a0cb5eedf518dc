"""Tokens for a search index. See docs/search.md.

A query is cut with no sentence around it, often otherwise than the same characters in a sentence. So each
string that someone might look for is cut alone too, and its pieces go into the index.
"""

import numpy as np

from nncorr.bases.base import Base
from nncorr.kernels import search
from nncorr.kernels.dictionary import folded
from nncorr.kernels.rules import rule_constraints
from nncorr.kernels.search import Spans
from nncorr.kernels.word_table import find_words, word_table
from nncorr.runtime.model import Model, Network
from nncorr.runtime.model_file import GENERAL_MODEL, read_model
from nncorr.runtime.pipeline import Engine
from nncorr.text import characters
from nncorr.text.characters import code_points, from_code_points, normal_table, symbol_table, variant_table
from nncorr.text.segmentation import Lengths
from nncorr.text.word_list import WordList, listable

_KEPT_WHOLE = ("grapheme", "url", "email", "number", "word")
"""The rules whose strings are indexed only whole. The parts of a code or a date are indexed too."""
_KINDS = np.full(characters.SYMBOLS, search.OTHER, np.uint8)
_KINDS[code_points(characters.LETTERS + characters.DIGITS)] = search.ALPHANUMERIC
_KINDS[code_points(characters.WHITESPACE)] = search.BLANK


class Indexer:
    """Knows the words of a model's lists and of its training text. It never changes."""

    def __init__(self, model: Model) -> None:
        network = _with_word_lists(model)
        self._variants = variant_table(network.variants)
        vocabulary = WordList.of(dict.fromkeys(listable(model.vocabulary.split()), 1))
        # The first list is left out, since it also holds strings that are known not to be words.
        lists = [*network.lists[1:], vocabulary]
        codes = self._variants[np.concatenate([words.codes for words in lists])]
        self._known = word_table([WordList(codes, np.ones(sum(map(len, lists)), np.uint32))])

    def spans(self, engine: Engine, base: Base, text: str, lengths: Lengths) -> Spans:
        """The index's spans for a text, of which `lengths` are the base's tokens."""
        gaps, boundaries, _ = engine.probabilities(text, lengths)
        codes, rules = code_points(text), rule_constraints(text, _KEPT_WHOLE)
        normal, kinds = normal_table().take(codes), _KINDS.take(symbol_table().take(codes))
        dictionary = engine.encoder.tables.dictionary
        known = find_words(self._known, self._variants.take(normal))
        entries = find_words(dictionary.words, folded(dictionary.fold, normal))
        spans = search.candidates(gaps, boundaries, rules, kinds, known, entries)

        lines, places = search.queries(codes, kinds, spans)
        queries = from_code_points(lines[:-1])
        return search.indexed(spans, places, engine.gaps(queries, base.lengths(queries.split("\n"))), rules)


def in_jiebas_order(spans: Spans) -> Spans:
    """Each token after the other spans that start in it, and those from the shortest."""
    starts, lengths, is_token = spans[:, 0], spans[:, 1], spans[:, 2] == search.TOKEN
    return spans[np.lexsort((starts, lengths, is_token, starts[is_token].searchsorted(starts, "right")))]


def _with_word_lists(model: Model) -> Network:
    """The model's network, or the general model's if it has none that lists words."""
    if isinstance(model.scorer, Network) and model.scorer.lists:
        return model.scorer
    return _with_word_lists(read_model(GENERAL_MODEL))
