"""Training the models that the cache lacks, side by side."""

import logging
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

import joblib

from nncorr.progress import progress

logger = logging.getLogger(__name__)

MOST_JOBS = 4
"""By default no more processes than this, as each may take 2 GB."""


class Training(Protocol):
    """Work whose result is one file, written atomically."""

    @property
    def path(self) -> Path: ...

    def run(self) -> None: ...


def train_missing(trainings: Iterable[Training], description: str, jobs: int | None = None) -> None:
    """Run each training whose file isn't there. Processes are spawned: TensorFlow hangs after a fork."""
    distinct = {training.path: training for training in trainings}
    missing = [training for path, training in distinct.items() if not path.exists()]
    if distinct:
        logger.info(
            "%s: %d to train, %d in the cache.", description, len(missing), len(distinct) - len(missing)
        )
    if not missing:
        return
    jobs = min(jobs or min(joblib.cpu_count(), MOST_JOBS), len(missing))
    pool = joblib.Parallel(jobs, backend="loky", return_as="generator_unordered", batch_size=1)
    with warnings.catch_warnings():
        # joblib replaces a worker that has grown, as one does by loading TensorFlow. No work is lost.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs were given", UserWarning)
        finished = pool(joblib.delayed(training.run)() for training in missing)
        for _ in progress(finished, description, total=len(missing), unit="model"):
            pass
