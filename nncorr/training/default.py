"""The default recipe: learn as much from the labels as held-out sentences support, and lose nothing."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from nncorr.corpus.splits import fold_numbers
from nncorr.runtime.model import KEEP_BASE, Model
from nncorr.runtime.open_base import as_corrector
from nncorr.training.calibration import Trial, answers_of, choose_temperature, choose_trust
from nncorr.training.corrections import corrected, is_correction
from nncorr.training.data.examples import Example
from nncorr.training.data.splitting import fair_to_judge
from nncorr.training.guard import Judge, keeping
from nncorr.training.job import Job, Outcome
from nncorr.training.lexicon.lists import WordLists
from nncorr.training.recipes import Recipe

FOLDS = 5
FEWEST_TO_TRAIN, LEAST_NEW_SHARE = 5, 0.1
"""With fewer sentences, or beside far more earlier ones, only the word lists change and not the weights."""
FEW_LABELS, LEAST_TRUST = 100, 1.0
"""With fewer sentences, a network that is barely sure is wrong about as often as an unknown base is."""
FEWEST_TO_CALIBRATE = 100
"""Fewer sentences were likely picked for their errors, so they change no setting of a continued model."""
TOLERATED_LOSS = 0.1
"""The F1 that corrections may cost on a dev file."""
HARMFUL_LOSS = 1.0
"""Labels that clearly cost this much there are wrong, or follow another standard. Nothing of them is kept."""


class _Fold(NamedTuple):
    learnt: list[Example]
    held: list[Example]


class _Learner(NamedTuple):
    """A way to learn. `extend` gives a model of more sentences than the last `learn` had."""

    learn: Callable[[list[Example], str], Model]
    extend: Callable[[list[Example]], Model]
    trains: bool = False


def train_default(recipe: Recipe, job: Job) -> Outcome:
    """Take the first way to learn that doesn't lose to the starting model, and learn from all that it may."""
    folds = _folds(job)
    checked = [example for fold in folds for example in fold.held]
    judge = Judge([example.gold for example in checked])
    start = job.answers(job.init, checked) if job.init else []
    has_dev_file = bool(job.dev) and not job.learn_dev
    for learner in _learners(recipe, job, judged=bool(checked)):
        outcome = _cross_checked(learner, job, folds)
        if job.init is None or outcome.model.trust == KEEP_BASE != job.init.trust:
            return outcome
        loss = judge.f1(start) - judge.f1(outcome.answers)
        if learner.trains:
            is_worse = loss > 0
        else:
            is_worse = loss > TOLERATED_LOSS and (has_dev_file or judge.is_gain(outcome.answers, start))
        if not is_worse:
            return outcome
        if has_dev_file and loss > HARMFUL_LOSS and judge.is_gain(outcome.answers, start):
            break
    assert job.init is not None
    model = keeping(job.init, "the starting model")
    return Outcome(model if has_dev_file else corrected(job, model, job.train + job.dev), checked, start)


def _learners(recipe: Recipe, job: Job, judged: bool) -> Iterator[_Learner]:
    """Training the network, if there is enough to train on; then changing only its word lists."""
    enough = judged and len(job.train) >= FEWEST_TO_TRAIN and job.new_share() >= LEAST_NEW_SHARE
    if enough or job.init is None or (job.silver and job.train):
        from nncorr.training.neural.finetune import Adaptation

        adaptation = Adaptation(recipe, job)
        yield _Learner(adaptation.learn, adaptation.extend, trains=True)
    assert job.init is not None
    # Without training, a model that has had no base is at its best if it doesn't see one.
    blind = job.init.base == "none" and job.base.name != "none"
    lists = WordLists(job, as_corrector(job.init) if blind else job.init)
    yield _Learner(lists.learn, lists.learn)


def _folds(job: Job) -> list[_Fold]:
    """The dev set, or else the folds of a cross-validation."""
    if job.dev:
        return [_Fold(job.train, fair_to_judge(job.dev, []) if job.learn_dev else job.dev)]
    numbers = fold_numbers([example.gold.text for example in job.train], FOLDS).tolist()
    folds = []
    for number in sorted(set(numbers)):
        learnt = [example for example, fold in zip(job.train, numbers, strict=True) if fold != number]
        held = [example for example, fold in zip(job.train, numbers, strict=True) if fold == number]
        folds.append(_Fold(learnt, fair_to_judge(held, learnt, *job.earlier_models)))
    return [fold for fold in folds if fold.held]


def _cross_checked(learner: _Learner, job: Job, folds: list[_Fold]) -> Outcome:
    """Learn each fold, choose the settings on the held-out sentences, and make the final model."""
    names = (
        ["Training"] if job.dev else [f"Cross-validating, {n + 1} of {len(folds)}" for n in range(len(folds))]
    )
    models = [learner.learn(fold.learnt, name) for fold, name in zip(folds, names, strict=True)]
    trials = [Trial.of(model, fold.held) for model, fold in zip(models, folds, strict=True)]
    trust, temperature = _settings(job, trials, learner.trains)

    def finished(model: Model, learnt: list[Example]) -> Model:
        return corrected(job, replace(model, trust=trust, temperature=temperature), learnt)

    if is_correction(job):
        answers = [
            answer
            for model, fold in zip(models, folds, strict=True)
            for answer in job.answers(finished(model, fold.learnt), fold.held)
        ]
    else:
        answers = answers_of(trials, trust)
    if not job.dev:
        model = finished(learner.learn(job.train, "Training"), job.train)
    elif job.learn_dev:
        model = finished(learner.extend(job.train + job.dev), job.train + job.dev)
    else:
        model = finished(models[0], job.train)
    checked = [example for fold in folds for example in fold.held]
    return Outcome(keeping(model, "the base") if trust == KEEP_BASE else model, checked, answers)


def _settings(job: Job, trials: list[Trial], trained: bool) -> tuple[float, float]:
    """The trust in the base, and the temperature.

    What the user has so far stands until the labels prove otherwise: their own model, or a base that they
    brought. The general model is known to beat jieba, so there the burden of proof is on jieba.
    """
    judged = sum(len(trial.sample.gold) for trial in trials)
    previous = job.previous if job.previous and job.shares_base(job.previous) else None
    if previous and previous.trust < KEEP_BASE and judged < FEWEST_TO_CALIBRATE:
        return previous.trust, previous.temperature
    temperature = job.init.temperature if job.init and not trained else choose_temperature(trials)
    if job.base.name == "none":
        return 0.0, temperature
    if previous and previous.trust < KEEP_BASE:
        return choose_trust(trials, previous.trust), temperature
    if job.init and job.base.name == "jieba" and not previous:
        return choose_trust(trials, 0.0), temperature
    few = len(job.silver + job.train) < FEW_LABELS
    return choose_trust(trials, KEEP_BASE, LEAST_TRUST if few else 0), temperature
