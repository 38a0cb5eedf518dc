"""Running any recipe on a job. TensorFlow is imported only for the neural ones."""

import importlib
from dataclasses import replace

from nncorr.runtime.model import Model
from nncorr.runtime.model_file import GENERAL_MODEL, read_model
from nncorr.training.calibration import Trial, choose_temperature
from nncorr.training.corrections import corrected
from nncorr.training.crfsuite import train_crf
from nncorr.training.data.partial import complete
from nncorr.training.default import train_default
from nncorr.training.guard import Judge, keeping
from nncorr.training.job import Job, Outcome
from nncorr.training.recipes import CrfRecipe, Recipe


def require_backend(recipe: Recipe | CrfRecipe) -> None:
    """Fail before any long work if the recipe can't be trained here."""
    if isinstance(recipe, Recipe):
        importlib.import_module("nncorr.layers.backend")


def run_recipe(recipe: Recipe | CrfRecipe, job: Job) -> Outcome:
    """Train, and judge the model on held-out sentences."""
    if isinstance(recipe, Recipe) and recipe.adapts:
        return train_default(recipe, job)
    if job.previous is None:
        return _run_published(recipe, job)
    # The papers' recipes have no way to take a few sentences, so the user's model stays unless it is beaten.
    before = job.answers(job.previous, job.dev)
    outcome = _run_published(recipe, job) if job.dev else None
    if not (outcome and Judge([example.gold for example in job.dev]).is_gain(before, outcome.answers)):
        outcome = Outcome(keeping(job.previous, "the starting model"), job.dev, before)
        if job.dev and not job.learn_dev:
            return outcome
    return outcome._replace(model=corrected(job, outcome.model, job.train + job.dev * job.learn_dev))


def _run_published(recipe: Recipe | CrfRecipe, job: Job) -> Outcome:
    if any(example.gold.partial for example in job.train):
        job = replace(job, train=complete(job.train, job.init or read_model(GENERAL_MODEL)))
    model = train_crf(recipe, job) if isinstance(recipe, CrfRecipe) else _train_published(recipe, job)
    model = job.over_base(model)
    if not job.dev:
        return Outcome(model, [], [])
    trial = Trial.of(model, job.dev)
    return Outcome(replace(model, temperature=choose_temperature([trial])), job.dev, trial.answers(0))


def _train_published(recipe: Recipe, job: Job) -> Model:
    from nncorr.training.neural.paper import PublishedRun

    run = PublishedRun(recipe, job)
    run.train()
    return run.model()
