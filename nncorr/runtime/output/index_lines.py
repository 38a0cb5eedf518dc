"""The output of `nncorr segment --search`."""

from collections.abc import Sequence
from dataclasses import dataclass

from nncorr.runtime.batches import map_chunks
from nncorr.runtime.output.jsonl import json_spans
from nncorr.runtime.output.spans import spaced_spans, without_whitespace
from nncorr.runtime.segmenter import Segmenter
from nncorr.text.characters import code_points, is_space


@dataclass(frozen=True)
class IndexFormatter:
    """Gives one line of UTF-8 for each input line, with its tokens for a search index."""

    segmenter: Segmenter
    jsonl: bool = False
    unit: str = "codepoint"

    def __call__(self, lines: Sequence[str]) -> list[memoryview]:
        return map_chunks(lambda chunk: self._chunk(lines[chunk]), lines)

    def _chunk(self, texts: Sequence[str]) -> memoryview:
        text = "\n".join(texts)
        starts, stops = without_whitespace(self.segmenter.index_spans(texts), ~is_space(code_points(text)))
        if self.jsonl:
            return json_spans(text, starts, stops, self.unit)
        return memoryview(spaced_spans(text, starts, stops).encode("utf-8", "backslashreplace"))
