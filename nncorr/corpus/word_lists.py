"""Dictionaries and word lists, as jieba, HanLP, ansj, LAC, IK, input methods and spreadsheets have them."""

import io
import logging
import math
import os
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import IO, NamedTuple

from nncorr.corpus.dictionaries import MAX_FREQUENCY, Line, Reading
from nncorr.corpus.dictionaries.attached_tags import without_attached_tags
from nncorr.corpus.dictionaries.fields import read_fields
from nncorr.corpus.dictionaries.table import WORD_HEADER, is_header, read_table
from nncorr.corpus.formats import all_lines, excerpt
from nncorr.corpus.formats.lists import LIST, read_lists
from nncorr.corpus.sheets import is_one_quoted_column, sample_of, share, unquoted
from nncorr.errors import NncorrError
from nncorr.files.lines import name_of, read_lines, stream_batches

logger = logging.getLogger(__name__)

_BAR = re.compile(r"(?<!\\)\|")
# `#话题#`, `#3` and `#话题 5 n` are entries.
_COMMENT = re.compile(r'"?#+(?:\s.*|(?!.*\s\d+\b)[^#\d][^#]*|[#=-].*)?|//.*')
_CODE_OR_MARKUP = re.compile(r"""\s*(?:\{\s*['"]|<[?!/]?[A-Za-z][^<>]*>.*<|<\?xml|['"].*['"]\s*:)""")
_RIME_HEADER = 200
"""Rime's lists start with settings between `---` and `...`, within this many lines."""


class Entry(NamedTuple):
    """A word, or a string to split into `parts`. A frequency of 0 means "not this word", as in jieba."""

    parts: tuple[str, ...]
    frequency: int | None
    line: int
    forced: bool = False
    """Whether it was written `|word|`. An entry of several parts is always forced."""


def read_dictionary(source: str | os.PathLike | IO, encoding: str = "utf-8") -> list[Entry]:
    r"""Read a file in any layout that docs/files.md lists. One without a usable entry is an error.

    In a word, `a|b` has two parts, `|a|` is forced, and `\|` is a bar.
    """
    name, source_lines = _open(source, encoding)
    layout, items = without_attached_tags(_read(_content(all_lines(source_lines)), name))
    entries = [_entry(word, frequency, line) for line, word, frequency in items if word.strip()]
    if not entries:
        raise NncorrError(f"{name} has no entries. Give one word on each line, such as: 码垛臂")
    count = len(entries)
    logger.info("Read %s as %s: %s entr%s", name, layout, f"{count:,}", "y" if count == 1 else "ies")
    return entries


def parse_entry(word: str, frequency: float | str | None) -> Entry:
    """One entry, given in a program. A frequency is rounded up, so that only 0 means "not a word"."""
    if not isinstance(word, str):
        raise TypeError(f"A word must be a str, not {type(word).__name__}.")
    if len(word.strip().splitlines()) != 1:
        raise NncorrError(f"{excerpt(word)} can't be a word: it is blank or has a line break in it.")
    if frequency is None:
        return _entry(word, None, 1)
    number = float(frequency) if isinstance(frequency, str) and frequency.strip().isdecimal() else frequency
    if isinstance(number, str) or not number >= 0:
        raise NncorrError(f"A frequency must be a number, 0 or more, not {frequency!r}.")
    return _entry(word, math.ceil(min(number, MAX_FREQUENCY)), 1)


def read_word_list(path: str | os.PathLike, encoding: str = "utf-8") -> list[str]:
    """The words of a dictionary file in order, each once. A phrase gives its parts, and frequency 0 none."""
    entries = read_dictionary(path, encoding)
    parts = (part for entry in entries if entry.frequency != 0 for part in entry.parts)
    return list(dict.fromkeys(" ".join(parts).split()))


def _open(source: str | os.PathLike | IO, encoding: str) -> tuple[str, Iterable[str]]:
    if isinstance(source, str | os.PathLike):
        return name_of(source), read_lines(source, encoding)
    if not hasattr(source, "read"):
        raise TypeError(f"A dictionary must be a path or an open file, not {type(source).__name__}.")
    name = str(getattr(source, "name", "the dictionary"))
    try:
        content = source.read()
    except UnicodeDecodeError as error:
        raise NncorrError(
            f"{name} was opened as {error.encoding}, which it isn't. Open it with its own encoding."
        ) from None
    if isinstance(content, str):
        return name, content.replace("\r\n", "\n").removesuffix("\n").split("\n")
    return name, chain.from_iterable(stream_batches(io.BytesIO(content), name, encoding))


def _content(lines: list[str]) -> list[Line]:
    """The lines that aren't blank, comments or settings. Tabs stay, since they mark empty cells."""
    start = [line.strip() for line in lines[:_RIME_HEADER]]
    settings = start.index("...") + 1 if "---" in start and "..." in start[start.index("---") :] else 0
    settings *= any(line.startswith("name:") for line in start[:settings])
    stripped = (line.strip(" \r\u3000\xa0\u200b") for line in lines[settings:])
    return [
        (number, text)
        for number, text in enumerate(stripped, settings + 1)
        if text and not text.isspace() and not (text[0] in '#/"' and _COMMENT.fullmatch(text))
    ]


def _read(lines: list[Line], name: str) -> Reading:
    if reading := _read_literal(lines, name) or read_table(lines):
        return reading
    texts = [text.strip() for _, text in lines]
    if is_one_quoted_column(texts):
        texts = list(map(unquoted, texts))
    first = texts[0].split() if len(texts) > 1 else []
    has_header = is_header(first) and (len(first) > 1 or bool(WORD_HEADER.fullmatch(first[0])))
    numbered = list(zip((number for number, _ in lines), texts, strict=True))
    layout, items = read_fields(numbered[has_header:], name)
    return Reading(layout + f", under the header {' '.join(first)!r}" * has_header, items)


def _read_literal(lines: Sequence[Line], name: str) -> Reading | None:
    """One Python or JSON list of words. Other code or markup is refused."""
    if not lines:
        return Reading("nothing", [])
    if lines[0][1].startswith("[") and not (len(lines) > 1 and LIST.match(lines[0][1])):
        whole = "".join(text.strip() for _, text in lines)
        if LIST.match(whole.replace(",]", "]")):
            words = [word for row in read_lists([whole], name) for word in row.words]
            return Reading("a list", [(lines[0][0], word, None) for word in words])
    sample = [text for _, text in sample_of(lines)]
    if share(sample, lambda text: _CODE_OR_MARKUP.match(text) or LIST.match(text)) >= 0.5:
        raise NncorrError(
            f"{name} has no entries: it seems to be JSON, XML or code, as in {excerpt(sample[0])}. Give one "
            "word on each line, or a sheet."
        )
    return None


def _entry(word: str, frequency: int | None, line: int) -> Entry:
    """Bars inside split the word, and bars around it force it. Any other bars are part of the word."""
    if word.isalnum():
        return Entry((word,), frequency, line)
    word = " ".join(word.split())
    if "|" not in word:
        return Entry((word,), frequency, line)
    parts = [part.strip() for part in _BAR.split(word)]
    forced = len(parts) > 2 and not parts[0] and not parts[-1] and all(parts[1:-1])
    parts = parts[1:-1] if forced else parts if all(parts) else [word]
    return Entry(tuple(part.replace(r"\|", "|") for part in parts), frequency, line, forced)
