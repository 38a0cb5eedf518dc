"""`nncorr.words`: the words of a domain that jieba's dictionary lacks."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from nncorr.errors import NncorrError
from nncorr.files.lines import name_of, read_batches
from nncorr.progress import progress
from nncorr.runtime.segmenter import Segmenter, load
from nncorr.text.pieces import pieces
from nncorr.vocabulary.known import JiebaWords
from nncorr.vocabulary.ranking import ranked
from nncorr.vocabulary.tally import Tally

logger = logging.getLogger(__name__)

_BATCH = 100_000
"""About how many characters are segmented at once."""
_TRADITIONAL = 0.02
"""A text is in traditional script if this share of its tokens are known words in another spelling."""
_JIEBA_TOTAL, _MOST_SCALED = 60_000_000, 200
"""The sum of jieba's frequencies. A short text overstates its rare words, so its scale has a limit."""


@dataclass(frozen=True)
class Word:
    """A word, how often the model found it, the model's mean confidence in it, and a use of it."""

    word: str
    count: int
    confidence: float
    example: str
    frequency: int
    """The count on the scale of jieba's dictionary. jieba would overrule many words with their bare count."""


def words(
    raw: str | os.PathLike[str] | Iterable[str],
    n: int = 500,
    model: Segmenter | str | os.PathLike[str] | None = None,
    *,
    encoding: str = "utf-8",
) -> list[Word]:
    """Up to `n` words that the model finds in a file or in strings, and that jieba lacks, best first.

    The text is read once, as a stream. The model is by default the general one. See docs/words.md.
    """
    if n < 1:
        raise NncorrError(f"The number of words must be 1 or more, not {n}.")
    segmenter = model if isinstance(model, Segmenter) else load(model)
    if isinstance(raw, str | os.PathLike):
        name, lines = name_of(raw), _file_lines(raw, encoding)
    else:
        name, lines = "raw", _string_lines(raw)
    known = JiebaWords()
    tally = Tally(segmenter, known)
    for batch in _batches(lines):
        tally.add(batch)
    if not any(map(str.strip, tally.tokens)):
        raise NncorrError(f"{name} is blank. Give raw text of your domain.")
    _drop_traditional_spellings(tally, known)
    best = [(word, tally.candidates[word]) for word in ranked(tally, known)[:n]]
    if len(best) < n:
        level = logging.INFO if best else logging.WARNING
        logger.log(level, "%s has %s new words that recur. More text gives more.", name, f"{len(best):,}")
    scale = min(max(round(_JIEBA_TOTAL / tally.total), 1), _MOST_SCALED)
    return [
        Word(word, found.count, round(found.confidence / found.count, 3), found.example, found.count * scale)
        for word, found in best
    ]


def _drop_traditional_spellings(tally: Tally, known: JiebaWords) -> None:
    """In traditional text, 我們 is no word of the domain. Elsewhere, jieba needs a stray 什麼."""
    respelt = list(filter(known.has_simplified, tally.candidates))
    if sum(tally.candidates[word].count for word in respelt) > _TRADITIONAL * tally.total:
        for word in respelt:
            del tally.candidates[word]


def _file_lines(path: str | os.PathLike[str], encoding: str) -> Iterator[str]:
    size = Path(path).stat().st_size if path != "-" and Path(path).is_file() else None
    with progress(None, "Finding words", total=size, unit="B", unit_scale=True) as bar:
        for batch in read_batches(path, encoding, bar.update):
            yield from batch


def _string_lines(texts: Iterable[str]) -> Iterator[str]:
    with progress(texts, "Finding words", unit=" texts", unit_scale=True) as bar:
        for text in bar:
            if not isinstance(text, str):
                raise TypeError(f"raw must be a path or strings, but holds a {type(text).__name__}.")
            yield text


def _batches(lines: Iterable[str]) -> Iterator[list[str]]:
    """Short lines together, and a long one in pieces."""
    batch: list[str] = []
    size = 0
    for line in lines:
        for start, end in pieces(line, _BATCH):
            batch.append(line[start:end])
            size += end - start
            if size >= _BATCH:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch
