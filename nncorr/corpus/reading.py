"""Segmented sentences, from a file or from memory."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from nncorr.corpus.formats import FORMATS, Row, all_lines, excerpt
from nncorr.corpus.formats.columns import read_columns
from nncorr.corpus.formats.conllu import read_conllu
from nncorr.corpus.formats.jsonl import read_jsonl
from nncorr.corpus.formats.partial import read_partial
from nncorr.corpus.formats.recognition import recognise
from nncorr.corpus.formats.separated import read_slashes, read_words
from nncorr.corpus.formats.tagged import read_tagged
from nncorr.errors import NncorrError
from nncorr.files.lines import list_lines, name_of, read_lines
from nncorr.text.characters import HAN, code_points, is_space, symbol_table
from nncorr.text.segmentation import JOIN, SPLIT, UNKNOWN, Segmentation

logger = logging.getLogger(__name__)

_READERS: dict[str, Callable[[Sequence[str], str], Iterator[Row]]] = {
    "words": read_words,
    "slashes": read_slashes,
    "word/pos": partial(read_tagged, separator="/"),
    "word_pos": partial(read_tagged, separator="_"),
    "columns": read_columns,
    "conllu": read_conllu,
    "jsonl": read_jsonl,
    "partial": read_partial,
}
# A sentence looks unsegmented if its words average more Han characters, or non-ASCII ones, than these
# limits, or are longer than usual and run across a comma or full stop.
_USUAL_WORD = 3
_HAN_PER_WORD = 7
_WIDE_PER_WORD = 25
_CLAUSE_END = re.compile(r"\w[，。；！？]")


@dataclass(frozen=True)
class Corpus:
    """Sentences, none of them blank. `lines[i]` is the line or item, from 1, where `sentences[i]` starts."""

    name: str
    format: str
    sentences: list[Segmentation]
    lines: list[int]


Source = str | os.PathLike | Corpus | Iterable[str | Sequence[str] | Segmentation]


def read_corpus(
    path: str | os.PathLike, format: str | None = None, encoding: str = "utf-8", gold: bool = True
) -> Corpus:
    """Read a file in one of `FORMATS`, which is recognised unless given.

    Gold is refused if it is empty or unsegmented. A tool's output (`gold=False`) is taken as it is.
    """
    corpus = _from_lines(read_lines(path, encoding), name_of(path), format, gold)
    count = len(corpus.sentences)
    logger.info("Read %s as %s: %s sentence%s", corpus.name, corpus.format, f"{count:,}", "s" * (count != 1))
    return corpus


def as_corpus(
    source: Source, name: str, format: str | None = None, encoding: str = "utf-8", gold: bool = True
) -> Corpus:
    """Read a path, or take sentences: lists of words, strings with spaces, or segmentations.

    If all are strings, they are read like the lines of a file. Messages call the sentences `name`.
    """
    if isinstance(source, Corpus):
        return source
    if isinstance(source, str | os.PathLike):
        return read_corpus(source, format, encoding, gold)
    if not isinstance(source, Iterable):
        raise TypeError(f"{name} must be a path or a list of sentences, not {type(source).__name__}.")
    items = list(source)
    lines = [item for item in items if isinstance(item, str)]
    if len(lines) == len(items):
        return _from_lines(lines, name, format, gold)
    sentences = ((number, _from_item(item, name, number, gold)) for number, item in enumerate(items, 1))
    return _collect(sentences, name, "words", gold)


def _from_lines(source: Iterable[str], name: str, format: str | None, gold: bool) -> Corpus:
    if format is not None and format not in FORMATS:
        raise NncorrError(f"{format!r} isn't a corpus format. Choose from: {', '.join(FORMATS)}.")
    lines = all_lines(source)
    format = format or recognise(lines, name)
    rows = _READERS[format](lines, name)
    return _collect(((row.line, _from_row(row, gold)) for row in rows), name, format, gold)


def _from_item(item: object, name: str, number: int, gold: bool) -> Segmentation:
    if isinstance(item, Segmentation):
        return item
    if isinstance(item, Iterable):
        words = item.split() if isinstance(item, str) else list(item)
        if all(isinstance(word, str) for word in words):
            return _from_row(Row(number, words), gold)
    raise TypeError(
        f"{name}, item {number}: a sentence must be a list of strings, or one string with spaces between "
        f"its words, not {item!r:.60}."
    )


def _from_row(row: Row, gold: bool) -> Segmentation:
    sentence = Segmentation.from_gold(row.words) if gold else Segmentation.from_words(row.words)
    if row.unknown:
        characters = np.flatnonzero(~is_space(code_points(sentence.text)))
        sentence.gaps[characters[list(row.unknown)]] = UNKNOWN
    return sentence


def _collect(sentences: Iterable[tuple[int, Segmentation]], name: str, format: str, gold: bool) -> Corpus:
    filled = {line: sentence for line, sentence in sentences if sentence.text.strip()}
    corpus = Corpus(name, format, list(filled.values()), list(filled))
    if gold:
        _check_gold(corpus)
    return corpus


def _check_gold(corpus: Corpus) -> None:
    name, sentences = corpus.name, corpus.sentences
    if not sentences:
        raise NncorrError(f"{name} is empty. It needs segmented sentences, such as: 今天 天气 很 好")
    raw = {line: s for line, s in zip(corpus.lines, sentences, strict=True) if _looks_raw(s)}
    if not any(map(_has_labels, sentences)):
        reason = f"no line has a boundary between two words (line {corpus.lines[0]} is "
        reason += f"{excerpt(sentences[0].text)})"
    elif 2 * sum(len(s.text) for s in raw.values()) > sum(len(s.text) for s in sentences):
        line = min(raw)
        reason = (
            f"most of its text is in runs too long to be words (line {line} is {excerpt(raw[line].text)})"
        )
    else:
        # Some standards make one word of a long name, so length alone isn't worth a warning.
        if missed := [line for line, s in raw.items() if _holds_a_clause(s)]:
            logger.warning(
                "%s, %s: the text looks unsegmented, but counts as gold.", name, list_lines(missed)
            )
        return
    raise NncorrError(
        f"{name} looks unsegmented: {reason}. Gold needs a sentence on each line, with spaces between the "
        "words. `nncorr suggest` picks sentences from raw text and segments them for you to correct."
    )


def _has_labels(sentence: Segmentation) -> bool:
    inner = sentence.gaps[1:-1]
    return SPLIT in inner or (UNKNOWN in inner and JOIN in inner)


def _holds_a_clause(sentence: Segmentation) -> bool:
    return any(sentence.gaps[found.end() - 1] == JOIN for found in _CLAUSE_END.finditer(sentence.text))


def _looks_raw(sentence: Segmentation) -> bool:
    words = np.count_nonzero(sentence.gaps) - 1
    if len(sentence.text) <= _USUAL_WORD * words:
        return False
    if _holds_a_clause(sentence):
        return True
    codes = code_points(sentence.text)
    han = np.count_nonzero(symbol_table()[codes] == ord(HAN))
    return bool(han > _HAN_PER_WORD * words or np.count_nonzero(codes > 0x7F) > _WIDE_PER_WORD * words)
