"""The bases that a model file can name."""

import contextlib
import functools
import re
from collections.abc import Sequence
from importlib.metadata import version

import numpy as np

from nncorr.bases.base import Base, CallableBase, Tokenizer, Turns
from nncorr.bases.fingerprint import fingerprint
from nncorr.errors import NncorrError, require
from nncorr.kernels.cpython import lengths_of
from nncorr.text.pieces import pieces
from nncorr.text.segmentation import NO_LENGTHS, Lengths

_USUAL_CALL, _LONGEST_CALL = 8_000, 50_000
_LONGEST_PYTHON_CALL = 2_000
"""pkuseg and THULAC take time that grows with the square of a text's length."""
_KNOWN_ANSWERS = dict.fromkeys(["rjieba 0.2.0", "rjieba 0.2.1", "rjieba 0.2.2"], "b9a84b01")
"""For models of format 1, which name only the version."""
_PKUSEG_MODEL = "spacy_ontonotes"
_LOADING = Turns()
"""Loading a tool swaps `sys.stdout` and may download a file, so two threads mustn't do it at once."""

# Full-width letters, digits and signs reach a base as ASCII, so that both widths get the same boundaries.
# Chinese punctuation is left as it is. A lone surrogate, which no base takes, becomes U+FFFD.
_UNUSUAL_CHARACTER = "[＂-＇＊＋－-９＜-＞＠-Ｚ＼＾-ｚ｜～\ud800-\udfff]"
_UNUSUAL = re.compile(f"{_UNUSUAL_CHARACTER}{_UNUSUAL_CHARACTER}*")  # searches twice as fast as with `+`
_USUAL = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | dict.fromkeys(
    range(0xD800, 0xE000), 0xFFFD
)


class Jieba(Base):
    """jieba, through its Rust port."""

    name = "jieba"

    def __init__(self) -> None:
        import rjieba

        self._cut = rjieba.cut
        self._package = f"rjieba {version('rjieba')}"
        self._answers = fingerprint(rjieba.cut)
        self.version = f"{self._package} (answers {self._answers})"

    def answers_like(self, version: str) -> bool:
        if version in _KNOWN_ANSWERS:
            return _KNOWN_ANSWERS[version] == self._answers
        return version == self._package or version.endswith(f"(answers {self._answers})")

    def lengths(self, texts: Sequence[str]) -> Lengths:
        # Each call takes a few whole lines, so that few words exist at once. A long line goes in pieces.
        text, parts, start = "\n".join(texts), [NO_LENGTHS], 0
        while start < len(text):
            end = text.rfind("\n", start, start + _USUAL_CALL) + 1 or text.find("\n", start) + 1 or len(text)
            lines = text[start:end]
            parts += [lengths_of(self.cut(lines[a:b])) for a, b in pieces(lines, _LONGEST_CALL)]
            start = end
        return np.concatenate(parts)

    def cut(self, text: str) -> list[str]:
        return self._cut(_usual(text))


class _PythonTool(CallableBase):
    """A tool that is given short texts in their usual forms, with no whitespace."""

    def __init__(self, cut: Tokenizer) -> None:
        super().__init__(
            lambda text: [
                word
                for run in text.split()
                for start, end in pieces(run, _LONGEST_PYTHON_CALL)
                for word in cut(run[start:end])
            ]
        )

    def lengths(self, texts: Sequence[str]) -> Lengths:
        return super().lengths([_usual(text) for text in texts])


class Pkuseg(_PythonTool):
    """pkuseg's default model, which the package downloads at first use."""

    name = "pkuseg"

    def __init__(self) -> None:
        pkuseg = require("spacy_pkuseg", "pkuseg", "The base pkuseg")
        try:
            with _LOADING.take(), contextlib.redirect_stdout(None):
                segmenter = pkuseg.pkuseg(_PKUSEG_MODEL)
        except Exception as error:  # the package passes on whatever requests, zipfile or NumPy raise
            raise NncorrError(
                f"pkuseg couldn't download or read its model ({type(error).__name__}: {error}). "
                f"Get {pkuseg.config.model_urls[_PKUSEG_MODEL]}, put it in {pkuseg.config.pkuseg_home} "
                f"(or in the folder that PKUSEG_HOME names), and unzip it there into {_PKUSEG_MODEL}/."
            ) from error
        super().__init__(segmenter.cut)
        self.version = f"spacy-pkuseg {version('spacy-pkuseg')}"


class Thulac(_PythonTool):
    """THULAC's segmentation model, which comes in its package."""

    name = "thulac"

    def __init__(self) -> None:
        thulac = require("thulac", "thulac", "The base thulac")
        with _LOADING.take(), contextlib.redirect_stdout(None):
            segmenter = thulac.thulac(seg_only=True)
        super().__init__(lambda text: [word for word, _ in segmenter.cut(text)])
        self.version = f"thulac {version('thulac')}"


BUILT_IN: dict[str, type[Base]] = {base.name: base for base in (Jieba, Pkuseg, Thulac)}


def _translated(match: re.Match[str]) -> str:
    return match[0].translate(_USUAL)


_usual = functools.partial(_UNUSUAL.sub, _translated)
