"""A spaCy tokenizer. spaCy finds it through the entry point `nncorr.Tokenizer.v1`."""

import io
import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from nncorr.corpus.word_lists import parse_entry
from nncorr.errors import require
from nncorr.runtime.model import Model
from nncorr.runtime.model_file import model_bytes, parse_model, read_model
from nncorr.runtime.segmenter import Segmenter, load

spacy = require("spacy", "spacy", "The spaCy tokenizer")
srsly = require("srsly", "spacy", "The spaCy tokenizer")

_MODEL = "model.nncorr"
_RELEASED_DICTIONARY = "dictionary.json"
"""Where nncorr 0.1 kept the entries, which are now in the model file."""


def create_tokenizer(
    model: str | None = None, dictionaries: Sequence[str] = ()
) -> Callable[[Any], "Tokenizer"]:
    """A config's `[nlp.tokenizer]`: a model file, by default the general one, and dictionary files."""
    return lambda nlp: Tokenizer(nlp.vocab, model, dictionaries)


class Tokenizer:
    """Makes a Doc whose `text` is the input. A saved pipeline holds the model and the dictionary."""

    def __init__(self, vocab: Any, model: str | None = None, dictionaries: Sequence[str] = ()) -> None:
        self.vocab = vocab
        self._model, self._dictionaries = model, dictionaries

    @cached_property
    def segmenter(self) -> Segmenter:
        """Opened at first use, because `spacy.load` passes the config's paths, which may exist no longer."""
        segmenter = load(self._model)
        for dictionary in self._dictionaries:
            segmenter.load_userdict(dictionary)
        return segmenter

    def __call__(self, text: str) -> Any:
        return self._doc(self.segmenter.cut(text))

    def pipe(self, texts: Iterable[str], batch_size: int = 1000, **_: Any) -> Iterator[Any]:
        """A Doc for each text, in order. It reads `batch_size` texts ahead."""
        for batch in spacy.util.minibatch(texts, batch_size):
            yield from map(self._doc, self.segmenter.cut_batch(batch))

    def _doc(self, tokens: list[str]) -> Any:
        words: list[str] = []
        spaces: list[bool] = []
        for token in tokens:
            # As in spaCy, a word owns one space after it, and a run of other whitespace is one token.
            after_word = words and not words[-1].isspace()
            if token == " " and after_word and not spaces[-1]:
                spaces[-1] = True
            elif token.isspace() and words and not after_word:
                words[-1] += token
            else:
                words.append(token)
                spaces.append(False)
        return spacy.tokens.Doc(self.vocab, words, spaces)

    def score(self, examples: Iterable[Any]) -> dict[str, float]:
        """The token scores of `nlp.evaluate`."""
        return spacy.scorer.Scorer.score_tokenization(examples)

    def to_disk(self, path: str | os.PathLike[str], **_: Any) -> None:
        Path(path).mkdir(exist_ok=True)
        self.segmenter.save(Path(path, _MODEL))
        Path(path, _RELEASED_DICTIONARY).unlink(missing_ok=True)

    def from_disk(self, path: str | os.PathLike[str], **_: Any) -> "Tokenizer":
        entries = Path(path, _RELEASED_DICTIONARY)
        return self._open(read_model(Path(path, _MODEL)), entries.read_bytes() if entries.exists() else b"[]")

    def to_bytes(self, **_: Any) -> bytes:
        return srsly.msgpack_dumps([model_bytes(self.segmenter.model)])

    def from_bytes(self, data: bytes, **_: Any) -> "Tokenizer":
        model, *entries = srsly.msgpack_loads(data)
        return self._open(parse_model(io.BytesIO(model), "The pipeline's tokenizer"), *entries)

    def _open(self, model: Model, released_entries: bytes = b"[]") -> "Tokenizer":
        self.segmenter = Segmenter(model)
        if stored := json.loads(released_entries):
            self.segmenter.add_released_entries(parse_entry(*pair) for pair in stored)
        return self
