"""Choices made on held-out sentences: how far to trust the base, and how sure the model may be."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nncorr.kernels.viterbi import make_decoder, marginals
from nncorr.runtime.model import KEEP_BASE, Floats, Model
from nncorr.runtime.pipeline import Engine, decode
from nncorr.text.segmentation import SPLIT, UNKNOWN, Segmentation
from nncorr.training.data.examples import Example, Sample
from nncorr.training.guard import Judge

TRUSTS = (0.0, 1.0, 2.0, 4.0, 8.0, KEEP_BASE)
TEMPERATURES = (0.5, 0.7, 0.85, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0, 2.5, 3.0, 4.0)


class Trial(NamedTuple):
    """A model's label scores for sentences that it didn't learn from."""

    sample: Sample
    scheme: str
    scores: Floats
    transitions: Floats

    @classmethod
    def of(cls, model: Model, examples: Sequence[Example]) -> "Trial":
        """Run the model."""
        engine = Engine(model)
        sample = Sample(examples, engine.encoder)
        return cls(sample, model.scheme, engine.score(sample.encoded), model.transitions)

    def answers(self, trust: float) -> list[Segmentation]:
        """Each sentence's segmentation."""
        return self.sample.decode(self.scheme, self.scores, self.transitions, trust)


def answers_of(trials: Sequence[Trial], trust: float) -> list[Segmentation]:
    """The segmentations of all the trials' sentences."""
    return [answer for trial in trials for answer in trial.answers(trust)]


def choose_trust(trials: Sequence[Trial], presumed: float = KEEP_BASE, least: float = 0) -> float:
    """The presumed trust, unless another is clearly better.

    Of those, the least serves without clear evidence for more: the network already weighs the base's tags.
    """
    judge = Judge([sentence for trial in trials for sentence in trial.sample.gold])
    found = {trust: answers_of(trials, trust) for trust in (*TRUSTS, presumed)}
    better = [trust for trust in TRUSTS if trust >= least and judge.is_gain(found[presumed], found[trust])]
    if not better:
        return presumed
    best = max(better, key=lambda trust: judge.f1(found[trust]))
    return best if judge.is_gain(found[better[0]], found[best]) else better[0]


def choose_temperature(trials: Sequence[Trial]) -> float:
    """The temperature whose boundary probabilities have the least log loss."""

    def loss(trial: Trial, temperature: float) -> float:
        encoded, gold = trial.sample.encoded, trial.sample.gaps
        decoder = make_decoder(trial.scheme, trial.transitions / temperature, 0)
        scores = trial.scores / temperature
        probabilities, _ = marginals(
            decoder, scores, encoded.tags, encoded.constraints, decode(decoder, encoded, scores)
        )
        right = np.where(gold == SPLIT, probabilities, 1 - probabilities)[gold != UNKNOWN]
        return -float(np.log(right.clip(1e-6)).sum())

    # The second term is a weak prior, which decides when there are too few sentences to have errors.
    return min(TEMPERATURES, key=lambda t: sum(loss(trial, t) for trial in trials) + 20 * np.log(t) ** 2)
