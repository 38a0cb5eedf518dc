"""Segmenting a stream of lines into the output formats of `nncorr segment`."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from nncorr.runtime.batches import map_chunks
from nncorr.runtime.output.jsonl import json_lines
from nncorr.runtime.output.text import spaced_lines
from nncorr.runtime.segmenter import Segmenter
from nncorr.text.characters import (
    DIGITS,
    LETTERS,
    SYMBOLS,
    code_points,
    from_code_points,
    is_space,
    symbol_table,
)
from nncorr.text.segmentation import SPLIT, Segmentation

Pieces = list[memoryview]

_KINDS = np.array(
    [(chr(symbol) in LETTERS) + 2 * (chr(symbol) in DIGITS) for symbol in range(SYMBOLS)], np.uint8
)
_BATCHES_AHEAD = 2
"""For each thread."""


@dataclass(frozen=True)
class LineFormatter:
    """Gives one line of UTF-8 for each input line."""

    segmenter: Segmenter
    jsonl: bool = False
    presegmented: bool = False
    unit: str = "codepoint"
    confidence: bool = False

    def __call__(self, lines: Sequence[str]) -> Pieces:
        return map_chunks(lambda chunk: self._chunk(lines[chunk]), lines)

    def _chunk(self, texts: Sequence[str]) -> memoryview:
        text, bases = "\n".join(texts), None
        if self.presegmented:
            bases = [_unspaced(text)]
            text = bases[0].text
            texts = [text]
        if self.confidence:
            gaps, _, confidences = self.segmenter.joined_probabilities(texts, bases)
            return json_lines(text, gaps, self.unit, confidences)
        gaps = self.segmenter.joined_gaps(texts, bases)
        if self.jsonl:
            return json_lines(text, gaps, self.unit)
        return memoryview(spaced_lines(text + "\n", gaps).encode("utf-8", "backslashreplace"))


def write_batches(
    formatter: Callable[[list[str]], Pieces], batches: Iterable[list[str]], file: BinaryIO, threads: int = 1
) -> None:
    """Write each batch, in order, as soon as it is ready, even while the next is being waited for."""
    if threads == 1:
        for batch in batches:
            _write(formatter(batch), file)
        return

    def write_after(previous: Future[None] | None, formatted: Future[Pieces]) -> None:
        if previous:
            previous.result()  # nothing is written after a failure
        _write(formatted.result(), file)

    pending: deque[Future[None]] = deque()
    with ThreadPoolExecutor(threads) as workers, ThreadPoolExecutor(1) as writer:
        for batch in batches:
            previous = pending[-1] if pending else None
            pending.append(writer.submit(write_after, previous, workers.submit(formatter, batch)))
            while pending and (pending[0].done() or len(pending) > _BATCHES_AHEAD * threads):
                pending.popleft().result()
        for written in pending:
            written.result()


def _unspaced(text: str) -> Segmentation:
    """What `Segmentation.from_gold` makes of each line's words, with no Python object for a word."""
    codes = code_points(text)
    spaces = is_space(codes)
    kept = ~spaces | (codes == ord("\n"))
    places = np.flatnonzero(kept)
    kinds = _KINDS[symbol_table()[codes[places]]]
    restored = places[:-1][(np.diff(places) > 1) & (kinds[:-1] == kinds[1:]) & (kinds[1:] > 0)] + 1
    codes = codes.copy()
    kept[restored], codes[restored] = True, ord(" ")
    gaps = np.append((spaces | np.append(True, spaces)[:-1])[kept], SPLIT).astype(np.uint8)
    return Segmentation(from_code_points(codes[kept]), gaps)


def _write(pieces: Pieces, file: BinaryIO) -> None:
    for piece in pieces:
        while piece:  # under PYTHONUNBUFFERED, standard output may take only a part
            piece = piece[file.write(piece) :]
    file.flush()
