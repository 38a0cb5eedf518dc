"""A sentence a line, with whitespace, slashes or bars between the words."""

import logging
import re
from collections.abc import Iterator, Sequence

from nncorr.corpus.formats import Row, numbered
from nncorr.files.lines import list_lines

logger = logging.getLogger(__name__)

_DOUBTFUL_SLASH = re.compile(r"[A-Za-z\d]/[A-Za-z\d]|[^/]//[^/]")


def read_words(lines: Sequence[str], name: str) -> Iterator[Row]:
    """Read `今天 天气 好`."""
    return (Row(number, line.split()) for number, line in numbered(lines))


def read_separated(lines: Sequence[str], name: str, marks: str) -> Iterator[Row]:
    """Read `今天/天气/好`, `今天/ 天气/ 好` or `今天 / 天气 / 好`, with the commonest of `marks`.

    Only marks that are spaced like most in the file are separators, so that `1/2` can be a word.
    """
    text = "\n".join(line.strip() for line in lines)
    mark = max(marks, key=text.count)
    separator = _separator(text, mark)
    word = re.compile(f"(.+?)(?:{separator}|$)", re.DOTALL)
    has_opening_mark = 2 * f"\n{text}".count(f"\n{mark}") > len(list(numbered(lines)))  # as in |今天|好|
    doubtful = []
    for number, line in numbered(lines):
        if separator == "/" and _DOUBTFUL_SLASH.search(line):
            doubtful.append(number)
        words = " ".join(word.findall(line.strip().removeprefix(mark * has_opening_mark)))
        yield Row(number, words.split())
    if doubtful:
        logger.warning(
            "%s, %s: a slash between letters or digits was read as a boundary, but may be part of a word "
            "such as 1/2. To keep such words whole, separate the file's words with spaces or ' / '.",
            name,
            list_lines(doubtful),
        )


def _separator(text: str, mark: str) -> str:
    text = text.replace("/", "x").replace(mark, "/") if mark != "/" else text
    inner = text.count("/") - text.count("/\n") - text.endswith("/")
    before = 2 * len(re.findall(r"[^\S\n]/.", text)) > inner
    after = 2 * len(re.findall(r"/[^\S\n]", text)) > inner
    return r"\s" * before + re.escape(mark) + r"(?:\s|$)" * after
