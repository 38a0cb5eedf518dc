"""Training the second paper's GRU or LSTM segmenter, an epoch at a time, so that a run can be resumed."""

import logging
from dataclasses import replace
from typing import Any

from nncorr.evaluation.scores import Scores, score
from nncorr.experiments.common.cache import digest_of, entry, read_json, write_json
from nncorr.text.segmentation import Segmentation
from nncorr.training.data.examples import Example
from nncorr.training.job import Job
from nncorr.training.neural.loop import best_epoch, has_finished
from nncorr.training.neural.paper import PublishedRun
from nncorr.training.recipes import Recipe

logger = logging.getLogger(__name__)

Epoch = dict[str, Any]


def train_recurrent(recipe: Recipe, job: Job, test: list[Segmentation]) -> list[Epoch]:
    """Each epoch's dev F1, with the test scores of those that set a dev record.

    The limit on epochs is no part of the cache key, so a higher one continues the same run.
    """
    data = [digest_of(example.gold for example in part) for part in (job.train, job.dev)]
    folder = entry(recipe.cell, replace(recipe, epochs=1), data, digest_of(test), job.idioms, job.seed)
    log = folder / "epochs.json"
    epochs: list[Epoch] = read_json(log)[: recipe.epochs] if log.exists() else []
    if has_finished(recipe, dev_scores(epochs)):
        return epochs
    run = PublishedRun(recipe, job)
    trainer, dev = run.trainer, run.rows_of(job.dev)
    judged = run.rows_of([Example(sentence, None) for sentence in test])
    checkpoint = trainer.checkpoint()
    if epochs:
        checkpoint.read(str(folder / f"weights-{len(epochs) % 2}")).expect_partial()
    for history in trainer.while_improving(run.rows, dev, dev_scores(epochs)):
        epochs.append({"epoch": len(history), "dev_f1": history[-1]})
        if best_epoch(history) == len(history):
            epochs[-1] |= accuracy(score(test, run.answers(judged)))
        # Two files take turns, so the one that the log points to is always whole.
        checkpoint.write(str(folder / f"weights-{len(epochs) % 2}"))
        write_json(log, epochs)
        logger.info("%s, epoch %d: dev F1 %.2f", recipe.cell.upper(), len(epochs), history[-1])
    return epochs


def dev_scores(epochs: list[Epoch]) -> list[float]:
    """Each epoch's dev F1."""
    return [epoch["dev_f1"] for epoch in epochs]


def accuracy(scores: Scores) -> dict[str, float]:
    """The paper's three measures."""
    return {"precision": scores.precision, "recall": scores.recall, "f1": scores.f1}
