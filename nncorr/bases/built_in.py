"""The bases that a model file can name."""

import contextlib
import re
import sys
import threading
from collections.abc import Sequence
from importlib.metadata import version

import numpy as np

from nncorr.bases.base import Base, CallableBase, Tokenizer
from nncorr.errors import require
from nncorr.text.pieces import pieces
from nncorr.text.segmentation import Lengths

_LONGEST_CALL = 50_000

# Full-width letters, digits and signs reach a base as ASCII, so that both widths get the same boundaries.
# Chinese punctuation is left as it is. A lone surrogate, which no base takes, becomes U+FFFD.
_UNUSUAL = re.compile("[＂-＇＊＋－-９＜-＞＠-Ｚ＼＾-ｚ｜～\ud800-\udfff]+")
_USUAL = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | dict.fromkeys(
    range(0xD800, 0xE000), 0xFFFD
)


class Jieba:
    """jieba, through its Rust port."""

    name = "jieba"

    def __init__(self) -> None:
        import rjieba

        self._cut = rjieba.cut
        self.version = f"rjieba {version('rjieba')}"

    def lengths(self, texts: Sequence[str]) -> Lengths:
        text = "\n".join(texts)
        if len(text) <= _LONGEST_CALL:
            return self._lengths(text)
        # A long text goes alone and in pieces, so that its words never all exist at once.
        parts = [
            part for text in texts for part in ("\n", *(text[a:b] for a, b in pieces(text, _LONGEST_CALL)))
        ]
        return np.concatenate([self._lengths(part) for part in parts[1:]])

    def _lengths(self, text: str) -> Lengths:
        words = self._cut(_usual(text))
        return np.fromiter(map(len, words), np.int64, len(words))


class Pkuseg(CallableBase):
    """pkuseg's default model, which the package downloads at first use."""

    name = "pkuseg"

    def __init__(self) -> None:
        pkuseg = require("spacy_pkuseg", "pkuseg", "The base pkuseg")
        with contextlib.redirect_stdout(sys.stderr):
            segmenter = pkuseg.pkuseg()
        super().__init__(lambda text: _sliced(segmenter.cut, text))
        self.version = f"spacy-pkuseg {version('spacy-pkuseg')}"


class Thulac(CallableBase):
    """THULAC's segmentation model. It keeps each call's state in itself, so calls take turns."""

    name = "thulac"

    def __init__(self) -> None:
        thulac = require("thulac", "thulac", "The base thulac")
        with contextlib.redirect_stdout(None):
            segmenter = thulac.thulac(seg_only=True)
        turn = threading.Lock()

        def cut(text: str) -> list[str]:
            with turn:
                return [word for word, _ in segmenter.cut(text)]

        super().__init__(lambda text: _sliced(cut, text))
        self.version = f"thulac {version('thulac')}"


BUILT_IN: dict[str, type[Base]] = {base.name: base for base in (Jieba, Pkuseg, Thulac)}


def _usual(text: str) -> str:
    return _UNUSUAL.sub(_translated, text)


def _translated(match: re.Match[str]) -> str:
    return match[0].translate(_USUAL)


def _sliced(cut: Tokenizer, text: str) -> list[str]:
    """The text's own characters, cut where a tool cuts their usual forms. The tool sees no whitespace."""
    words = []
    for run in text.split():
        for start, end in pieces(run, _LONGEST_CALL // 10):
            for word in cut(_usual(run[start:end])):
                words.append(run[start : start + len(word)])
                start += len(word)
    return words
