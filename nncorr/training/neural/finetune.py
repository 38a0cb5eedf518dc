"""Adapting a network with lexicon features to labelled sentences."""

from dataclasses import replace

import numpy as np

from nncorr.kernels.word_table import word_table
from nncorr.runtime.encode import Encoder
from nncorr.runtime.model import Floats, Model, Network
from nncorr.runtime.model_file import GENERAL_MODEL, read_model
from nncorr.text.characters import code_points, normalise
from nncorr.text.word_list import WordList, listable
from nncorr.training.data.batches import Rows, word_values
from nncorr.training.data.examples import Example, Sample
from nncorr.training.data.partial import complete
from nncorr.training.job import Job
from nncorr.training.lexicon.attributes import GENERAL, INHERITED, LABELLED, LEXICON, USER_WORD
from nncorr.training.lexicon.counts import contiguous_folds, count_words
from nncorr.training.lexicon.discovery import find_new_words
from nncorr.training.neural.init import random_network, with_characters
from nncorr.training.neural.loop import Trainer
from nncorr.training.recipes import Recipe

MIN_BATCH, BATCHES_AN_EPOCH = 16, 8
MIN_STEPS, MIN_STEPS_FROM_NOTHING = 40, 160
SILVER_EPOCHS, SILVER_BATCH = 4, 128
MUCH_SILVER, GOLD_AFTER_SILVER = 3, 0.4
"""After several times as much silver as gold, gold gets only a share of the usual epochs and rate."""
EXTENSION = 0.25
"""The share of the usual epochs in which the dev sentences are learnt too."""


class Adaptation:
    """Trains a job's starting network, as often as asked, on any of its sentences."""

    def __init__(self, recipe: Recipe, job: Job) -> None:
        self._recipe, self._job = recipe, job
        rng = np.random.default_rng(job.seed)
        network, self._transitions = _start(recipe, job, rng)
        network = _with_new_characters(network, job, recipe.init_range, rng)
        lists = list(network.lists)
        lists[LABELLED] = WordList(lists[LABELLED].codes, lists[LABELLED].values | np.uint32(INHERITED))
        own = lists[LEXICON].as_dict() | dict.fromkeys(listable(job.lexicon), USER_WORD)
        lists[LEXICON] = WordList.of(find_new_words(job.raw) | own)
        self._network = replace(network, lists=tuple(lists))
        self._table, self._inherited = word_table(lists), lists[LABELLED].as_dict()
        self._reader = Encoder(job.rules, None)
        self._trainer = Trainer(recipe, self._network, self._transitions, job.seed)
        silver, gold = (sum(len(example.gold.text) for example in part) for part in (job.silver, job.train))
        self._share = GOLD_AFTER_SILVER if silver > MUCH_SILVER * gold else 1.0

    def learn(self, examples: list[Example], description: str = "Training") -> Model:
        """From the starting weights, learn the job's silver sentences and then these."""
        self._trainer.restart(self._network, self._transitions)
        model = self._model(self._network)
        if not examples:
            return model
        whole = [example for example in examples if not example.gold.partial]
        # Partial labels are filled in by the best model so far, and again by the one that they then give.
        rounds = [examples] if len(whole) == len(examples) else [whole, examples, examples]
        for sentences in filter(None, rounds):
            silver, gold, network = self._rows(complete(sentences, model))
            self._trainer.restart(self._network, self._transitions)
            if len(silver):
                self._train(
                    silver,
                    replace(self._recipe, epochs=SILVER_EPOCHS, batch=SILVER_BATCH),
                    1,
                    1,
                    "Learning silver",
                )
            self._train(gold, self._recipe, self._share, self._share, description)
            model = self._latest = self._model(network)
        return model

    def extend(self, examples: list[Example]) -> Model:
        """Go on briefly from the last model, with more sentences."""
        _, gold, network = self._rows(complete(examples, self._latest))
        self._train(gold, self._recipe, EXTENSION, self._share / 2, "Learning the dev sentences too")
        return self._model(network)

    def _rows(self, examples: list[Example]) -> tuple[Rows, Rows, Network]:
        """The silver rows, the gold rows, and the starting network with the word list of both."""
        silver = self._job.silver
        sample = Sample(silver + examples, self._reader)
        values = word_values(self._table, sample.encoded.codes)
        counted = count_words(sample, contiguous_folds(len(silver), len(examples))[sample.sentence], values)
        lists = (WordList.of(self._inherited | counted), *self._network.lists[1:])
        rows = Rows(sample, self._network, self._recipe.scheme, self._recipe.piece, values)
        gold = rows.of_sentences(len(silver), len(sample.gold))
        return rows.of_sentences(0, len(silver)), gold, replace(self._network, lists=lists)

    def _train(self, rows: Rows, recipe: Recipe, length: float, rate_scale: float, description: str) -> None:
        """`length` and `pace` scale the epochs and the rate. Few rows get smaller batches and more epochs."""
        size = min(recipe.batch, max(MIN_BATCH, len(rows) // BATCHES_AN_EPOCH))
        least = MIN_STEPS if self._job.init else MIN_STEPS_FROM_NOTHING
        epochs = max(recipe.epochs * length, least * length / -(-len(rows) // size))
        self._trainer.averaged(
            rows, int(np.ceil(epochs)), size, recipe.learning_rate * rate_scale, description
        )

    def _model(self, network: Network) -> Model:
        network, transitions = self._trainer.tagger.extract(network)
        return Model(self._recipe.name, self._recipe.scheme, network, transitions, rules=self._job.rules)


def _start(recipe: Recipe, job: Job, rng: np.random.Generator) -> tuple[Network, Floats]:
    """The job's starting model; or random weights, and nothing of the general model but its dictionary."""
    if job.init is not None:
        assert isinstance(job.init.scorer, Network)
        return job.init.scorer, job.init.transitions
    network, transitions = random_network(recipe, rng)
    general = read_model(GENERAL_MODEL).scorer
    assert isinstance(general, Network)
    lists = list(network.lists)
    lists[GENERAL] = general.lists[GENERAL]
    return replace(network, lists=tuple(lists)), transitions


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
