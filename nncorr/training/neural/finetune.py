"""Adapting a network with lexicon features to labelled sentences."""

import math
from dataclasses import replace

import numpy as np

from nncorr.runtime.model import Model, Network
from nncorr.text.characters import code_points, normalise
from nncorr.training.data.batches import Rows
from nncorr.training.data.examples import Example
from nncorr.training.data.partial import complete
from nncorr.training.job import Job
from nncorr.training.lexicon.attributes import GENERAL, jieba_words
from nncorr.training.lexicon.lists import WordLists
from nncorr.training.neural.init import random_network, with_characters
from nncorr.training.neural.loop import Trainer
from nncorr.training.options import general_model
from nncorr.training.recipes import DEFAULT, Recipe

MIN_BATCH, BATCHES_AN_EPOCH = 16, 8
MIN_STEPS, MIN_STEPS_FROM_NOTHING = 40, 160
SILVER_EPOCHS, SILVER_BATCH = 4, 128
MUCH_SILVER, GOLD_AFTER_SILVER = 3, 0.4
"""After several times as much silver as gold, gold gets only a share of the usual epochs and rate."""
SMALL_CORPUS = 15_000
"""In characters. A larger one gets more steps, so they may be smaller, and fit less of its noise."""
EXTENSION = 0.25
"""The share of the usual epochs in which the dev sentences are learnt too."""


class Adaptation:
    """Trains a job's starting network, as often as asked, on any of its sentences."""

    def __init__(self, recipe: Recipe, job: Job) -> None:
        self._recipe, self._job = recipe, job
        rng = np.random.default_rng(job.seed)
        start = job.init or _from_nothing(recipe, rng)
        assert isinstance(start.scorer, Network)
        network = _with_new_characters(start.scorer, job, recipe.init_range, rng)
        self._lists = WordLists(job, replace(start, recipe=recipe.name, scorer=network))
        self._trainer = Trainer(recipe, network, start.transitions, job.seed)
        silver, gold = (sum(len(example.gold.text) for example in part) for part in (job.silver, job.train))
        self._length = GOLD_AFTER_SILVER if silver > MUCH_SILVER * gold else 1.0
        # What a model learnt before isn't here to be rehearsed, so the more that is, the smaller the steps.
        self._rate_scale = self._length * math.sqrt(job.new_share())
        if job.init is not None:
            self._rate_scale *= float(np.clip((SMALL_CORPUS / max(gold, 1)) ** 0.25, 0.5, 1))

    def learn(self, examples: list[Example], description: str = "Training") -> Model:
        """From the starting weights, learn the job's silver sentences and then these."""
        model = start = self._lists.start
        whole = [example for example in examples if not example.gold.partial]
        # Partial labels are filled in by the best model so far, and again by the one that they then give.
        rounds = [examples] if len(whole) == len(examples) else [whole, examples, examples]
        for sentences in filter(None, rounds):
            silver, gold, counted = self._rows(complete(sentences, model))
            self._trainer.restart(self._lists.network, start.transitions)
            if len(silver):
                recipe = replace(self._recipe, epochs=SILVER_EPOCHS, batch=SILVER_BATCH)
                self._train(silver, recipe, 1, 1, "Learning silver")
            self._train(gold, self._recipe, self._length, self._rate_scale, description)
            model = self._trained(counted)
        self._latest = model
        return model

    def extend(self, examples: list[Example]) -> Model:
        """Go on briefly from the last model, with more sentences."""
        _, gold, counted = self._rows(complete(examples, self._latest))
        self._train(gold, self._recipe, EXTENSION, self._rate_scale / 2, "Learning the dev sentences too")
        return self._trained(counted)

    def _rows(self, examples: list[Example]) -> tuple[Rows, Rows, Model]:
        """The silver rows, the gold rows, and the starting model with the word list of both."""
        counted, sample, values = self._lists.count(examples)
        rows = Rows(sample, self._lists.network, self._recipe.scheme, self._recipe.piece, values)
        silver = len(self._job.silver)
        return rows.of_sentences(0, silver), rows.of_sentences(silver, len(sample.gold)), counted

    def _train(self, rows: Rows, recipe: Recipe, length: float, rate_scale: float, description: str) -> None:
        """`length` scales the epochs. Few rows get smaller batches and more epochs."""
        size = min(recipe.batch, max(MIN_BATCH, len(rows) // BATCHES_AN_EPOCH))
        least = MIN_STEPS if self._job.init else MIN_STEPS_FROM_NOTHING
        epochs = max(recipe.epochs * length, least * length / -(-len(rows) // size))
        self._trainer.averaged(
            rows, int(np.ceil(epochs)), size, recipe.learning_rate * rate_scale, description
        )

    def _trained(self, counted: Model) -> Model:
        assert isinstance(counted.scorer, Network)
        network, transitions = self._trainer.tagger.extract(counted.scorer)
        return replace(counted, scorer=network, transitions=transitions)


def _from_nothing(recipe: Recipe, rng: np.random.Generator) -> Model:
    """Random weights, and nothing of the general model but jieba's dictionary and the character variants."""
    network, transitions = random_network(recipe, rng)
    general = general_model(DEFAULT).scorer
    assert isinstance(general, Network)
    lists = list(network.lists)
    lists[GENERAL] = jieba_words(general.lists[GENERAL])
    network = replace(network, lists=tuple(lists), variants=general.variants)
    return Model(recipe.name, recipe.scheme, network, transitions)


def _with_new_characters(network: Network, job: Job, init_range: float, rng: np.random.Generator) -> Network:
    """Add the job's characters that the network lacks, pretrained if there is raw text."""
    texts = [example.gold.text for example in job.silver + job.train]
    held = [example.gold.text for example in job.dev if job.learn_dev]
    extended = with_characters(
        network, code_points(normalise("".join(texts + held + job.raw))), init_range, rng
    )
    if not job.raw:
        return extended
    from nncorr.training.neural.cbow import pretrained

    return pretrained(extended, texts + job.raw, job.seed, keep=len(network.alphabet))
