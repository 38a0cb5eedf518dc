"""The first paper's claims, each as a margin that should be positive."""

from typing import Any

import numpy as np

from nncorr.experiments.common.resampling import Draws, judged

BASE = "base"
LITTLE = (1, 2, 5)
"""The percentages of ZX that give no more than about 100 sentences, which the paper calls little data."""

_ORDER = [
    ("CC is above its base", "cc-paper", BASE),
    ("NNC is above its base", "nnc", BASE),
    ("NNC is above CC", "nnc", "cc-paper"),
    ("Pretraining helps NNC", "nnc-pre", "nnc"),
    ("NNC with pretraining is above CC", "nnc-pre", "cc-paper"),
    ("NNC is above CC with joined features", "nnc", "cc"),
    ("NNC with pretraining is above CC with joined features", "nnc-pre", "cc"),
    ("Our default is above NNC with pretraining", "default", "nnc-pre"),
]
_STEADINESS = [
    ("NNC deviates less than CC across bases", "nnc", "cc-paper"),
    ("Pretraining lowers NNC's deviation", "nnc-pre", "nnc"),
]
_CURVE = [
    ("With 1% of the data, NNC dips below its base", BASE, "nnc", (1,)),
    ("With 1 to 5%, CC is above NNC", "cc-paper", "nnc", LITTLE),
    ("With 1 to 5%, pretraining helps NNC", "nnc-pre", "nnc", LITTLE),
    ("With 10%, NNC with pretraining is above CC", "nnc-pre", "cc-paper", (10,)),
    ("With 60 to 100%, NNC is above CC", "nnc", "cc-paper", (60, 80, 100)),
]


def deviation(values: list[Draws]) -> Draws:
    """The sample standard deviation, which is the paper's measure of robustness."""
    return np.std(values, axis=0, ddof=1)


def table_claims(systems: dict[str, list[Draws]]) -> list[dict[str, Any]]:
    """Those that can be tested with these systems, each of which has scores over every base."""
    rows = []
    for claim, upper, lower in _ORDER:
        if upper in systems and lower in systems:
            rows += judged(claim, np.mean(systems[upper], axis=0) - np.mean(systems[lower], axis=0))
    for claim, steady, other in _STEADINESS:
        if steady in systems and other in systems and len(systems[steady]) > 1:
            rows += judged(claim, deviation(systems[other]) - deviation(systems[steady]))
    return rows


def curve_claims(systems: dict[str, dict[int, Draws]]) -> list[dict[str, Any]]:
    """Those that can be tested with these systems' scores by percentage of the training set."""
    rows = []
    for claim, upper, lower, shares in _CURVE:
        if upper in systems and lower in systems:
            margins = [systems[upper][share] - systems[lower][share] for share in shares]
            rows += judged(claim, np.mean(margins, axis=0))
    return rows
