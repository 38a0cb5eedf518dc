"""The formats of segmented text. Each reader turns a file's lines into rows of words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from nncorr.files.lines import BOM

FORMATS: tuple[str, ...] = ("words", "slashes", "bars", "word/pos", "word_pos", "word(pos)", "lists")
FORMATS += ("columns", "conllu", "jsonl", "partial", "sheet", "xml")


class Row(NamedTuple):
    """A sentence as a file gives it."""

    line: int
    words: Sequence[str]
    unknown: Sequence[int] = ()
    """The characters that follow an unlabelled gap, counted without whitespace."""


class Unwrapped(NamedTuple):
    """The segmented text that each line of a sheet or of XML holds, and a note on where it was found."""

    lines: list[str]
    note: str


def all_lines(source: Iterable[str]) -> list[str]:
    """A whole file's lines, less the BOMs that are left when files are put end to end.

    Excel's `sep=` line, and the fence around a block that was copied from Markdown, become blank.
    """
    lines = [line.removeprefix(BOM) for line in source]
    if len(lines) == 1:  # An editor may have put one LF at the end of a file whose lines end with CR.
        lines = lines[0].split("\r")
    if lines and lines[0].startswith("```"):
        lines = ["" if line.startswith("```") else line for line in lines]
    if lines and re.fullmatch('"?sep=."?', lines[0]):
        lines[0] = ""
    return lines


def numbered(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """The lines that aren't blank, with their numbers."""
    return ((number, line) for number, line in enumerate(lines, 1) if line and not line.isspace())


def excerpt(text: str) -> str:
    """The start of a text, quoted for a message."""
    return repr(text if len(text) <= 30 else text[:30] + "…")
