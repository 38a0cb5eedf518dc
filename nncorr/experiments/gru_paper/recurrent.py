"""Training the second paper's GRU or LSTM segmenter, an epoch at a time, so that a run can be resumed."""

import logging
import time
from dataclasses import replace
from typing import Any

from nncorr.evaluation.scores import Scores, score
from nncorr.experiments.common.cache import digest_of, entry, read_json, write_json
from nncorr.text.segmentation import Segmentation
from nncorr.training.data.examples import Example
from nncorr.training.job import Job
from nncorr.training.neural.paper import PublishedRun
from nncorr.training.recipes import Recipe

logger = logging.getLogger(__name__)

Epoch = dict[str, Any]


def train_recurrent(recipe: Recipe, job: Job, test: list[Segmentation]) -> list[Epoch]:
    """Each epoch's dev F1 and CPU seconds, with the test scores of those that set a dev record.

    The limit on epochs is no part of the cache key, so a higher one continues the same run.
    """
    data = [digest_of(example.gold for example in part) for part in (job.train, job.dev)]
    folder = entry(recipe.cell, replace(recipe, epochs=0), data, digest_of(test), job.idioms, job.seed)
    log = folder / "epochs.json"
    epochs: list[Epoch] = read_json(log)[: recipe.epochs] if log.exists() else []
    if _finished(recipe, epochs):
        return epochs
    run = PublishedRun(recipe, job)
    trainer, dev = run.trainer, run.rows_of(job.dev)
    judged = run.rows_of([Example(sentence, None) for sentence in test])
    checkpoint = trainer.checkpoint()
    if epochs:
        checkpoint.read(str(folder / f"weights-{len(epochs) % 2}")).expect_partial()
    while not _finished(recipe, epochs):
        start = time.process_time()
        trainer.epoch(run.rows, len(epochs))
        seconds = time.process_time() - start
        epoch: Epoch = {"epoch": len(epochs) + 1, "seconds": seconds, "dev_f1": trainer.f1(dev)}
        epochs.append(epoch)
        if best_epoch(epochs) is epoch:
            epoch |= accuracy(score(test, run.answers(judged)))
        # Two files take turns, so the one that the log points to is always whole.
        checkpoint.write(str(folder / f"weights-{len(epochs) % 2}"))
        write_json(log, epochs)
        logger.info("%s, epoch %d: dev F1 %.2f", recipe.cell.upper(), len(epochs), epoch["dev_f1"])
    return epochs


def best_epoch(epochs: list[Epoch]) -> Epoch:
    """The first with the best dev F1."""
    return max(epochs, key=lambda epoch: epoch["dev_f1"])


def accuracy(scores: Scores) -> dict[str, float]:
    """The paper's three measures."""
    return {"precision": scores.precision, "recall": scores.recall, "f1": scores.f1}


def _finished(recipe: Recipe, epochs: list[Epoch]) -> bool:
    stale = len(epochs) - best_epoch(epochs)["epoch"] if epochs else 0
    return len(epochs) >= recipe.epochs or stale >= recipe.patience
