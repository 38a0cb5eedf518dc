"""The teacher and our own network, deciding together. They make different mistakes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nncorr.runtime.segmenter import Segmenter
from nncorr.teacher.encoder import Teacher, segmentation_of
from nncorr.text.segmentation import Segmentation
from nncorr.training.data.examples import Example
from nncorr.training.job import Job
from nncorr.training.options import general_model
from nncorr.training.recipes import DEFAULT

TEMPERATURE = 1.5
"""What `fit` mostly chooses."""
LEAST_PROBABILITY = 1e-4
"""So the network is never surer than the teacher can be."""


class Committee:
    """Adds the log-odds of a teacher and of the default network, trained on the same sentences."""

    def __init__(self, teacher: Teacher, examples: list[Example], seed: int) -> None:
        from nncorr.training.neural.finetune import Adaptation

        job = Job(examples, [], seed=seed, rules=(), init=general_model(DEFAULT))
        model = Adaptation(DEFAULT, job).learn(examples)
        self._teacher, self._network = teacher, Segmenter(replace(model, temperature=TEMPERATURE))

    def segment(self, texts: Sequence[str]) -> list[Segmentation]:
        """Segment texts of any length."""
        found = []
        votes = zip(self._teacher.log_odds(texts), self._network.probabilities(texts), strict=True)
        for text, (log_odds, (_, boundaries, _)) in zip(texts, votes, strict=True):
            boundaries = boundaries.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
            found.append(segmentation_of(text, log_odds + np.log(boundaries / (1 - boundaries))))
        return found
