"""Reading gold for a command: one file or several, each checked against the general model."""

import os
from collections.abc import Iterable, Sequence

import numpy as np

from nncorr.corpus.misreading import misread_error
from nncorr.corpus.reading import EXACT_FORMATS, Corpus, Source, as_corpus, join_corpora, read_corpus
from nncorr.corpus.sheets import sample_of
from nncorr.runtime.segmenter import load
from nncorr.text.characters import HAN, code_points, symbol_table
from nncorr.text.segmentation import SPLIT, UNKNOWN, Segmentation, join_lines

Sources = Source | Iterable[str | os.PathLike]

_LOWEST_AGREEMENT = 0.1
_FEWEST_GAPS = 20
"""Of boundaries, and of gaps without one."""
_LONGEST_SAMPLE = 200


def read_gold(
    sources: Sources, name: str = "train", format: str | None = None, encoding: str = "utf-8"
) -> Corpus:
    """Read a path or several, each in its own format, or take sentences as `as_corpus` does.

    Unless `format` is given, a file is refused if its words have next to nothing to do with the general
    model's. Messages call sentences in memory `name`.
    """
    if isinstance(sources, Corpus) or not isinstance(sources, Iterable | os.PathLike):
        return as_corpus(sources, name, format, encoding)
    items = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    paths = [item for item in items if isinstance(item, str | os.PathLike)]
    if len(paths) < len(items) or not (isinstance(sources, str) or _are_paths(paths)):
        return as_corpus(items, name, format, encoding)  # type: ignore[arg-type]
    return join_corpora([_read_file(path, format, encoding) for path in paths])


def agreement(sentences: Sequence[Segmentation]) -> float | None:
    """Cohen's kappa with the general model, on the gaps between Han characters; None if there are too few.

    It is 1 for the same words, and 0 for boundaries that are random or everywhere.
    """
    sample = [s.slice(0, min(len(s.text), _LONGEST_SAMPLE)) for s in sample_of(sentences)]
    gold = join_lines(sample)
    is_han = symbol_table()[code_points(gold.text)] == ord(HAN)
    gaps = 1 + np.flatnonzero(is_han[:-1] & is_han[1:] & (gold.gaps[1:-1] != UNKNOWN))
    if len(gaps) < 2 * _FEWEST_GAPS:
        return None
    labels = gold.gaps[gaps] == SPLIT
    answers = join_lines(load().segmentations([sentence.text for sentence in sample])).gaps[gaps] == SPLIT
    if min(answers.sum(), (~answers).sum()) < _FEWEST_GAPS:
        return None
    by_chance = labels.mean() * answers.mean() + (1 - labels.mean()) * (1 - answers.mean())
    return float(((labels == answers).mean() - by_chance) / (1 - by_chance))


def _are_paths(items: Sequence[str | os.PathLike]) -> bool:
    """One sure path is enough, so that a mistyped one beside it is reported as missing."""
    # Unlike Path.is_file, this doesn't raise for a sentence that is too long to be a name.
    return any(isinstance(item, os.PathLike) or os.path.isfile(item) for item in items[:100])  # noqa: PTH113


def _read_file(path: str | os.PathLike, format: str | None, encoding: str) -> Corpus:
    corpus = read_corpus(path, format, encoding)
    if format is None and corpus.format not in EXACT_FORMATS:
        kappa = agreement(corpus.sentences)
        if kappa is not None and kappa < _LOWEST_AGREEMENT:
            cause = "its boundaries agree with the general model's no better than chance"
            if all(len(word) == 1 for word in corpus.sentences[0].words() if not word.isascii()):
                cause = "it is cut into single characters, so " + cause
            raise misread_error(corpus.name, corpus.format, corpus.lines[0], corpus.sentences[0], cause)
    return corpus
