"""The trainable segmenters that nncorr is measured against. Needs the extra `peers`."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import spacy_pkuseg
import vaporetto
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


def train_pkuseg(
    sentences: Sequence[Segmentation], folder: Path, epochs: int = EPOCHS, start: Path | None = None
) -> Path:
    """The folder of a pkuseg model, fine-tuned from the one in `start` if that is given.

    It only reports on its dev set, so that is one sentence.
    """
    train, dev = _written(sentences, folder / "train.txt"), _written(sentences[:1], folder / "dev.txt")
    (folder / "pkuseg").mkdir()
    with _silence():
        spacy_pkuseg.train(str(train), str(dev), str(folder / "pkuseg"), epochs, start and str(start))
    return folder / "pkuseg"


def load_pkuseg(model: Path) -> list[Callable[[str], list[str]]]:
    """The model without and with pkuseg's default dictionary.

    pkuseg's published OntoNotes model is the folder `tokenizer/pkuseg_model` of spaCy's zh_core_web_sm.
    """
    return [spacy_pkuseg.pkuseg(str(model), user_dict=words).cut for words in (None, "default")]


def load_vaporetto(model: Path) -> Any:
    """It can't train from Python, so it takes a model of `train-kytea -tok TRAIN -notags -model MODEL`."""
    return vaporetto.Vaporetto.create_from_kytea_model(model.read_bytes())


def vaporetto_words(tokenizer: Any, text: str) -> list[str]:
    """The exact words. Splitting `tokenize_to_string` is faster, but that escapes spaces and slashes."""
    return [token.surface() for token in tokenizer.tokenize(text)]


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
