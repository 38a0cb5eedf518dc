"""Fingerprints of a model's training sentences, which tell when a test set repeats them."""

import hashlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from nncorr.runtime.model import Model
from nncorr.text.characters import fold


def fingerprints(texts: Iterable[str]) -> NDArray[np.int64]:
    """One number for each text, whatever its spacing and character widths."""
    encoded = ("".join(fold(text).split()).encode("utf-8", "surrogatepass") for text in texts)
    return np.frombuffer(b"".join(hashlib.blake2b(text, digest_size=8).digest() for text in encoded), "<i8")


def count_seen(model: Model, texts: Iterable[str]) -> int:
    """How many of the texts the model was fitted on. A line of nothing but punctuation doesn't count."""
    worded = (text for text in texts if any(map(str.isalnum, text)))
    return int(np.isin(fingerprints(worded), model.seen).sum())
