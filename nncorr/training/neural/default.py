"""The default recipe: start from a general model, add the user's words, and keep only a proven gain."""

import logging
from dataclasses import replace

import numpy as np

from nncorr.files.lines import MAX_LINE
from nncorr.runtime.model import KEEP_BASE, Model
from nncorr.training.calibration import Trial, choose_temperature, choose_trust, errors, is_gain
from nncorr.training.data.examples import Example
from nncorr.training.job import Job, Outcome
from nncorr.training.neural.finetune import Adaptation
from nncorr.training.recipes import Recipe

logger = logging.getLogger(__name__)

FOLDS = 5
FEW, LEAST_TRUST = 100, 1.0
"""With fewer sentences, a network that is barely sure is wrong about as often as the base is."""
TINY_DEV, EVIDENCE_SPAN = 10, 6
"""A dev set of fewer sentences could hardly prove any gain, so its evidence is counted in short stretches."""


def train_default(recipe: Recipe, job: Job) -> Outcome:
    """Judge the recipe on dev, or else by cross-validation, and then learn from all that it may."""
    adaptation = Adaptation(recipe, job)
    if job.dev:
        checked, model = job.dev, adaptation.learn(job.train)
        trials = [Trial.of(model, checked)]
        if job.learn_dev:
            model = adaptation.extend(job.train + job.dev)
    else:
        checked, trials = _cross_validate(adaptation, job.train)
        model = adaptation.learn(job.train)

    trust, stretch = 0.0, EVIDENCE_SPAN if 0 < len(job.dev) < TINY_DEV else MAX_LINE
    if checked[0].base is not None:
        few = len(job.silver + job.train) < FEW
        trust = choose_trust(trials, stretch, LEAST_TRUST if few else 0)
        if trust == KEEP_BASE:
            model = _without_gain(model, "the base")
    elif job.init is not None:
        start = [Trial.of(job.init, checked)]
        if not is_gain(errors(start, 0, stretch), errors(trials, 0, stretch)):
            model, trials = _without_gain(replace(job.init, rules=job.rules), "the starting model"), start
    model = replace(model, trust=trust, temperature=choose_temperature(trials))
    return Outcome(model, checked, [answer for trial in trials for answer in trial.answers(trust)])


def _cross_validate(adaptation: Adaptation, examples: list[Example]) -> tuple[list[Example], list[Trial]]:
    """Copies of a sentence share a fold, as do neighbours, so that nothing is judged on what it has seen."""
    texts = list(dict.fromkeys(example.gold.text for example in examples))
    checked, trials = [], []
    groups = np.array_split(np.arange(len(texts)), min(FOLDS, len(texts)))
    for number, group in enumerate(groups, 1):
        held = {texts[index] for index in group}
        fold = [example for example in examples if example.gold.text in held]
        rest = [example for example in examples if example.gold.text not in held]
        trials.append(Trial.of(adaptation.learn(rest, f"Cross-validating, {number} of {len(groups)}"), fold))
        checked += fold
    return checked, trials


def _without_gain(model: Model, kept: str) -> Model:
    logger.warning(
        "The labels show no clear gain over %s, so this model keeps its answers. Label more sentences.", kept
    )
    return replace(model, notes={"keeps": kept})
