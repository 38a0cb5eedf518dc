"""The trainable segmenters that nncorr is measured against. Needs the extra `peers`."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import spacy_pkuseg
from ltp_extension.perceptron import Algorithm, CWSTrainer

from nncorr.text.segmentation import Segmentation

EPOCHS = 20


def train_ltp(sentences: Sequence[Segmentation], folder: Path) -> Any:
    """LTP's averaged perceptron. It keeps its best epoch, and scores far lower with nothing to judge by."""
    trainer, train = CWSTrainer(), str(_written(sentences, folder / "train.txt"))
    trainer.load_train_data(train)
    trainer.load_eval_data(train)
    trainer.epoch, trainer.algorithm, trainer.verbose = EPOCHS, Algorithm("AP"), False
    with _silence():
        return trainer.train()


def train_pkuseg(sentences: Sequence[Segmentation], folder: Path, epochs: int = EPOCHS) -> Path:
    """The folder of a pkuseg model. It only reports on its dev set, so that is one sentence."""
    train, dev = _written(sentences, folder / "train.txt"), _written(sentences[:1], folder / "dev.txt")
    (folder / "pkuseg").mkdir()
    with _silence():
        spacy_pkuseg.train(str(train), str(dev), str(folder / "pkuseg"), train_iter=epochs)
    return folder / "pkuseg"


def load_pkuseg(model: Path) -> list[Callable[[str], list[str]]]:
    """The model without and with pkuseg's default dictionary."""
    return [spacy_pkuseg.pkuseg(str(model), user_dict=words).cut for words in (None, "default")]


def _written(sentences: Sequence[Segmentation], path: Path) -> Path:
    path.write_text("".join(" ".join(sentence.words()) + "\n" for sentence in sentences), "utf-8")
    return path


@contextlib.contextmanager
def _silence() -> Iterator[None]:
    """Both peers print as they train, LTP from Rust."""
    sys.stdout.flush()
    saved = os.dup(1)
    with Path(os.devnull).open("w") as null:
        os.dup2(null.fileno(), 1)
        try:
            yield
        finally:
            sys.stdout.flush()
            os.dup2(saved, 1)
            os.close(saved)
