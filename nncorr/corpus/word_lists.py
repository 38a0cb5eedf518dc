"""Dictionaries and word lists, in jieba's format."""

import io
import logging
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


class Entry(NamedTuple):
    """A word, or a string to split into `parts`. A frequency of 0 means "not this word", as in jieba."""

    parts: tuple[str, ...]
    frequency: int | None
    line: int
    forced: bool = False
    """Whether it was written `|word|`. An entry of several parts is always forced."""


def read_dictionary(source: str | os.PathLike | IO, encoding: str = "utf-8") -> list[Entry]:
    r"""Read lines of `word [frequency] [tag]`. `a|b` has two parts, and `\|` is a bar.

    Other lines, such as a word with a space in it, are skipped with one warning.
    """
    name, lines = _open(source, encoding)
    entries = []
    skipped = {}
    for number, line in enumerate(all_lines(lines, name), 1):
        rest = line.split()
        if not rest:
            continue
        word = rest.pop(0)
        frequency = None
        if rest and rest[0].isdecimal() and len(rest[0]) <= _MAX_DIGITS:
            frequency = int(rest.pop(0))
        if rest:
            fits = len(rest) == 1 and (rest[0] in _JIEBA_TAGS or _is_own_tag(rest[0], word, frequency))
        else:
            fits = frequency is not None or word.isalnum() or not _CSV_ROW.search(word)
        if fits:
            entries.append(Entry(_parts(word) if "|" in word else (word,), frequency, number))
        else:
            skipped[number] = line
    if skipped:
        logger.warning(
            "%s, %s: skipped %s, such as %s. A line must be `word [frequency] [tag]`: a whole number and "
            "a short lower-case tag, each after a space or tab. A word can't have a space in it, because "
            "whitespace is always a boundary.",
            name,
            list_lines(list(skipped)),
            "1 entry" if len(skipped) == 1 else f"{len(skipped):,} entries",
            excerpt(next(iter(skipped.values())).strip()),
        )
    return entries


def parse_entry(word: str, frequency: int | None) -> Entry:
    """One entry, given in a program."""
    if not isinstance(word, str):
        raise TypeError(f"A word must be a str, not {type(word).__name__}.")
    if len(word.split()) != 1:
        raise NncorrError(
            f"{excerpt(word)} can't be a word: it is empty or has a space in it, and whitespace is always a "
            "boundary. Add each part as a word."
        )
    if frequency is not None and (frequency := int(frequency)) < 0:
        raise NncorrError(f"A frequency must be 0 or more, not {frequency}.")
    return Entry(_parts(word.strip()), frequency, 1)


def read_word_list(path: str | os.PathLike, encoding: str = "utf-8") -> list[str]:
    """The words of a dictionary file in order, each once. Entries with frequency 0 aren't words."""
    entries = read_dictionary(path, encoding)
    return list(dict.fromkeys(part for entry in entries if entry.frequency != 0 for part in entry.parts))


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


def _is_own_tag(field: str, word: str, frequency: int | None) -> bool:
    # After a Latin word, it is more likely the rest of a phrase: `big data`, `iphone 15 pro`.
    pattern = _OWN_TAG if frequency is None else _OWN_TAG_AFTER_FREQUENCY
    return not word.isascii() and bool(pattern.fullmatch(field))


def _parts(word: str) -> tuple[str, ...]:
    """Split at bars. One with nothing on a side splits nothing, so then the bars are part of the word."""
    parts = _BAR.split(word)
    return tuple(part.replace(r"\|", "|") for part in (parts if all(parts) else [word]))
