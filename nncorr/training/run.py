"""Running any recipe on a job. TensorFlow is imported only for the neural ones."""

import importlib
from dataclasses import replace

from nncorr.runtime.model import Model
from nncorr.runtime.model_file import GENERAL_MODEL, read_model
from nncorr.training.calibration import Trial, choose_temperature
from nncorr.training.crfsuite import train_crf
from nncorr.training.data.partial import complete
from nncorr.training.job import Job, Outcome
from nncorr.training.recipes import CrfRecipe, Recipe


def require_backend(recipe: Recipe | CrfRecipe) -> None:
    """Fail before any long work if the recipe can't be trained here."""
    if isinstance(recipe, Recipe):
        importlib.import_module("nncorr.layers.backend")


def run_recipe(recipe: Recipe | CrfRecipe, job: Job) -> Outcome:
    """Train. The model that comes back doesn't name its base yet."""
    if isinstance(recipe, Recipe) and recipe.adapts:
        from nncorr.training.neural.default import train_default

        return train_default(recipe, job)
    if any(example.gold.partial for example in job.train):
        job = replace(job, train=complete(job.train, job.init or read_model(GENERAL_MODEL)))
    model = train_crf(recipe, job) if isinstance(recipe, CrfRecipe) else _train_published(recipe, job)
    if not job.dev:
        return Outcome(model, [], [])
    trial = Trial.of(model, job.dev)
    return Outcome(replace(model, temperature=choose_temperature([trial])), job.dev, trial.answers(0))


def _train_published(recipe: Recipe, job: Job) -> Model:
    from nncorr.training.neural.paper import PublishedRun

    run = PublishedRun(recipe, job)
    run.train()
    return run.model()
