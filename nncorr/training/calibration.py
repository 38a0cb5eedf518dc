"""Choices made on held-out sentences: how far to trust the base, and how sure the model may be."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nncorr.files.lines import MAX_LINE
from nncorr.kernels.viterbi import make_decoder, marginals
from nncorr.runtime.model import KEEP_BASE, Floats, Model
from nncorr.runtime.pipeline import Engine, decode
from nncorr.text.segmentation import SPLIT, UNKNOWN, Segmentation
from nncorr.training.data.examples import Example, Sample

TRUSTS = (0.0, 1.0, 2.0, 4.0, 8.0)
TEMPERATURES = (0.5, 0.7, 0.85, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0, 2.5, 3.0, 4.0)
SURE = 1.645
"""A gain counts when it is this many standard errors: one chance in twenty of being luck."""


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


def errors(trials: Sequence[Trial], trust: float, stretch: int = MAX_LINE) -> NDArray[np.int64]:
    """How many labelled gaps are wrong in each sentence, or each stretch of one. Partial labels count too."""
    counts = []
    for trial in trials:
        for gold, found in zip(trial.sample.gold, trial.answers(trust), strict=True):
            wrong = (gold.gaps != found.gaps) & (gold.gaps != UNKNOWN)
            counts.append(np.add.reduceat(wrong, range(0, len(wrong), stretch), dtype=np.int64))
    return np.concatenate(counts)


def is_gain(before: NDArray[np.int64], after: NDArray[np.int64]) -> bool:
    """Whether the errors fell by more than luck explains, had each sentence's change been a coin toss."""
    change = before - after
    return bool(change.sum() > SURE * np.sqrt((change**2).sum()))


def choose_trust(trials: Sequence[Trial], stretch: int = MAX_LINE, least: float = 0) -> float:
    """The trust with the fewest errors among those that beat the base, or KEEP_BASE if none does.

    Without clear evidence for more trust, the least serves: the network already weighs the base's tags.
    """
    base = errors(trials, KEEP_BASE, stretch)
    found = {trust: errors(trials, trust, stretch) for trust in TRUSTS}
    better = [trust for trust in TRUSTS if trust >= least and is_gain(base, found[trust])]
    if not better:
        return KEEP_BASE
    best = min(better, key=lambda trust: found[trust].sum())
    return best if is_gain(found[better[0]], found[best]) else better[0]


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
