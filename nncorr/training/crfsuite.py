"""Training a template CRF with CRFsuite, and taking its weights out for our own decoder."""

import ctypes
import os
import struct
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pycrfsuite
from numpy.typing import NDArray

from nncorr.errors import NncorrError
from nncorr.progress import progress
from nncorr.runtime.crf_tagger import feature_keys
from nncorr.runtime.encode import Encoder
from nncorr.runtime.model import Features, Floats, Model
from nncorr.text.labels import SCHEMES
from nncorr.training.data.examples import Sample
from nncorr.training.job import Job
from nncorr.training.recipes import CrfRecipe

Attributes = list[list[str]]
"""The names of each character's features, as CRFsuite takes them."""

_HEADER = struct.Struct("<28x5I")
"""Where the five chunks of a model file start. The last one, which is written last, is marked AFRF."""
_FEATURE = np.dtype([("kind", "<u4"), ("source", "<u4"), ("label", "<u4"), ("weight", "<f8")])


def train_crf(recipe: CrfRecipe, job: Job) -> Model:
    """Needs no seed and no dev set. Silver sentences count as gold ones."""
    sample = Sample(job.silver + job.train, Encoder(job.rules, None))
    keys, sequences = attributes_of(recipe, sample)
    labels = sample.labels(recipe.scheme)
    gold = (list(map(str, labels[start:end].tolist())) for start, end in sample.runs())
    stored = run_crfsuite(recipe, zip(sequences, gold, strict=True))
    weights, transitions = _read_weights(stored, len(keys), len(SCHEMES[recipe.scheme]))
    used = weights.any(axis=1)
    used[0] = True
    scorer = Features(recipe.templates, keys[used], weights[used])
    return Model(recipe.name, recipe.scheme, scorer, transitions, rules=job.rules)


def attributes_of(recipe: CrfRecipe, sample: Sample) -> tuple[NDArray[np.int64], Iterator[Attributes]]:
    """The sample's distinct feature keys; and for each run, its characters' features as numbers of keys."""
    columns = list(feature_keys(recipe.templates, sample.encoded.codes, sample.encoded.tags))
    keys, numbers = np.unique(np.stack(columns, axis=1), return_inverse=True)
    numbers = numbers.reshape(-1, len(columns))
    return keys, ([list(map(str, row)) for row in numbers[a:b].tolist()] for a, b in sample.runs())


def run_crfsuite(recipe: CrfRecipe, sequences: Iterable[tuple[Attributes, list[str]]]) -> bytes:
    """Train on sequences and their labels, and give CRFsuite's own model file."""
    with progress(None, "Training the CRF", total=recipe.iterations, unit="step") as bar:
        trainer = _Trainer(recipe.algorithm, {"max_iterations": recipe.iterations})
        if "c2" in trainer.params():
            trainer.set("c2", recipe.l2)
        # The online algorithms shuffle with C's rand(), so an earlier training would change this one.
        ctypes.CDLL("ucrtbase" if os.name == "nt" else None).srand(1)
        trainer.on_iteration = lambda log, info: bar.update()
        for attributes, labels in sequences:
            trainer.append(attributes, labels)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model")
            path.touch()
            # C opens the file, by the bytes of its name. On Windows those are in the ANSI code page.
            trainer.train(str(path).encode("mbcs") if os.name == "nt" else os.fsencode(path))
            return path.read_bytes()


class _Trainer(pycrfsuite.Trainer):
    """Reports each iteration, and prints nothing."""

    def message(self, message: str) -> None:
        if self.logparser.feed(message) == "iteration":
            self.on_iteration(None, None)


def _read_weights(stored: bytes, features: int, labels: int) -> tuple[Floats, Floats]:
    """From CRFsuite's model file. `Tagger.info` would round them, and it crashes on a full disk."""
    feature_start, label_start, attribute_start, _, last_start = _HEADER.unpack_from(
        stored.ljust(_HEADER.size)
    )
    if stored[last_start : last_start + 4] != b"AFRF":  # CRFsuite ignores a failed write
        raise NncorrError(
            f"CRFsuite couldn't write its model in {tempfile.gettempdir()}. The disk is probably full. "
            "Free some space there, or name another folder in TMPDIR."
        )
    _, _, count = struct.unpack_from("<4sII", stored, feature_start)
    found = np.frombuffer(stored, _FEATURE, count, feature_start + 12)
    label_of, attribute_of = _names(stored, label_start), _names(stored, attribute_start)
    weights, transitions = np.zeros((features, labels), np.float32), np.zeros((labels, labels), np.float32)
    for kind, (table, row_of) in enumerate([(weights, attribute_of), (transitions, label_of)]):
        part = found[found["kind"] == kind]
        table[row_of[part["source"]], label_of[part["label"]]] = part["weight"]
    return weights, transitions


def _names(stored: bytes, start: int) -> NDArray[np.int64]:
    """The name of each id in one of the file's tables of strings. All our names are numbers."""
    count, index = struct.unpack_from("<16xII", stored, start)
    firsts = (start + offset + 8 for offset in struct.unpack_from(f"<{count}I", stored, start + index))
    return np.array([int(stored[first : stored.index(0, first)]) for first in firsts], np.int64)
