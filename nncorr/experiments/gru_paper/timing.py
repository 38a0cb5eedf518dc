"""How long the GRU and the LSTM take to learn from a line, and to segment one."""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from nncorr.experiments.common.cache import digest_of, entry, read_json, write_json
from nncorr.training.job import Job
from nncorr.training.neural.paper import PublishedRun
from nncorr.training.recipes import Recipe

CELLS = ("gru", "lstm")
Times = dict[str, dict[str, float]]
"""CPU milliseconds a line, by cell and then by task: `train` or `predict`."""

_ROUNDS = 3


def time_cells(recipe: Recipe, job: Job, lines: int) -> Times:
    """Time a sample of the training lines, after tracing. The cells take turns, and the median counts."""
    chosen = np.random.default_rng(job.seed).permutation(len(job.train))[:lines]
    job = replace(job, train=[job.train[number] for number in chosen])
    path = entry(
        "times", replace(recipe, epochs=1), digest_of(example.gold for example in job.train), job.idioms
    )
    if not path.exists():
        runs = {cell: _tasks(PublishedRun(replace(recipe, cell=cell), job)) for cell in CELLS}
        rounds = [
            {cell: {name: _seconds(task) for name, task in runs[cell].items()} for cell in CELLS}
            for _ in range(_ROUNDS)
        ]
        scale = 1000 / len(job.train)
        write_json(
            path,
            {
                cell: {name: scale * np.median([r[cell][name] for r in rounds]) for name in runs[cell]}
                for cell in CELLS
            },
        )
    return read_json(path)


def _tasks(run: PublishedRun) -> dict[str, Callable[[], object]]:
    trainer, whole = run.trainer, run.rows_of(run.job.train)
    one = run.rows_of(run.job.train[:1])
    trainer.epoch(one)
    run.answers(one)
    return {"train": lambda: trainer.epoch(run.rows), "predict": lambda: run.answers(whole)}


def _seconds(task: Callable[[], object]) -> float:
    start = time.process_time()
    task()
    return time.process_time() - start
