"""Segmenting lines into the output formats of `nncorr segment`."""

from collections.abc import Sequence
from dataclasses import dataclass

from nncorr.runtime.batches import map_chunks
from nncorr.runtime.output import spaced_lines
from nncorr.runtime.segmenter import Segmenter
from nncorr.text.segmentation import Segmentation


@dataclass(frozen=True)
class LineWriter:
    """Gives one output line for each input line."""

    segmenter: Segmenter
    jsonl: bool = False
    presegmented: bool = False
    unit: str = "codepoint"
    confidence: bool = False

    def __call__(self, lines: Sequence[str]) -> bytes:
        return b"".join(map_chunks(lambda chunk: self._chunk(lines[chunk]).encode(), lines))

    def _chunk(self, texts: Sequence[str]) -> str:
        bases = None
        if self.presegmented:
            bases = [Segmentation.from_gold(text.split()) for text in texts]
            texts = [base.text for base in bases]
        if not self.jsonl:
            return spaced_lines("\n".join([*texts, ""]), self.segmenter.joined_gaps(texts, bases))
        raise NotImplementedError
