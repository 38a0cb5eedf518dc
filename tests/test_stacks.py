"""A model from TensorFlow 2.15 with Addons under current TensorFlow with Keras 3, and the other way round."""

import os
import subprocess
import sys

import pytest

import nncorr
from nncorr.corpus.reading import read_corpus

OTHER = os.environ.get("NNCORR_OTHER_PYTHON")
pytestmark = pytest.mark.skipif(not OTHER, reason="NNCORR_OTHER_PYTHON names no Python with the other stack")


def run(python, *arguments):
    return subprocess.check_output([python, *map(str, arguments)], encoding="utf-8")


def test_a_model_from_either_stack_runs_under_both(example, tmp_path):
    versions = [
        run(python, "-c", "from importlib.metadata import version; print(version('keras'))")[0]
        for python in (sys.executable, OTHER)
    ]
    assert sorted(versions) == ["2", "3"]

    ours, theirs, raw = tmp_path / "ours.nncorr", tmp_path / "theirs.nncorr", tmp_path / "raw.txt"
    nncorr.fit(example / "train.txt").save(ours)
    run(OTHER, "-m", "nncorr", "fit", example / "train.txt", "-o", theirs)
    assert ours.read_bytes() != theirs.read_bytes()
    scores = [nncorr.evaluate(example / "test.txt", model).f1 for model in (ours, theirs, nncorr.load())]
    assert scores[1] == pytest.approx(scores[0], abs=1)  # on 100 sentences, and with other dropout
    assert scores[1] > scores[2] + 1

    texts = [sentence.text for sentence in read_corpus(example / "test.txt").sentences]
    raw.write_text("\n".join(texts), "utf-8")
    for model in (ours, theirs):
        printed = run(OTHER, "-m", "nncorr", "segment", "-m", model, raw)
        assert printed.splitlines() == list(map(" ".join, nncorr.load(model).cut_batch(texts)))
