"""F1 and OOV recall on bootstrap resamples of a test set, so that any statistic of them has an interval."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nncorr.evaluation.bootstrap import resampled_totals
from nncorr.evaluation.scores import Scores

MEASURES = ("f1", "oov_recall")

Draws = NDArray[np.float64]
"""[draw, measure]. Draw 0 is the test set itself. OOV recall is NaN where there is no OOV word."""


def draws(scores: Scores) -> Draws:
    """Systems that are scored on the same sentences get the same resamples, so differences are paired."""
    assert scores.oov is not None
    size = len(scores.gold)
    sentence = np.repeat(np.arange(size), scores.gold)
    oov, found = (np.bincount(sentence, flags, size) for flags in (scores.oov, scores.oov & scores.found))
    counts = np.array([2 * scores.correct, found, scores.gold + scores.predicted, oov])
    totals = np.vstack([counts.sum(axis=1), resampled_totals(counts)])
    with np.errstate(invalid="ignore"):
        return 100 * totals[:, :2] / totals[:, 2:]


def over_seeds(runs: list[Draws], random: np.random.Generator) -> Draws:
    """The mean of runs that differ in their seed. Every draw but the first resamples the runs as well."""
    weights = random.multinomial(len(runs), [1 / len(runs)] * len(runs), len(runs[0]))
    weights[0] = 1
    return np.einsum("dr,rdm->dm", weights, runs) / len(runs)


def measured(values: Draws) -> dict[str, float | None]:
    """Each measure on the test set itself."""
    return {name: None if np.isnan(x) else float(x) for name, x in zip(MEASURES, values[0], strict=True)}


def judged(claim: str, margin: Draws) -> list[dict[str, Any]]:
    """For each measure, whether the 95% interval of a margin that the claim says is positive is above 0."""
    rows = []
    for measure, values in zip(MEASURES, margin.T, strict=True):
        if not np.isnan(values[0]):
            low, high = np.nanpercentile(values[1:], [2.5, 97.5]).tolist()
            verdict = "held" if low > 0 else "reversed" if high < 0 else "not shown"
            found = {"margin": float(values[0]), "interval": [low, high], "verdict": verdict}
            rows.append({"claim": claim, "measure": measure, **found})
    return rows
