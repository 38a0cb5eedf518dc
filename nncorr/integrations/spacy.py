"""A spaCy tokenizer. spaCy finds it through the entry point `nncorr.Tokenizer.v1`."""

import json
import os
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from nncorr.corpus.word_lists import parse_entry
from nncorr.errors import require
from nncorr.files.atomic import write_text
from nncorr.runtime.segmenter import Segmenter, load

spacy = require("spacy", "spacy", "The spaCy tokenizer")
srsly = require("srsly", "spacy", "The spaCy tokenizer")

_MODEL, _DICTIONARY = "model.nncorr", "dictionary.json"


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
        words: list[str] = []
        spaces: list[bool] = []
        for token in self.segmenter.cut(text):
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
        write_text(Path(path, _DICTIONARY), "[]")

    def from_disk(self, path: str | os.PathLike[str], **_: Any) -> "Tokenizer":
        segmenter = load(Path(path, _MODEL))
        stored = json.loads(Path(path, _DICTIONARY).read_bytes())
        segmenter.add_released_entries(parse_entry(word, frequency) for word, frequency in stored)
        self.segmenter = segmenter
        return self

    def to_bytes(self, **_: Any) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.to_disk(folder)
            return srsly.msgpack_dumps([Path(folder, name).read_bytes() for name in (_MODEL, _DICTIONARY)])

    def from_bytes(self, data: bytes, **_: Any) -> "Tokenizer":
        with tempfile.TemporaryDirectory() as folder:
            for name, content in zip((_MODEL, _DICTIONARY), srsly.msgpack_loads(data), strict=True):
                Path(folder, name).write_bytes(content)
            return self.from_disk(folder)
