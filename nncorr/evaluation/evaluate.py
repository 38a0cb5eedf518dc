"""`nncorr.evaluate`: a model, two models, or a file of predictions, against gold."""

import copy
import logging
import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from nncorr.bases.presegmented import Presegmented
from nncorr.corpus.reading import Corpus, Source, as_corpus
from nncorr.corpus.word_lists import read_word_list
from nncorr.errors import NncorrError
from nncorr.evaluation.gold import read_gold
from nncorr.evaluation.matching import match_by_text
from nncorr.evaluation.result import Evaluation, compare_segmentations
from nncorr.evaluation.scores import check_labelled
from nncorr.files.lines import list_lines, name_of
from nncorr.runtime.learnt import learnt_by
from nncorr.runtime.open_base import NoBase, base_segmentations
from nncorr.runtime.segmenter import Segmenter, load
from nncorr.text.segmentation import Segmentation

logger = logging.getLogger(__name__)

File = str | os.PathLike[str]
ModelChoice = Segmenter | File | None

GENERAL = "general"
"""Names the shipped model, unless there is such a file."""


def evaluate(
    gold: Source,
    model: ModelChoice | Sequence[ModelChoice] = None,
    *,
    pred: Source | None = None,
    presegmented: Source | None = None,
    dictionaries: File | Sequence[File] = (),
    vocab: File | Collection[str] | None = None,
    encoding: str = "utf-8",
    corpus_format: str | None = None,
) -> Evaluation:
    """Score a model beside its base, or else the predictions `pred`. With neither, the general model.

    With `model=[old, new]`, the old model takes the base's place. With one model and `dictionaries`, the
    model without them does. A word is out of vocabulary if it isn't in `vocab`, which by default is the
    words the model was fitted on.
    """
    choices: list[ModelChoice] = []
    if model is not None:
        choices += [model] if isinstance(model, str | os.PathLike | Segmenter) else model
    files = [dictionaries] if isinstance(dictionaries, str | os.PathLike) else list(dictionaries)
    if pred is not None and (choices or presegmented is not None or files):
        raise NncorrError(
            "--pred scores a file, so it can't go with --model, --presegmented or --dict. Give only one."
        )
    if len(choices) > 2:
        raise NncorrError(f"{len(choices)} models were given. Give one, or two to compare: -m OLD -m NEW.")
    corpus = read_gold(gold, "gold", corpus_format, encoding)
    vocabulary = set(read_word_list(vocab, encoding)) if isinstance(vocab, str | os.PathLike) else vocab
    if pred is not None:
        return _score_file(corpus, as_corpus(pred, "pred", None, encoding, gold=False), vocabulary)

    check_labelled(corpus)
    tool = None
    if presegmented is not None:
        tool = Presegmented(as_corpus(presegmented, "presegmented", None, encoding, gold=False))
        tool.check(corpus)
    roles = ["old", "new"] if len(choices) == 2 else ["model"]
    models = [_open(choice, role) for choice, role in zip(choices or [None], roles, strict=True)]
    return _score_models(corpus, models, tool, files, vocabulary, encoding)


def _open(choice: ModelChoice, role: str) -> tuple[str, Segmenter]:
    """A model with its name."""
    if isinstance(choice, Segmenter):
        return role, choice
    if choice is None or (choice == GENERAL and not Path(GENERAL).is_file()):
        return GENERAL, load()
    return os.fspath(choice), load(choice)


def _score_file(gold: Corpus, predicted: Corpus, vocabulary: Collection[str] | None) -> Evaluation:
    indices, answers, only_predicted = match_by_text(gold, predicted.without(gold.left_out))
    matched = set(indices)
    if missing := [line for index, line in enumerate(gold.lines) if index not in matched]:
        logger.warning("%s, %s: not in %s, so not scored.", gold.name, list_lines(missing), predicted.name)
    return replace(
        compare_segmentations([gold.sentences[index] for index in indices], answers, None, vocabulary),
        sources={"gold": gold.name, "pred": predicted.name},
        lines=[gold.lines[index] for index in indices],
        unmatched=(len(missing), only_predicted),
    )


def _score_models(
    gold: Corpus,
    models: list[tuple[str, Segmenter]],
    tool: Presegmented | None,
    dictionaries: list[File],
    vocabulary: Collection[str] | None,
    encoding: str,
) -> Evaluation:
    texts = [sentence.text for sentence in gold.sentences]
    name, segmenter = models[-1]
    # A tool's words are only the baseline for a model that reads the text alone.
    bases = base_segmentations(tool or segmenter.base, texts)

    def answers(segmenter: Segmenter, files: Sequence[File] = ()) -> list[Segmentation]:
        if files:
            segmenter = copy.copy(segmenter)
        for file in files:
            segmenter.load_userdict(file, encoding)
        return segmenter.segmentations(texts, bases if tool and segmenter.model.base != NoBase.name else None)

    sources = {"gold": gold.name, "model": name}
    before: list[Segmentation] | None
    if len(models) == 2:
        sources["old"], old = models[0]
        before, names = answers(old, dictionaries), (sources["old"], name)
    elif dictionaries:
        before, names = answers(segmenter), ("without dict", "with dict")
    else:
        base_name = (tool or segmenter.base).name
        before, names = bases, ("base" if base_name == "model" else base_name, "model")
    if dictionaries:
        sources["dictionaries"] = ", ".join(map(name_of, dictionaries))
    if vocabulary is None:
        vocabulary = set(segmenter.model.vocabulary.split()) or None
    result = compare_segmentations(
        gold.sentences, answers(segmenter, dictionaries), before, vocabulary, names[0]
    )
    learnt = {name: count for name, one in models if (count := learnt_by(one.model).count(texts))}
    for name, count in learnt.items():
        logger.warning(
            "%s: %d of its %d sentences are also in train, which flatters the score%s.",
            *(gold.name, count, len(texts), f" of {name}" if len(models) == 2 else ""),
        )
    return replace(result, model_name=names[1], sources=sources, lines=gold.lines, also_in_train=learnt)
