"""A pre-tokenizer for Hugging Face's `tokenizers`, so that no subword crosses a word boundary."""

from typing import Any

from nncorr.errors import require
from nncorr.runtime.segmenter import Segmenter

pre_tokenizers = require("tokenizers.pre_tokenizers", "huggingface", "The pre-tokenizer")

_GROUP = 256


def pre_tokenizer(segmenter: Segmenter, whitespace: bool = False) -> Any:
    """For `tokenizer.pre_tokenizer`: the words, with their offsets, and the whitespace too if asked."""
    if not isinstance(segmenter, Segmenter):
        raise TypeError(f"segmenter must be what nncorr.load(path) returns, not {type(segmenter).__name__}.")
    return pre_tokenizers.PreTokenizer.custom(_Words(segmenter, whitespace))


class _Words:
    def __init__(self, segmenter: Segmenter, whitespace: bool) -> None:
        self._segmenter, self._whitespace = segmenter, whitespace

    def pre_tokenize(self, text: Any) -> None:
        text.split(self._split)

    def _split(self, _: int, text: Any) -> list[Any]:
        tokens = self._segmenter.tokenize(text.normalized)
        spans = [(start, end) for token, start, end in tokens if self._whitespace or not token.isspace()]
        return _slices(text, spans)


def _slices(text: Any, spans: list[tuple[int, int]]) -> list[Any]:
    """A slice takes as long as its whole text, so a long text is halved first."""
    if len(spans) <= _GROUP:
        return [text[start:end] for start, end in spans]
    left, right = spans[: len(spans) // 2], spans[len(spans) // 2 :]
    cut = right[0][0]
    moved = [(start - cut, end - cut) for start, end in right]
    return _slices(text[0:cut], left) + _slices(text[cut : right[-1][1]], moved)
