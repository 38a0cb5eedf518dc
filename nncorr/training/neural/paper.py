"""Training a neural recipe as its paper does: until dev F1 stops rising."""

from collections.abc import Callable

import numpy as np

from nncorr.errors import NncorrError
from nncorr.runtime.encode import Encoder
from nncorr.runtime.model import Model, Network
from nncorr.text.characters import code_points, normalise
from nncorr.text.segmentation import Segmentation
from nncorr.text.word_list import WordList, listable
from nncorr.training.data.batches import Rows
from nncorr.training.data.examples import Example, Sample
from nncorr.training.job import Job
from nncorr.training.neural.init import random_network, with_characters
from nncorr.training.neural.loop import Trainer
from nncorr.training.recipes import Recipe

LONGEST_JUDGED = 2048
"""A longer line is scored in pieces, to bound the memory of a batch. It is still decoded whole."""


class PublishedRun:
    """One training of `nnc`, `nnc-pre` or `gru`. Experiments use its parts to time them."""

    def __init__(self, recipe: Recipe, job: Job) -> None:
        self.recipe, self.job = recipe, job
        rng = np.random.default_rng(job.seed)
        self.idioms = WordList.of(dict.fromkeys(listable(job.idioms), 1)) if recipe.placeholders else None
        if job.init and isinstance(job.init.scorer, Network):
            network, transitions = job.init.scorer, job.init.transitions
            self.idioms = self.idioms if job.idioms else job.init.idioms
        else:
            network, transitions = random_network(recipe, rng)
        self._reader = Encoder(job.rules, self.idioms)
        sample = Sample(job.silver + job.train, self._reader)
        network = with_characters(
            network,
            np.append(sample.encoded.codes, code_points(normalise("".join(job.raw)))),
            recipe.init_range,
            rng,
        )
        if not job.init and (recipe.pretrain or job.raw):
            from nncorr.training.neural.cbow import pretrained

            network = pretrained(network, [sentence.text for sentence in sample.gold] + job.raw, job.seed)
        self._network = network
        rows = Rows(sample, network, recipe.scheme, recipe.piece)
        self._silver = rows.of_sentences(0, len(job.silver))
        self.rows = rows.of_sentences(len(job.silver), len(sample.gold))
        self.trainer = Trainer(recipe, network, transitions, job.seed)

    def rows_of(self, examples: list[Example]) -> Rows:
        """Sentences to be judged. Unlike training rows, they are never cut where the gold words say."""
        rows = Rows(Sample(examples, self._reader), self._network, self.recipe.scheme, LONGEST_JUDGED)
        spans = [
            (first, min(first + LONGEST_JUDGED, end))
            for start, end in rows.sample.runs().tolist()
            for first in range(start, end, LONGEST_JUDGED)
        ]
        rows.spans = np.array(spans, np.int64).reshape(-1, 2)
        return rows

    def answers(self, rows: Rows) -> list[Segmentation]:
        """The rows' sample as Keras segments it with the current weights, which serves the LSTM too."""
        transitions = self.trainer.tagger.crf.transitions.numpy()
        return rows.sample.decode(self.recipe.scheme, self.trainer.scores(rows), transitions)

    def train(self, on_epoch: Callable[[float], object] | None = None) -> None:
        """Learn from the silver sentences, if there are any, and then from the gold ones."""
        if self.recipe.cell == "lstm":
            raise NncorrError(
                "A model file can't hold an LSTM, so fit can't train one. Use the cell gru or dense. "
                "scripts/gru_vs_lstm.py compares the LSTM with the GRU."
            )
        dev = self.rows_of(self.job.dev or self.job.train)
        for rows in filter(len, [self._silver, self.rows]):
            self.trainer.until_best(rows, dev, on_epoch)

    def model(self) -> Model:
        """The current weights."""
        network, transitions = self.trainer.tagger.extract(self._network)
        recipe = self.recipe
        return Model(
            recipe.name, recipe.scheme, network, transitions, rules=self.job.rules, idioms=self.idioms
        )
