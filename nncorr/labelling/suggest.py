"""`nncorr.suggest`: the sentences of a raw text that are most worth labelling."""

import logging
import os
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from nncorr.bases.base import as_words
from nncorr.bases.built_in import BUILT_IN
from nncorr.errors import NncorrError
from nncorr.evaluation.gold import Sources, read_gold
from nncorr.files.lines import name_of, read_lines
from nncorr.labelling.page import earlier_pages, labelling_page
from nncorr.labelling.pool import candidates
from nncorr.labelling.ranking import ranked
from nncorr.progress import progress
from nncorr.runtime.batches import map_chunks
from nncorr.runtime.learnt import learnt_by
from nncorr.runtime.model import Floats
from nncorr.runtime.open_base import base_segmentations
from nncorr.runtime.segmenter import Segmenter, load
from nncorr.text.segmentation import Segmentation

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False, repr=False)
class Suggestions:
    """Sentences as the model segments them, best first, with its probability of a boundary at each gap."""

    sentences: list[Segmentation]
    probabilities: list[Floats]

    def html(self, replaces: str | os.PathLike[str] | None = None) -> str:
        """The labelling page: one self-contained file. It takes over the work on the page it `replaces`."""
        return labelling_page(self.sentences, self.probabilities, earlier_pages(replaces) if replaces else [])

    def __str__(self) -> str:
        return "\n".join(" ".join(sentence.words()) for sentence in self.sentences)

    __repr__ = __str__


def suggest(
    raw: str | os.PathLike[str] | Iterable[str],
    n: int = 500,
    model: Segmenter | str | os.PathLike[str] | None = None,
    *,
    labelled: Sources | None = None,
    clauses: bool = True,
    encoding: str = "utf-8",
    corpus_format: str | None = None,
) -> Suggestions:
    """Choose up to `n` clauses, or whole sentences, from a file or from strings. See docs/labelling.md.

    None is in `labelled`, or is one that the model, by default the general one, was fitted on.
    """
    if n < 1:
        raise NncorrError(f"The number of sentences must be 1 or more, not {n}.")
    segmenter = model if isinstance(model, Segmenter) else load(model)
    done = [] if labelled is None else read_gold(labelled, "labelled", corpus_format, encoding).sentences
    if isinstance(raw, str | os.PathLike):
        name, lines = name_of(raw), read_lines(raw, encoding)
    else:
        name, lines = "raw", iter(as_words(raw, "raw"))
    with progress(lines, "Reading", unit=" lines", unit_scale=True) as bar:
        texts = candidates(bar, clauses, learnt_by(segmenter.model))
    chunks = map_chunks(lambda chunk: segmenter.probabilities(texts[chunk]), texts)
    sentences = [sentence for chunk in chunks for sentence, _, _ in chunk]
    probabilities = [row for chunk in chunks for _, row, _ in chunk]
    vocabulary = set(segmenter.model.vocabulary.split())
    # A fitted model knows the user's standard, so jieba can tell it nothing.
    jieba = base_segmentations(BUILT_IN["jieba"](), texts) if segmenter.model.notes.get("general") else None
    order = ranked(sentences, probabilities, vocabulary, [s.text for s in done], jieba) if texts else ()
    chosen = list(islice(order, min(n, len(texts))))
    if not chosen:
        raise NncorrError(f"{name} has nothing to label: it is blank, or labelled already. Give other text.")
    if len(chosen) < n:
        logger.warning(
            "%s gave only %s of the %s asked for, without repeats and labelled text.",
            *(name, f"{len(chosen):,}", f"{n:,}"),
        )
    return Suggestions([sentences[index] for index in chosen], [probabilities[index] for index in chosen])
