"""Adapting a model with no labels: it learns from its own answers on raw text, guided by a glossary.

Where the model is sure of a word, the counts carry that to the places where it wasn't.
"""

import logging
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from nncorr.corpus.word_lists import Entry
from nncorr.errors import NncorrError
from nncorr.runtime.entries import NO_ENTRIES, Entries
from nncorr.runtime.model import Model, Network
from nncorr.runtime.open_base import base_segmentations
from nncorr.runtime.segmenter import Segmenter
from nncorr.text.characters import as_read
from nncorr.text.segmentation import SPLIT, Segmentation
from nncorr.text.word_list import listable
from nncorr.training.data.examples import Example
from nncorr.training.job import Job, Outcome
from nncorr.training.lexicon.attributes import GENERAL, LABELLED
from nncorr.training.lexicon.counts import counts_of, labelled_list
from nncorr.training.lexicon.lists import WordLists
from nncorr.training.recipes import CrfRecipe, Recipe

logger = logging.getLogger(__name__)

LEAST_TO_TRAIN = 20_000
"""In characters. Less text says too little about its words to train on."""
EPOCHS, BATCH = 2, 128
COVERED, FEWEST_COVERED = 0.9, 100
"""A glossary with this share of the text's most frequent words is a whole vocabulary, and not only terms."""
LEAST_DOUBT = 0.1
"""A frequent word that such a glossary lacks is cut, if a boundary inside it has this probability."""


def check_unlabelled(raw: object, **given: object) -> None:
    """Refuse what can't be done without labelled sentences."""
    if raw is None:
        raise NncorrError("Give a file of labelled sentences, or --raw FILE to adapt to unlabelled text.")
    for option, value in given.items():
        if value is not None:
            raise NncorrError(
                f"--{option} needs labelled sentences to train on. Give them too, or leave it out. "
                "`nncorr evaluate` scores a model that had none."
            )


def learn_unlabelled(recipe: Recipe | CrfRecipe, job: Job) -> Outcome:
    """A model of the job's raw text and lexicon. Nothing can judge it."""
    if not (isinstance(recipe, Recipe) and recipe.adapts and job.init):
        raise NncorrError(
            "Without labelled sentences, fit needs a trained start: the recipe default or fast, and not "
            "--init none."
        )
    if not job.raw:
        raise NncorrError("The raw text is empty. Give text with a sentence or paragraph on each line.")
    kept: dict[str, Any] = {
        "trust": job.init.trust,
        "temperature": job.init.temperature,
        "corrections": job.init.corrections,
    }
    lists = WordLists(replace(job, raw=[]), job.init)
    model = replace(lists.start, **kept)
    if sum(map(len, job.raw)) >= LEAST_TO_TRAIN:
        counted = replace(lists.learn(_own_answers(model, job)), **kept)
        model = replace(_self_trained(recipe, job, _own_answers(counted, job)), **kept)
    else:
        logger.warning(
            "With under %s characters of raw text, only the lexicon is learnt.", f"{LEAST_TO_TRAIN:,}"
        )
    logger.warning(
        "With no labels, no score can be given. For one, correct 50 sentences that `nncorr suggest` picks, "
        "and give them to `nncorr evaluate`."
    )
    return Outcome(model, [], [])


def _own_answers(model: Model, job: Job) -> list[Example]:
    """The raw text as the model cuts it, with the glossary's words as hints."""
    assert isinstance(model.scorer, Network)
    terms = listable(job.lexicon)
    entries = Entries.of([*(Entry((term,), 1, 0) for term in terms), *model.corrections])
    bases = base_segmentations(job.base, job.raw)
    segmenter = Segmenter(replace(model, corrections=entries, dictionary=NO_ENTRIES))
    if not terms:
        answers = segmenter.segmentations(job.raw, bases)
    else:
        answers = _without_phrases(segmenter, job.raw, bases, terms)
    return [Example(answer, bases[number] if bases else None) for number, answer in enumerate(answers)]


def _without_phrases(
    segmenter: Segmenter, texts: list[str], bases: list[Segmentation] | None, terms: list[str]
) -> list[Segmentation]:
    """The answers. A glossary that is a whole vocabulary also tells what isn't a word: cut those."""
    network = segmenter.model.scorer
    assert isinstance(network, Network)
    glossary = set(as_read("\n".join(terms), network.variants).split())
    common = set(network.lists[GENERAL].words())
    found = segmenter.probabilities(texts, bases)
    counts: Counter[str] = Counter()
    unlisted = []
    for answer, boundaries, _ in found:
        read = as_read(answer.text, network.variants)
        for start, end in answer.spans():
            if (word := read[start:end]) in common:
                counts[word] += 1
                if word not in glossary and boundaries[start + 1 : end].max() >= LEAST_DOUBT:
                    unlisted.append((word, answer.gaps[start + 1 : end], boundaries[start + 1 : end]))
    frequent = _covered([word for word, _ in counts.most_common()], glossary)
    for word, gaps, boundaries in unlisted:
        if word in frequent:
            gaps[boundaries.argmax()] = SPLIT
    return [answer for answer, _, _ in found]


def _covered(ranked: list[str], glossary: set[str]) -> set[str]:
    """The most frequent words, as far down as the glossary has nearly all. It would have the rest too."""
    shares = np.cumsum([word in glossary for word in ranked]) / np.arange(1, len(ranked) + 1)
    depth = np.flatnonzero(shares >= COVERED).max(initial=0)
    return set(ranked[:depth]) if depth >= FEWEST_COVERED else set()


def _self_trained(recipe: Recipe, job: Job, answers: list[Example]) -> Model:
    """Train on the answers. Their counts stay in the word list, but give way to any real label."""
    from nncorr.training.neural.finetune import Adaptation

    assert job.init is not None
    brief = replace(recipe, epochs=EPOCHS, batch=BATCH)
    model = Adaptation(brief, replace(job, train=answers, raw=[])).learn(answers, "Learning the raw text")
    assert isinstance(model.scorer, Network)
    listed, counts = labelled_list(counts_of(job.init), model.scorer.lists[LABELLED].as_dict())
    return replace(
        model, scorer=replace(model.scorer, lists=(listed, *model.scorer.lists[1:])), counts=counts
    )
