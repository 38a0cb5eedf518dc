"""Segmented sentences, from a file or from memory."""

import logging
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import compress

import numpy as np

from nncorr.corpus.formats import FORMATS, Row, all_lines, excerpt
from nncorr.corpus.formats.columns import read_columns
from nncorr.corpus.formats.conllu import read_conllu
from nncorr.corpus.formats.ids import without_ids
from nncorr.corpus.formats.jsonl import read_jsonl
from nncorr.corpus.formats.lists import read_lists
from nncorr.corpus.formats.markup import unwrap_xml
from nncorr.corpus.formats.partial import read_partial
from nncorr.corpus.formats.recognition import recognise, recognise_structured
from nncorr.corpus.formats.separated import read_separated, read_words
from nncorr.corpus.formats.sheet import unwrap_sheet
from nncorr.corpus.formats.tagged import read_tagged
from nncorr.corpus.misreading import find_misreading, misread_error
from nncorr.corpus.unsegmented import check_segmented, find_unsegmented
from nncorr.errors import NncorrError
from nncorr.files.lines import list_lines, name_of, read_lines
from nncorr.text.characters import code_points, is_space
from nncorr.text.segmentation import UNKNOWN, Segmentation

logger = logging.getLogger(__name__)

_READERS: dict[str, Callable[[Sequence[str], str], Iterator[Row]]] = {
    "words": read_words,
    "slashes": partial(read_separated, marks="/"),
    "bars": partial(read_separated, marks="|｜"),
    "word/pos": partial(read_tagged, separator="/"),
    "word_pos": partial(read_tagged, separator="_"),
    "word(pos)": partial(read_tagged, separator="("),
    "lists": read_lists,
    "columns": read_columns,
    "conllu": read_conllu,
    "jsonl": read_jsonl,
    "partial": read_partial,
}
_WRAPPERS = {"xml": unwrap_xml, "sheet": unwrap_sheet}
"""Formats that hold lines of another format."""
_MAY_HAVE_IDS = ("words", "slashes", "bars", "word/pos", "word_pos", "word(pos)")
EXACT_FORMATS = ("jsonl", "partial")
"""These can't be misread, and people write them on purpose, so their lines are taken as they are."""


@dataclass(frozen=True)
class Corpus:
    """Sentences, none of them blank. `sentences[i]` starts at the line or item `lines[i]` of `files[i]`."""

    name: str
    format: str
    sentences: list[Segmentation]
    lines: list[int]
    files: list[str] = field(default_factory=list)
    left_out: frozenset[str] = frozenset()
    """The texts, without whitespace, of the unsegmented lines."""

    def __post_init__(self) -> None:
        if not self.files:
            object.__setattr__(self, "files", [self.name] * len(self.sentences))

    def place(self, index: int) -> str:
        """Where a sentence is, for a message."""
        return f"{self.files[index]}, line {self.lines[index]}"

    def without(self, texts: Collection[str]) -> "Corpus":
        """The sentences that have none of these texts, such as a tool's output less gold's `left_out`."""
        return self.where([_bare(sentence) not in texts for sentence in self.sentences])

    def where(self, kept: Sequence[bool]) -> "Corpus":
        """The sentences whose flag is set."""
        sentences, lines = list(compress(self.sentences, kept)), list(compress(self.lines, kept))
        return replace(self, sentences=sentences, lines=lines, files=list(compress(self.files, kept)))


Source = str | os.PathLike | Corpus | Iterable[str | Sequence[str] | Segmentation]


def read_corpus(
    path: str | os.PathLike, format: str | None = None, encoding: str = "utf-8", gold: bool = True
) -> Corpus:
    """Read a file in one of `FORMATS`, which is recognised unless given.

    Gold is refused if it is empty, unsegmented or seems misread, and loses any unsegmented lines. A tool's
    output (`gold=False`) is taken as it is.
    """
    corpus, notes = _from_lines(read_lines(path, encoding), name_of(path), format, gold)
    count, how = len(corpus.sentences), corpus.format + f" ({'; '.join(notes)})" * bool(notes)
    logger.info("Read %s as %s: %s sentence%s", corpus.name, how, f"{count:,}", "s" * (count != 1))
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
        return _from_lines(lines, name, format, gold)[0]
    sentences = [(number, _from_item(item, name, number, gold)) for number, item in enumerate(items, 1)]
    corpus = _collect(sentences, name, "words", gold)
    if gold:
        check_segmented(corpus.sentences, corpus.lines, name)
    return _without_unsegmented(corpus) if gold else corpus


def join_corpora(corpora: Sequence[Corpus]) -> Corpus:
    """All their sentences in order, each with its own file and line."""
    return Corpus(
        ", ".join(corpus.name for corpus in corpora),
        ", ".join(dict.fromkeys(corpus.format for corpus in corpora)),
        [sentence for corpus in corpora for sentence in corpus.sentences],
        [line for corpus in corpora for line in corpus.lines],
        [file for corpus in corpora for file in corpus.files],
        frozenset(text for corpus in corpora for text in corpus.left_out),
    )


def _from_lines(source: Iterable[str], name: str, given: str | None, gold: bool) -> tuple[Corpus, list[str]]:
    """The corpus, and notes on what was taken off its lines."""
    if given is not None and given not in FORMATS:
        raise NncorrError(f"{given!r} isn't a corpus format. Choose from: {', '.join(FORMATS)}.")
    lines, notes = all_lines(source), []
    format = given or recognise_structured(lines)
    for wrapper, unwrap in _WRAPPERS.items():
        if format in (None, wrapper) and (unwrapped := unwrap(lines, name, format == wrapper)):
            format, lines, notes = wrapper, unwrapped.lines, [unwrapped.note]
    inner = format if format in _READERS else recognise(lines, name)
    notes += [f"as {inner}"] * (format in _WRAPPERS)

    rows = list(_READERS[inner](lines, name))
    if inner in _MAY_HAVE_IDS and given != "words" and (bare := without_ids(rows)):
        rows = bare
        notes.append("without the id on each line")
    corpus = _collect([(row.line, _from_row(row, gold)) for row in rows], name, format or inner, gold)
    if not gold:
        return corpus, notes
    if not given and inner not in EXACT_FORMATS and (cause := find_misreading(corpus.sentences)):
        raise misread_error(name, corpus.format, corpus.lines[0], corpus.sentences[0], cause)
    if inner != "jsonl":
        check_segmented(corpus.sentences, corpus.lines, name)
        corpus = _without_unsegmented(corpus)
    return corpus, notes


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


def _collect(sentences: Sequence[tuple[int, Segmentation]], name: str, format: str, gold: bool) -> Corpus:
    filled = [(line, sentence) for line, sentence in sentences if sentence.text.strip()]
    if gold and not filled:
        raise NncorrError(f"{name} is empty. It needs segmented sentences, such as: 今天 天气 很 好")
    return Corpus(name, format, [sentence for _, sentence in filled], [line for line, _ in filled])


def _without_unsegmented(corpus: Corpus) -> Corpus:
    raw = find_unsegmented(corpus.sentences)
    if not raw or len(raw) == len(corpus.sentences):
        return corpus
    logger.warning(
        "%s, %s: left out, because the text looks unsegmented, as in %s. Put spaces between the words. "
        "If they are right as they are, give them in the jsonl format.",
        corpus.name,
        list_lines([corpus.lines[index] for index in raw]),
        excerpt(corpus.sentences[raw[0]].text),
    )
    texts = frozenset(_bare(corpus.sentences[index]) for index in raw)
    kept = np.isin(np.arange(len(corpus.sentences)), raw, invert=True)
    return replace(corpus.where(kept.tolist()), left_out=texts)


def _bare(sentence: Segmentation) -> str:
    return "".join(sentence.text.split())
