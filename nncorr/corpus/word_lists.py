"""Dictionaries and word lists, in jieba's format."""

import io
import logging
import math
import os
import re
import string
from collections.abc import Iterable
from itertools import chain
from typing import IO, NamedTuple

from nncorr.corpus.formats import all_lines, excerpt
from nncorr.errors import NncorrError
from nncorr.files.lines import list_lines, name_of, read_lines, stream_batches

logger = logging.getLogger(__name__)

_JIEBA_TAGS = frozenset(
    [*string.ascii_lowercase, "ad", "ag", "an", "bg", "df", "dg", "eng", "mg", "mq", "ng", "nr", "nrfg"]
    + ["nrt", "ns", "nt", "nw", "nx", "nz", "qg", "rg", "rr", "rz", "tg", "ud", "ug", "uj", "ul", "uv", "uz"]
    + ["vd", "vg", "vi", "vn", "vq", "xc", "yg", "zg", "PER", "LOC", "ORG", "TIME"]
)
_OWN_TAG = re.compile("[a-z]{1,4}")
_OWN_TAG_AFTER_FREQUENCY = re.compile("[a-z_]+|[A-Z_]+")
_BAR = re.compile(r"(?<!\\)\|")
_CSV_ROW = re.compile(r'[^\W\d]"?[,;，]"?\d+"?(?:[,;，].*)?$')
_MAX_DIGITS = 18
_MAX_FREQUENCY = 10**_MAX_DIGITS


class Entry(NamedTuple):
    """A word, or a string to split into `parts`. A frequency of 0 means "not this word", as in jieba."""

    parts: tuple[str, ...]
    frequency: int | None
    line: int
    forced: bool = False
    """Whether it was written `|word|`. An entry of several parts is always forced."""


def read_dictionary(source: str | os.PathLike | IO, encoding: str = "utf-8") -> list[Entry]:
    r"""Read lines of `word [frequency] [tag]`. `a|b` has two parts, `|a|` is forced, and `\|` is a bar."""
    name, lines = _open(source, encoding)
    entries = []
    skipped = {}
    for number, line in enumerate(all_lines(lines), 1):
        fields = line.split()
        if not fields:
            continue
        if len(fields) > 1 and _is_tag(fields):
            fields.pop()
        has_frequency = len(fields) > 1 and fields[-1].isdecimal() and len(fields[-1]) <= _MAX_DIGITS
        frequency = int(fields.pop()) if has_frequency else None
        word = " ".join(fields)
        if frequency is None and not word.isalnum() and _CSV_ROW.search(word):
            skipped[number] = line
        else:
            entries.append(_entry(word, frequency, number))
    if skipped:
        logger.warning(
            "%s, %s: skipped %s, such as %s. A line must be `word [frequency] [tag]`: a whole number and "
            "a short lower-case tag, each after a space or tab.",
            name,
            list_lines(list(skipped)),
            "1 entry" if len(skipped) == 1 else f"{len(skipped):,} entries",
            excerpt(next(iter(skipped.values())).strip()),
        )
    return entries


def parse_entry(word: str, frequency: float | None) -> Entry:
    """One entry, given in a program. A frequency is rounded up, so that only 0 means "not a word"."""
    if not isinstance(word, str):
        raise TypeError(f"A word must be a str, not {type(word).__name__}.")
    if len(word.strip().splitlines()) != 1:
        raise NncorrError(f"{excerpt(word)} can't be a word: it is blank or has a line break in it.")
    if frequency is not None and not frequency >= 0:
        raise NncorrError(f"A frequency must be 0 or more, not {frequency}.")
    return _entry(word, None if frequency is None else math.ceil(min(frequency, _MAX_FREQUENCY)), 1)


def read_word_list(path: str | os.PathLike, encoding: str = "utf-8") -> list[str]:
    """The words of a dictionary file in order, each once. Entries with frequency 0 aren't words."""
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
        return name, content.removesuffix("\n").split("\n")
    return name, chain.from_iterable(stream_batches(io.BytesIO(content), name, encoding))


def _is_tag(fields: list[str]) -> bool:
    # After a Latin word, it is more likely the rest of a phrase: `big data`, `iphone 15 pro`.
    if fields[-2].isdecimal():
        return fields[-1] in _JIEBA_TAGS or (
            not fields[0].isascii() and bool(_OWN_TAG_AFTER_FREQUENCY.fullmatch(fields[-1]))
        )
    return fields[-1] in _JIEBA_TAGS or (not fields[0].isascii() and bool(_OWN_TAG.fullmatch(fields[-1])))


def _entry(word: str, frequency: int | None, line: int) -> Entry:
    """Bars inside split the word, and bars around it force it. Any other bars are part of the word."""
    word = " ".join(word.split())
    if "|" not in word:
        return Entry((word,), frequency, line)
    parts = [part.strip() for part in _BAR.split(word)]
    forced = len(parts) > 2 and not parts[0] and not parts[-1] and all(parts[1:-1])
    parts = parts[1:-1] if forced else parts if all(parts) else [word]
    return Entry(tuple(part.replace(r"\|", "|") for part in parts), frequency, line, forced)
