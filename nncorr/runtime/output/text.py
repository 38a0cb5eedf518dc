"""From boundaries to what callers get: lines of text and offsets."""

import numpy as np
from numpy.typing import NDArray

from nncorr.errors import NncorrError
from nncorr.kernels.arrays import empty
from nncorr.kernels.compiler import jit
from nncorr.runtime.encode import FIRST_SPACE, LAST_SPACE
from nncorr.text.characters import Codes, code_points, from_code_points, symbol_table
from nncorr.text.segmentation import Gaps

_UNIT_STEPS = {"codepoint": (), "utf-16": (0x10000,), "utf-8": (0x80, 0x800, 0x10000)}
"""The code points from which a character takes one more unit."""
_LINE_FEED, _SPACE = 10, 32


def spaced_lines(text: str, gaps: Gaps) -> str:
    """Each line of the text with its words joined by one space, and no other whitespace."""
    codes = code_points(text)
    return from_code_points(_spaced(codes, gaps, symbol_table()))


def unit_offsets(text: str, unit: str) -> NDArray[np.int64]:
    """The offset of each gap, counted in `codepoint`s, `utf-16` units or `utf-8` bytes."""
    if unit not in _UNIT_STEPS:
        raise NncorrError(f"unit must be one of {', '.join(_UNIT_STEPS)}, not {unit!r}.")
    return np.append(0, np.cumsum(1 + np.searchsorted(_UNIT_STEPS[unit], code_points(text), "right")))


@jit
def _spaced(codes: Codes, gaps: Gaps, symbols: NDArray[np.uint8]) -> Codes:
    out = empty((2 * len(codes) + 1,), np.uint32)
    end, begun, apart = 0, 0, 0
    for t in range(np.uint64(len(codes))):
        if codes[t] == _LINE_FEED:
            out[end] = _LINE_FEED
            end, begun = end + 1, 0
        elif FIRST_SPACE <= symbols[codes[t]] <= LAST_SPACE:
            apart = 1
        else:
            out[end] = _SPACE
            end += begun & (apart | gaps[t])
            out[end] = codes[t]
            end, begun, apart = end + 1, 1, 0
    return out[:end]
