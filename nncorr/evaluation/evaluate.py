"""`nncorr.evaluate`: a model, or a file of predictions, against gold."""

import logging
import os
from collections.abc import Collection

from nncorr.bases.presegmented import Presegmented
from nncorr.corpus.reading import Source, as_corpus
from nncorr.corpus.word_lists import read_word_list
from nncorr.errors import NncorrError
from nncorr.evaluation.result import Evaluation, compare_segmentations
from nncorr.evaluation.scores import check_labelled, check_same_text
from nncorr.runtime.learnt import learnt_by
from nncorr.runtime.open_base import base_segmentations
from nncorr.runtime.segmenter import Segmenter, load

logger = logging.getLogger(__name__)


def evaluate(
    gold: Source,
    model: Segmenter | str | os.PathLike[str] | None = None,
    *,
    pred: Source | None = None,
    presegmented: Source | None = None,
    vocab: str | os.PathLike[str] | Collection[str] | None = None,
    encoding: str = "utf-8",
    corpus_format: str | None = None,
) -> Evaluation:
    """Score a model beside its base, or else the predictions `pred`. With neither, the general model.

    A word is out of vocabulary if it isn't in `vocab`, which by default is the words the model was fitted on.
    """
    if pred is not None and (model is not None or presegmented is not None):
        raise NncorrError(
            "--pred scores a file, so it can't go with --model or --presegmented. Give only one."
        )
    corpus = as_corpus(gold, "gold", corpus_format, encoding)
    vocabulary = set(read_word_list(vocab, encoding)) if isinstance(vocab, str | os.PathLike) else vocab
    if pred is not None:
        predicted = as_corpus(pred, "pred", None, encoding, gold=False)
        check_same_text(corpus, predicted)
        return compare_segmentations(corpus.sentences, predicted.sentences, None, vocabulary)

    check_labelled(corpus)
    segmenter = model if isinstance(model, Segmenter) else load(model)
    if presegmented is None:
        base = segmenter.base
    else:
        base = Presegmented(as_corpus(presegmented, "presegmented", None, encoding, gold=False))
        base.check(corpus)
    texts = [sentence.text for sentence in corpus.sentences]
    if shared := learnt_by(segmenter.model).count(texts):
        logger.warning(
            "%s: %d of its %d sentences are also in train, which flatters the score.",
            corpus.name,
            shared,
            len(texts),
        )
    answers = base_segmentations(base, texts)
    if vocabulary is None:
        vocabulary = set(segmenter.model.vocabulary.split())
    name = "base" if base.name == "model" else base.name
    return compare_segmentations(
        corpus.sentences, segmenter.segmentations(texts, answers), answers, vocabulary, name
    )
