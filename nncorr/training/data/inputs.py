"""From what a user passes to `fit`, to examples with the base's answers, and text kept apart from dev."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from nncorr.bases.base import Base, CallableBase, Tokenizer, as_words
from nncorr.bases.built_in import BUILT_IN
from nncorr.bases.presegmented import Presegmented
from nncorr.corpus.overlap import Overlap
from nncorr.corpus.reading import Corpus
from nncorr.corpus.splits import sentence_spans
from nncorr.errors import NncorrError
from nncorr.files.lines import read_lines
from nncorr.runtime.model_file import read_model
from nncorr.runtime.open_base import OUTSIDE, ModelBase, NoBase, base_segmentations
from nncorr.runtime.segmenter import Segmenter
from nncorr.text.segmentation import UNKNOWN
from nncorr.training.data.examples import Example

logger = logging.getLogger(__name__)

BaseChoice = str | os.PathLike[str] | Segmenter | Tokenizer
Texts = str | os.PathLike[str] | Iterable[str]

MAX_EXTRA = 5_000_000
"""How many characters of raw or silver text are used. Time and memory grow with them."""


def choose_base(base: BaseChoice) -> Base:
    """A base by name, a model file, a Segmenter or a function."""
    if isinstance(base, Segmenter) and base.model.base not in OUTSIDE:
        return ModelBase(base.model)
    if callable(base):
        return CallableBase(base)
    named: dict[str, type[Base]] = {**BUILT_IN, NoBase.name: NoBase}
    if base in named:
        return named[str(base)]()
    if not Path(base).exists():
        raise NncorrError(
            f"There is no base or model file named {str(base)!r}. The bases are: {', '.join(named)}."
        )
    return ModelBase(read_model(base))


def examples_of(corpus: Corpus, base: Base) -> list[Example]:
    """The corpus's sentences with the base's answers. One with no label at all is left out."""
    if isinstance(base, Presegmented):
        base.check(corpus)
    answers = base_segmentations(base, [line.text for line in corpus.sentences])
    return [
        Example(gold.slice(start, end), answers[number].slice(start, end) if answers else None)
        for number, gold in enumerate(corpus.sentences)
        if not (gold.partial and np.all(gold.gaps[1:-1] == UNKNOWN))
        for start, end in sentence_spans(gold)
    ]


def lines_of(source: Texts, encoding: str) -> Iterator[str]:
    """The lines of a file, or the given texts, without the blank ones."""
    lines = read_lines(source, encoding) if isinstance(source, str | os.PathLike) else as_words(source, "raw")
    return filter(str.strip, lines)


def usable(texts: Iterable[str], held: Sequence[Example], kind: str) -> Iterator[tuple[int, str]]:
    """The number and text of each line that overlaps no held sentence, up to MAX_EXTRA characters."""
    overlap = Overlap(example.gold.text for example in held)
    size = dropped = 0
    for number, text in enumerate(texts):
        if size >= MAX_EXTRA:
            logger.warning("Only the first %s characters of the %s text are used.", f"{size:,}", kind)
            break
        if overlap.quoted_in(text):
            dropped += 1
        else:
            size += len(text)
            yield number, text
    if dropped:
        logger.info("Left out %s %s lines that overlap labelled sentences.", f"{dropped:,}", kind)
