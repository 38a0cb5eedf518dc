"""JSON Lines for many texts at once, written straight into UTF-8 with no Python object for a word."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nncorr.kernels.compiler import jit
from nncorr.runtime.model import Floats
from nncorr.runtime.output.spans import Numbers, token_spans, without_whitespace
from nncorr.runtime.output.text import unit_offsets
from nncorr.text.characters import Codes, code_points, is_space
from nncorr.text.segmentation import Gaps

Bytes = NDArray[np.uint8]

_TEXT, _WORDS, _OFFSETS, _CONFIDENCE, _END, _HEX = (
    np.frombuffer(text, np.uint8)
    for text in (
        b'{"text":',
        b',"words":[',
        b'],"offsets":[',
        b'],"confidence":[',
        b"]}\n",
        b"0123456789abcdef",
    )
)
_LINE_FEED, _QUOTE, _BACKSLASH, _COMMA, _OPEN, _CLOSE, _POINT, _ZERO, _U = b'\n"\\,[].0u'
_SCALE = 10_000
# The most bytes that each can take. Pages of the buffer that aren't written to cost no memory.
_LINE_ROOM, _CHARACTER_ROOM, _WORD_ROOM = 64, 6, 32


def json_lines(
    text: str, gaps: Gaps, unit: str = "codepoint", confidences: Floats | None = None
) -> memoryview:
    """An object for each line of `text`: its words without whitespace, and their offsets in the line.

    `confidences` has one for each token, whitespace included.
    """
    starts, stops = without_whitespace(token_spans(gaps), ~is_space(code_points(text)))
    if confidences is not None:
        confidences = confidences[np.cumsum(gaps, dtype=np.int32)[starts] - 1]
    return json_spans(text, starts, stops, unit, confidences)


def json_spans(
    text: str, starts: Numbers, stops: Numbers, unit: str, confidences: Floats | None = None
) -> memoryview:
    """`json_lines` for words that may overlap. `confidences` has one for each of them."""
    codes = code_points(text)
    line_stops = np.append(np.flatnonzero(codes == _LINE_FEED), len(codes))
    confident = confidences is not None
    probabilities = np.rint([] if confidences is None else confidences * _SCALE).astype(np.int64)
    offsets = np.arange(len(codes) + 1) if unit == "codepoint" else unit_offsets(text, unit)
    characters = len(codes) + stops.sum() - starts.sum()
    room = _LINE_ROOM * len(line_stops) + _CHARACTER_ROOM * characters + _WORD_ROOM * len(starts)
    out = np.empty(room, np.uint8)
    return out.data[: _write(out, codes, line_stops, starts, stops, offsets, probabilities, confident)]


@jit
def _write(
    out: Bytes,
    codes: Codes,
    line_stops: Numbers,
    starts: Numbers,
    stops: Numbers,
    offsets: Numbers,
    probabilities: Numbers,
    confident: bool,
) -> int:
    """Each helper writes at `end` and returns the new end. A list's last comma is then written over."""
    end: Any = np.int64(0)  # a literal 0 would have the helpers compiled twice
    line = first = end
    for line_stop in line_stops:
        last = first
        while last < len(starts) and starts[last] < line_stop:
            last += 1
        comma = last > first
        end = _string(out, _literal(out, end, _TEXT), codes, line, line_stop)
        end = _literal(out, end, _WORDS)
        for word in range(first, last):
            end = _string(out, end, codes, starts[word], stops[word]) + 1
            out[end - 1] = _COMMA
        end = _literal(out, end - comma, _OFFSETS)
        for word in range(first, last):
            middle = _number(out, end + 1, offsets[starts[word]] - offsets[line])
            close = _number(out, middle + 1, offsets[stops[word]] - offsets[line])
            out[end], out[middle], out[close], out[close + 1] = _OPEN, _COMMA, _CLOSE, _COMMA
            end = close + 2
        if confident:
            end = _literal(out, end - comma, _CONFIDENCE)
            for word in range(first, last):
                close = _number(
                    out, end + 1, _SCALE + probabilities[word] % _SCALE
                )  # the point replaces its 1
                out[end], out[end + 1], out[close] = _ZERO + probabilities[word] // _SCALE, _POINT, _COMMA
                end = close + 1
        end = _literal(out, end - comma, _END)
        line, first = line_stop + 1, last
    return end


@jit
def _literal(out: Bytes, end: int, text: Bytes) -> int:
    for position in range(len(text)):
        out[end + position] = text[position]
    return end + len(text)


@jit
def _number(out: Bytes, end: int, number: int) -> int:
    power = 10
    while power <= number:
        end, power = end + 1, power * 10
    position = end
    while power > 1:
        out[position] = _ZERO + number % 10
        position, number, power = position - 1, number // 10, power // 10
    return end + 1


@jit
def _string(out: Bytes, end: int, codes: Codes, start: int, stop: int) -> int:
    out[end] = _QUOTE
    end += 1
    for position in range(start, stop):
        code: Any = np.int64(codes[position])
        # JSON allows the three Unicode line breaks as they are, but some readers end a line at them.
        if code < 0x20 or code == 0x85 or 0x2028 <= code <= 0x2029 or 0xD800 <= code <= 0xDFFF:
            out[end], out[end + 1] = _BACKSLASH, _U
            for digit in range(4):
                out[end + 5 - digit] = _HEX[code >> 4 * digit & 15]
            end += 6
        elif code < 0x80:
            out[end] = _BACKSLASH
            end += (code == _QUOTE) | (code == _BACKSLASH)
            out[end] = code
            end += 1
        else:
            more = 1 + (code >= 0x800) + (code >= 0x10000)
            out[end] = 0xFF80 >> more | code >> 6 * more
            for byte in range(more):
                out[end + more - byte] = 0x80 | code >> 6 * byte & 63
            end += more + 1
    out[end] = _QUOTE
    return end + 1
