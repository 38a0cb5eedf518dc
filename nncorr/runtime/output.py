"""From boundaries to what callers get: lists of words, lines of text, offsets."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from nncorr.errors import NncorrError
from nncorr.runtime.compiler import jit, leaf
from nncorr.text.characters import Codes, code_points, from_code_points, is_space
from nncorr.text.segmentation import SPLIT, Gaps, Segmentation

_UNIT_STEPS = {"codepoint": (), "utf-16": (0x10000,), "utf-8": (0x80, 0x800, 0x10000)}
"""The code points from which a character takes one more unit."""
_LINE_FEED, _SPACE = 10, 32


def tokens(text: str, gaps: Gaps) -> list[str]:
    """The slices of the text, whitespace included. One split makes them several times faster than slicing."""
    if "\0" in text or not text:
        return [text[start:end] for start, end in Segmentation(text, gaps).spans()]
    separated = np.empty(2 * len(text), np.uint32)
    return from_code_points(separated[: separate(code_points(text), gaps, separated)]).split("\0")


def tokens_by_text(texts: Sequence[str], gaps: Gaps) -> list[list[str]]:
    """The tokens of each text, from the gaps of the texts joined by line feeds."""
    starts = np.fromiter(accumulate((len(text) + 1 for text in texts), initial=0), np.int64)
    gaps[starts[1:] - 1] = SPLIT  # a text that ends in CR keeps it
    found = tokens("\n".join(texts), gaps)
    counts = np.add.reduceat(gaps, starts[:-1], dtype=np.int64)
    return [found[start : end - 1] for start, end in pairwise([0, *counts.cumsum().tolist()])]


def spaced_lines(text: str, gaps: Gaps) -> str:
    """Each line of the text with its words joined by one space, and no other whitespace."""
    codes = code_points(text)
    return from_code_points(_spaced(codes, gaps, is_space(codes)))


def unit_offsets(text: str, unit: str) -> NDArray[np.int64]:
    """The offset of each gap, counted in `codepoint`s, `utf-16` units or `utf-8` bytes."""
    if unit not in _UNIT_STEPS:
        raise NncorrError(f"unit must be one of {', '.join(_UNIT_STEPS)}, not {unit!r}.")
    return np.append(0, np.cumsum(1 + np.searchsorted(_UNIT_STEPS[unit], code_points(text), "right")))


@leaf
def separate(codes: Codes, gaps: Gaps, out: Codes) -> int:
    """Write the tokens with a NUL between them into `out`, which is twice as long. Returns their length."""
    end = np.uint64(0)
    for t in range(np.uint64(len(codes))):
        out[end], out[end + np.uint64(1)] = codes[t], 0
        end += np.uint64(1 + gaps[t + np.uint64(1)])
    return np.int64(end) - 1  # type: ignore[return-value]


@jit
def _spaced(codes: Codes, gaps: Gaps, spaces: NDArray[np.bool_]) -> Codes:
    out = np.empty(2 * len(codes) + 1, np.uint32)
    end, begun, apart = 0, 0, 0
    for t in range(len(codes)):
        if codes[t] == _LINE_FEED:
            out[end] = _LINE_FEED
            end, begun = end + 1, 0
        elif spaces[t]:
            apart = 1
        else:
            out[end] = _SPACE
            end += begun & (apart | gaps[t])
            out[end] = codes[t]
            end, begun, apart = end + 1, 1, 0
    return out[:end]
