"""Dictionaries and word lists, in jieba's format."""

import io
import logging
import os
import re
from collections.abc import Iterable
from itertools import chain
from typing import IO, NamedTuple

from nncorr.corpus.formats import excerpt
from nncorr.corpus.lines import BOM, list_lines, name_of, read_lines, stream_batches
from nncorr.errors import NncorrError

logger = logging.getLogger(__name__)

_JIEBA_TAG = re.compile(
    "[a-z]|[abdmnqrtvz]g|a[dn]|df|mq|n[rstwxz]|nrt|nrfg|r[rz]|u[djlvz]|v[dinq]|xc|eng|PER|LOC|ORG|TIME"
)
_OWN_TAG = re.compile("[a-z]{1,4}")
_OWN_TAG_AFTER_FREQUENCY = re.compile("[a-z_]+|[A-Z_]+")
_BAR = re.compile(r"(?<!\\)\|")
_MAX_DIGITS = 18


class Entry(NamedTuple):
    """A word, or a string to split into `parts`. A frequency of 0 means "not this word", as in jieba."""

    parts: tuple[str, ...]
    frequency: int | None
    line: int


def read_dictionary(source: str | os.PathLike | IO, encoding: str = "utf-8") -> list[Entry]:
    r"""Read lines of `word [frequency] [tag]`. `a|b` has two parts, and `\|` is a bar.

    Other lines, such as a word with a space in it, are skipped with one warning.
    """
    name, lines = _open(source, encoding)
    entries = []
    skipped = {}
    for number, line in enumerate(lines, 1):
        fields = line.removeprefix(BOM).split()
        if not fields:
            continue
        word = fields[0]
        counted = len(fields) > 1 and fields[1].isdecimal() and len(fields[1]) <= _MAX_DIGITS
        extra = len(fields) - 1 - counted
        if extra and (extra > 1 or not _is_tag(fields[-1], word, counted)):
            skipped[number] = line
        else:
            parts = _parts(word) if "|" in word else (word,)
            entries.append(Entry(parts, int(fields[1]) if counted else None, number))
    if skipped:
        logger.warning(
            "%s, %s: skipped %s, such as %s. A line must be `word [frequency] [tag]`, with a whole number "
            "and a short lower-case tag. A word can't have a space in it, as whitespace is always a boundary.",
            name,
            list_lines(list(skipped)),
            "1 entry" if len(skipped) == 1 else f"{len(skipped):,} entries",
            excerpt(next(iter(skipped.values())).strip()),
        )
    return entries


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
        return name, content.split("\n")
    return name, chain.from_iterable(stream_batches(io.BytesIO(content), name, encoding))


def _is_tag(field: str, word: str, counted: bool) -> bool:
    if _JIEBA_TAG.fullmatch(field):
        return True
    # After a Latin word, anything else is more likely the rest of a phrase: `big data`, `iphone 15 pro`.
    return not word.isascii() and bool((_OWN_TAG_AFTER_FREQUENCY if counted else _OWN_TAG).fullmatch(field))


def _parts(word: str) -> tuple[str, ...]:
    """Split at bars. One with nothing on a side splits nothing, so then the bars are part of the word."""
    parts = _BAR.split(word)
    return tuple(part.replace(r"\|", "|") for part in (parts if all(parts) else [word]))
