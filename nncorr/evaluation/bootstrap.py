"""How sure a gain is: the paired bootstrap over sentences."""

import numpy as np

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
    size = counts.shape[1]
    random = np.random.default_rng(seed)
    totals = np.array(
        [counts @ np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLES)]
    )
    base_f1, model_f1 = (200 * totals[:, :2] / totals[:, 2:]).T
    low, high = np.percentile(model_f1 - base_f1, [2.5, 97.5])
    return float(low), float(high)
