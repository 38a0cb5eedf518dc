"""How sure a gain is: the paired bootstrap over sentences."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nncorr.errors import NncorrError
from nncorr.evaluation.scores import Scores

RESAMPLES = 1000


def gain_interval(base: Scores, model: Scores, seed: int = 0) -> tuple[float, float]:
    """The 95% percentile interval of the model's F1 less the base's, both scored on the same gold."""
    if not np.array_equal(base.gold, model.gold):
        raise NncorrError("The two scores come from different gold. Score both on the same sentences.")
    has_words = base.gold > 0
    counts = np.array(
        [base.correct, model.correct, base.gold + base.predicted, model.gold + model.predicted], np.float64
    ).compress(has_words, axis=1)
    totals = resampled_totals(counts, seed)
    base_f1, model_f1 = (200 * totals[:, :2] / totals[:, 2:]).T
    low, high = np.percentile(model_f1 - base_f1, [2.5, 97.5])
    return float(low), float(high)


def resampled_totals(counts: NDArray[Any], seed: int = 0) -> NDArray[np.float64]:
    """From [kind, sentence], the total of each [resample, kind]. One seed and size give the same draws."""
    size, random = counts.shape[1], np.random.default_rng(seed)
    counts = counts.astype(np.float64)
    draws = (np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLES))
    return np.array([counts @ times for times in draws])
