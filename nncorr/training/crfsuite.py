"""Training a template CRF with CRFsuite, and taking its weights out for our own decoder."""

import ctypes
import os
import tempfile
from pathlib import Path

import numpy as np
import pycrfsuite

from nncorr.progress import progress
from nncorr.runtime.crf_tagger import feature_keys
from nncorr.runtime.encode import Encoder
from nncorr.runtime.model import Features, Floats, Model
from nncorr.text.labels import SCHEMES
from nncorr.training.data.examples import Sample
from nncorr.training.job import Job
from nncorr.training.recipes import CrfRecipe


def train_crf(recipe: CrfRecipe, job: Job) -> Model:
    """Needs no seed and no dev set. Silver sentences count as gold ones."""
    sample = Sample(job.silver + job.train, Encoder(job.rules, None))
    columns = list(feature_keys(recipe.templates, sample.encoded.codes, sample.encoded.tags))
    keys, numbers = np.unique(np.stack(columns, axis=1), return_inverse=True)
    numbers = numbers.reshape(-1, len(columns))
    labels = sample.labels(recipe.scheme)
    with progress(None, "Training the CRF", total=recipe.iterations, unit="step") as bar:
        trainer = _Trainer(recipe.algorithm, {"max_iterations": recipe.iterations})
        if "c2" in trainer.params():
            trainer.set("c2", recipe.l2)
        # The online algorithms shuffle with C's rand(), so an earlier training would change this one.
        ctypes.CDLL("ucrtbase" if os.name == "nt" else None).srand(1)
        trainer.on_iteration = lambda log, info: bar.update()
        for start, end in sample.runs():
            features = [list(map(str, row)) for row in numbers[start:end].tolist()]
            trainer.append(features, list(map(str, labels[start:end].tolist())))
        with tempfile.TemporaryDirectory() as folder:
            trainer.train(str(Path(folder, "model")))
            weights, transitions = _read_weights(
                Path(folder, "model"), len(keys), len(SCHEMES[recipe.scheme])
            )
    used = weights.any(axis=1)
    used[0] = True
    scorer = Features(recipe.templates, keys[used], weights[used])
    return Model(recipe.name, recipe.scheme, scorer, transitions, rules=job.rules)


class _Trainer(pycrfsuite.Trainer):
    """Reports each iteration, and prints nothing."""

    def message(self, message: str) -> None:
        if self.logparser.feed(message) == "iteration":
            self.on_iteration(None, None)


def _read_weights(path: Path, features: int, labels: int) -> tuple[Floats, Floats]:
    tagger = pycrfsuite.Tagger()
    with tagger.open(str(path)):
        dump = tagger.info()
    weights, transitions = np.zeros((features, labels), np.float32), np.zeros((labels, labels), np.float32)
    for table, found in ((weights, dump.state_features), (transitions, dump.transitions)):
        for (row, label), weight in found.items():
            table[int(row), int(label)] = weight
    return weights, transitions
