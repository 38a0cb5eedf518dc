"""Fingerprints of a model's training sentences, which tell when a test set repeats them."""

import hashlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from nncorr.text.characters import normalise


def fingerprints(texts: Iterable[str]) -> NDArray[np.int64]:
    """One number for each text, whatever its spacing and character widths."""
    encoded = ("".join(normalise(text).split()).encode("utf-8", "surrogatepass") for text in texts)
    return np.frombuffer(b"".join(hashlib.blake2b(text, digest_size=8).digest() for text in encoded), "<i8")


def count_seen(seen: NDArray[np.int64], texts: Iterable[str]) -> int:
    """How many of the texts have these fingerprints. A line of nothing but punctuation doesn't count."""
    worded = (text for text in texts if any(map(str.isalnum, text)))
    return int(np.isin(fingerprints(worded), seen).sum())
