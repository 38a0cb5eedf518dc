"""The Segmenter: a model, its base and a user's dictionary."""

import io
import logging
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import IO, Any

import numpy as np

from nncorr.bases.base import Base, CallableBase, Tokenizer, align, as_words
from nncorr.corpus.word_lists import Entry, parse_entry, read_dictionary
from nncorr.errors import NncorrError
from nncorr.files.lines import MAX_LINE
from nncorr.kernels.cpython import lengths_of
from nncorr.kernels.search import Spans
from nncorr.runtime.batches import map_chunks
from nncorr.runtime.entries import Entries
from nncorr.runtime.model import Floats, Model
from nncorr.runtime.model_file import GENERAL_MODEL, model_bytes, parse_model, read_model, write_model
from nncorr.runtime.open_base import NoBase, as_corrector, open_base
from nncorr.runtime.output import text as output
from nncorr.runtime.output.spans import token_spans, triples_by_text
from nncorr.runtime.output.tokens import tokens
from nncorr.runtime.pipeline import Engine
from nncorr.runtime.removed_words import with_cuts
from nncorr.runtime.search import Indexer, in_jiebas_order
from nncorr.runtime.user_dictionary import EntryCounts, count_entries, keyed
from nncorr.text.segmentation import NO_LENGTHS, SPLIT, Gaps, Lengths, Segmentation, join_lines, split_lines

logger = logging.getLogger(__name__)

Token = tuple[str, int, int]
_MODES = ("default", "search")


def load(path: str | os.PathLike[str] | None = None, base: Tokenizer | None = None) -> "Segmenter":
    """Open a model file, or the shipped general model.

    `base` is a function from a text to its words, for a model that was fitted over one. A model
    without a base takes them as advice.
    """
    return Segmenter(read_model(GENERAL_MODEL if path is None else path), base)


class Segmenter:
    """Cuts text into words, which are always slices of it. Safe under threads and fork, and can be pickled.

    >>> import nncorr
    >>> nncorr.load().tokenize("今天 晴朗")
    [('今天', 0, 2), (' ', 2, 3), ('晴朗', 3, 5)]
    """

    def __init__(self, model: Model, base: Tokenizer | None = None) -> None:
        if base is not None and not callable(base):
            raise TypeError(f"base must be a function from a text to its words, not {type(base).__name__}.")
        self._tokenizer = base
        self._base: Base | None = CallableBase(base) if base else None
        # A change swaps `_edition`, and the next call rebuilds the engine. So no lock is needed.
        self._edition = object()
        self._built = self._edition, Engine(as_corrector(model) if base else model)
        self._corrector: tuple[Engine, Engine] | None = None
        self._indexer: Indexer | None = None

    def cut(self, text: str) -> list[str]:
        """The words and each whitespace character, so that `"".join(seg.cut(text)) == text`."""
        if type(text) is not str or len(text) > MAX_LINE:  # on a short text, each call counts
            _check_text(text)
        return self.engine.tokens(text, self._base or self.base)

    lcut = cut

    def __call__(self, text: str) -> list[str]:
        """The words without whitespace: a tokenizer for scikit-learn."""
        return list(filter(None, map(str.strip, self.cut(text))))

    def cut_batch(self, texts: Iterable[str], threads: int = 1) -> list[list[str]]:
        """`cut` for each text, faster. A text's result doesn't depend on its neighbours."""
        listed = as_words(texts, "texts")
        _, engine = self.base, self.engine  # made once, before the threads start

        def cut(chunk: slice) -> list[list[str]]:
            return engine.tokens_by_text(listed[chunk], self._lengths(listed[chunk], None))

        return list(chain.from_iterable(map_chunks(cut, listed, threads)))

    def tokenize(self, text: str, unit: str = "codepoint", mode: str = "default") -> list[Token]:
        """Each token of `cut` with its start and end, counted in `codepoint`, `utf-16` or `utf-8` units.

        With `mode="search"`, the tokens for a search index: by start, and then the longest first.
        """
        _check_text(text)
        if unit in _MODES:  # jieba's second argument is the mode
            unit, mode = "codepoint", unit
        if mode != "default":
            return triples_by_text([text], self._spans([text], mode), unit)[0]
        spans = self.engine.tokens(text, self.base, True)
        if unit == "codepoint":
            return spans
        offsets = output.unit_offsets(text, unit).tolist()
        return [(token, offsets[start], offsets[stop]) for token, start, stop in spans]

    def tokenize_batch(
        self, texts: Iterable[str], unit: str = "codepoint", mode: str = "default", threads: int = 1
    ) -> list[list[Token]]:
        """`tokenize` for each text, faster."""
        listed = as_words(texts, "texts")

        def tokenize(chunk: slice) -> list[list[Token]]:
            return triples_by_text(listed[chunk], self._spans(listed[chunk], mode), unit)

        tokenize(slice(0))  # checks the arguments, and makes the tables once, before the threads start
        return list(chain.from_iterable(map_chunks(tokenize, listed, threads)))

    def cut_for_search(self, text: str) -> list[str]:
        """The tokens for a search index in jieba's order, where a word comes after the shorter ones in it."""
        _check_text(text)
        spans = in_jiebas_order(self.index_spans([text]))
        return [text[start : start + length] for start, length, _ in spans.tolist()]

    lcut_for_search = cut_for_search

    def correct(self, words: Iterable[str], text: str | None = None) -> list[str]:
        """Correct another tool's words. The result joins to `text`, if given, and otherwise to the words.

        Without the text, and if the tool drops whitespace, its boundaries between two letters or two digits
        are kept: they may stand for spaces.
        """
        words = as_words(words, "words")
        spaced = text is not None or any(map(str.isspace, "".join(words)))
        base = (
            align(words, "".join(words) if text is None else text)
            if spaced
            else Segmentation.from_gold(words)
        )
        found = tokens(base.text, self.joined_gaps([base.text], [base]))
        return found if spaced else list(filter(None, map(str.strip, found)))

    def confidence(self, text: str) -> list[tuple[str, float]]:
        """Each token of `cut` with the probability that it is a word: a boundary at each end, none inside."""
        _check_text(text)
        gaps, _, probabilities = self.engine.probabilities(text, self.base.lengths((text,)))
        return list(zip(tokens(text, gaps), probabilities.tolist(), strict=True))

    def add_word(self, word: str, freq: int | None = None, tag: str | None = None) -> None:
        """Add a word. `|词|` forces it, `和|服务` forces a split, and a frequency makes it a weaker hint.

        `tag` is ignored.
        """
        self._add([parse_entry(word, freq)], "add_word")

    def del_word(self, word: str) -> None:
        """Say that this is not a word, as in jieba. For `|词|` or `和|服务`, only take that entry out."""
        self.add_word(word, 0)

    def load_userdict(self, file: str | os.PathLike[str] | IO[Any], encoding: str = "utf-8") -> EntryCounts:
        """Add a dictionary file, and say how many entries of each kind it had."""
        name = (
            os.fspath(file)
            if isinstance(file, str | os.PathLike)
            else getattr(file, "name", "the dictionary")
        )
        entries = read_dictionary(file, encoding)
        self._add(entries, name)
        counts = count_entries(entries)
        logger.info("Read %s from %s.", counts, name)
        return counts

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file, with the dictionary, atomically."""
        write_model(self.model, path)

    def __getstate__(self) -> dict[str, Any]:
        return {"file": model_bytes(self.model), "base": self._tokenizer}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "file" in state:
            Segmenter.__init__(self, parse_model(io.BytesIO(state["file"]), "The pickle"), state["base"])
        else:  # pickled by nncorr 0.1
            Segmenter.__init__(self, state["model"], state["base"])
            self.add_released_entries(state["entries"].values())

    def __repr__(self) -> str:
        model = self.model
        return f"<nncorr.Segmenter recipe={model.recipe} base={model.base} entries={len(model.dictionary)}>"

    # The rest serves nncorr's own commands, and is not part of the public interface.

    @property
    def model(self) -> Model:
        """The model, with the current dictionary."""
        return self.engine.model

    @property
    def entries(self) -> dict[str, Entry]:
        """The user's dictionary, by folded text. Made at first use, since cutting doesn't need it."""
        if "_entries" not in vars(self):
            vars(self).setdefault("_entries", keyed(list(self._built[1].model.dictionary), "the model"))
        return vars(self)["_entries"]

    def add_released_entries(self, entries: Iterable[Entry]) -> None:
        """Add entries that nncorr 0.1 stored. A plain word was forced then, and frequency 0 did nothing."""
        kept = [entry._replace(forced=entry.frequency is None) for entry in entries if entry.frequency != 0]
        self._add(kept, "the stored dictionary")

    @property
    def base(self) -> Base:
        """The base, opened at first use: `correct` works without it."""
        if self._base is None:
            self._base = open_base(self.model)
        return self._base

    @property
    def engine(self) -> Engine:
        """The model with the current dictionary."""
        edition, engine = self._built
        if edition is not self._edition:
            edition = self._edition
            engine = engine.with_dictionary(
                replace(engine.model, dictionary=Entries.of(self.entries.copy().values()))
            )
            self._built = edition, engine
        return engine

    def joined_gaps(self, texts: Sequence[str], bases: Sequence[Segmentation] | None = None) -> Gaps:
        """The gaps of the texts joined by line feeds. `bases`, if given, stand in for the base's answers."""
        return self._engine_for(bases).gaps("\n".join(texts), self._lengths(texts, bases))

    def joined_probabilities(
        self, texts: Sequence[str], bases: Sequence[Segmentation] | None = None
    ) -> tuple[Gaps, Floats, Floats]:
        """`joined_gaps`, with each gap's probability of a boundary and each token's confidence."""
        return self._engine_for(bases).probabilities("\n".join(texts), self._lengths(texts, bases))

    def segmentations(
        self, texts: Sequence[str], bases: Sequence[Segmentation] | None = None
    ) -> list[Segmentation]:
        """Each text's segmentation."""

        def segment(chunk: slice) -> list[Segmentation]:
            return split_lines(texts[chunk], self.joined_gaps(texts[chunk], bases and bases[chunk]))

        return list(chain.from_iterable(map_chunks(segment, texts)))

    def probabilities(
        self, texts: Sequence[str], bases: Sequence[Segmentation] | None = None
    ) -> list[tuple[Segmentation, Floats, Floats]]:
        """Each text's segmentation, each gap's probability of a boundary, and each token's confidence."""
        ends = np.cumsum([0, *(len(text) + 1 for text in texts)])
        gaps, boundaries, words = self.joined_probabilities(texts, bases)
        token = np.cumsum(gaps) - 1
        found = []
        for sentence, (start, end) in zip(split_lines(texts, gaps), pairwise(ends), strict=True):
            probabilities = boundaries[start:end].copy()
            probabilities[-1] = SPLIT
            found.append(
                (sentence, probabilities, words[token[start] :][: np.count_nonzero(sentence.gaps) - 1])
            )
        return found

    def index_spans(self, texts: Sequence[str]) -> Spans:
        """The spans for a search index of the texts joined by line feeds."""
        if self._indexer is None:
            self._indexer = Indexer(self.model)
        return self._indexer.spans(self.engine, self.base, "\n".join(texts), self._lengths(texts, None))

    def _spans(self, texts: Sequence[str], mode: str) -> Spans:
        if mode not in _MODES:
            raise NncorrError(f"mode must be {' or '.join(_MODES)}, not {mode!r}.")
        return self.index_spans(texts) if mode == "search" else token_spans(self.joined_gaps(texts))

    def _lengths(self, texts: Sequence[str], bases: Sequence[Segmentation] | None) -> Lengths:
        _check_length(lengths_of(texts).max(initial=0))
        if bases is None:
            return self.base.lengths(texts)
        return join_lines(bases).lengths() if bases else NO_LENGTHS

    def _engine_for(self, bases: Sequence[Segmentation] | None) -> Engine:
        """The engine, or if the model has no base and is given a tool's words, one that heeds them."""
        engine, made = self.engine, self._corrector
        if bases is None or engine.model.base != NoBase.name:
            return engine
        if made is None or made[0] is not engine:
            made = self._corrector = engine, Engine(as_corrector(engine.model))
        return made[1]

    def _add(self, entries: Sequence[Entry], source: str) -> None:
        added = keyed(entries, source)
        zeros = [text for text, entry in added.items() if entry.frequency == 0]
        undone = {text for text in zeros if added[text].forced or len(added[text].parts) > 1 or " " in text}
        removed = [text for text in zeros if text not in undone]
        added.update(zip(removed, with_cuts([added[text] for text in removed], self._built[1]), strict=True))
        for text in undone:
            del added[text]
            self.entries.pop(text, None)
        self.entries.update(added)
        self._edition = object()


def _check_text(text: str) -> None:
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}. For a list of texts, use cut_batch.")
    _check_length(len(text))


def _check_length(length: int) -> None:
    if length > MAX_LINE:
        raise NncorrError(f"A text has {length:,} characters, and the limit is {MAX_LINE:,}. Split it first.")
