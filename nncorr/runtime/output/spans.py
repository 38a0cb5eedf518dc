"""From spans of a text, which may overlap, to Python's lists and to lines of text."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nncorr.kernels import cpython
from nncorr.kernels.compiler import jit
from nncorr.kernels.cpython import checked_new, with_objects
from nncorr.kernels.search import Spans
from nncorr.runtime.output.text import unit_offsets
from nncorr.runtime.output.tokens import with_offsets
from nncorr.text.characters import Codes, code_points, from_code_points
from nncorr.text.segmentation import Gaps

Numbers = NDArray[np.int64]

_LINE_FEED, _SPACE = 10, 32


def token_spans(gaps: Gaps) -> Spans:
    """The spans of a segmentation's tokens."""
    edges = np.flatnonzero(gaps)
    return np.column_stack([edges[:-1], np.diff(edges), np.zeros_like(edges[1:])])


def triples_by_text(texts: list[str], spans: Spans, unit: str) -> list[list[tuple[str, int, int]]]:
    """Each text's (token, start, end), from the spans of the texts joined by line feeds."""
    text = "\n".join(texts)
    offsets = np.arange(len(text) + 1) if unit == "codepoint" else unit_offsets(text, unit)
    found: list[Any] = texts.copy()
    _replace_by_triples(id(found), spans, offsets)
    return found


def spaced_spans(text: str, starts: Numbers, stops: Numbers) -> str:
    """For each line of the text, a line of its spans joined by one space."""
    return from_code_points(_spaced(code_points(text + "\n"), starts, stops))


@jit
def without_whitespace(spans: Spans, solid: NDArray[np.bool_]) -> tuple[Numbers, Numbers]:
    """Where each span starts and stops, less the whitespace at its ends. Blank ones are left out."""
    starts, stops, count = np.empty(len(spans), np.int64), np.empty(len(spans), np.int64), 0
    for span in range(len(spans)):
        start, stop = spans[span, 0], spans[span, 0] + spans[span, 1]
        while start < stop and not solid[start]:
            start += 1
        while start < stop and not solid[stop - 1]:
            stop -= 1
        starts[count], stops[count] = start, stop
        count += start < stop
    return starts[:count], stops[:count]


@with_objects
def _replace_by_triples(texts: int, spans: Spans, offsets: Numbers) -> None:
    first = begin = 0
    for place in range(cpython.PyList_Size(texts)):
        text = cpython.PyList_GetItem(texts, place)
        finish = begin + cpython.PyUnicode_GetLength(text)
        while first < len(spans) and spans[first, 0] < begin:  # the line feed between two texts
            first += 1
        last = first
        while last < len(spans) and spans[last, 0] < finish:
            last += 1
        found = checked_new(cpython.PyList_New(last - first))
        for span in range(first, last):
            # A CR at the end of a text is one token with the line feed after it.
            start, end = spans[span, 0], min(spans[span, 0] + spans[span, 1], finish)
            token = checked_new(cpython.PyUnicode_Substring(text, start - begin, end - begin))
            triple = with_offsets(token, offsets[start] - offsets[begin], offsets[end] - offsets[begin])
            cpython.PyList_SetItem(found, span - first, triple)
        cpython.PyList_SetItem(texts, place, found)
        first, begin = last, finish + 1


@jit
def _spaced(codes: Codes, starts: Numbers, stops: Numbers) -> Codes:
    room = len(codes)
    for span in range(len(starts)):
        room += stops[span] - starts[span] + 1
    out, end, span = np.empty(room, np.uint32), 0, 0
    for line_stop in range(len(codes)):
        if codes[line_stop] != _LINE_FEED:
            continue
        first = span
        while span < len(starts) and starts[span] < line_stop:
            for t in range(starts[span], stops[span]):
                out[end] = codes[t]
                end += 1
            out[end] = _SPACE
            end, span = end + 1, span + 1
        end -= span > first
        out[end] = _LINE_FEED
        end += 1
    return out[:end]
