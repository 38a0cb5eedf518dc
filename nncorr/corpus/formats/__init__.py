"""The formats of segmented text. Each reader turns a file's lines into rows of words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

FORMATS = ("words", "slashes", "word/pos", "word_pos", "columns", "conllu", "jsonl", "partial")


class Row(NamedTuple):
    """A sentence as a file gives it."""

    line: int
    words: Sequence[str]
    unknown: Sequence[int] = ()
    """The characters that follow an unlabelled gap, counted without whitespace."""


def numbered(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """The lines that aren't blank, with their numbers."""
    return ((number, line) for number, line in enumerate(lines, 1) if line and not line.isspace())


def excerpt(text: str) -> str:
    """The start of a text, quoted for a message."""
    return repr(text if len(text) <= 30 else text[:30] + "…")
