"""CBOW with negative sampling, as in gensim's `Word2Vec`, for Pythons where gensim has no wheels."""

import numpy as np
from numpy.typing import NDArray

from nncorr.kernels.compiler import jit
from nncorr.runtime.model import Floats
from nncorr.text.characters import code_points

_NEGATIVES, _NOISE_POWER = 5, 0.75
_FIRST_RATE, _LAST_RATE = 0.025, 0.0001
_FREQUENT = 1e-3
"""A character with more than about this share of the text is skipped some of the time."""


def plain_cbow(runs: list[str], size: int, window: int, epochs: int, seed: int) -> dict[str, Floats]:
    """A vector for each character. No window reaches past its run."""
    alphabet, ids, counts = np.unique(code_points("".join(runs)), return_inverse=True, return_counts=True)
    ends = np.cumsum(list(map(len, runs)))
    rarity = _FREQUENT * len(ids) / counts
    noise = np.cumsum(counts**_NOISE_POWER)
    vectors = (
        np.random.default_rng(seed).uniform(-1 / size, 1 / size, (len(alphabet), size)).astype(np.float32)
    )
    keep = np.sqrt(rarity) + rarity
    _train(vectors, np.zeros_like(vectors), ids, ends, keep, noise / noise[-1], window, epochs, seed)
    return dict(zip(map(chr, alphabet.tolist()), vectors, strict=True))


@jit
def _train(
    vectors: Floats,
    outputs: Floats,
    ids: NDArray[np.int64],
    ends: NDArray[np.int64],
    keep: NDArray[np.float64],
    noise: NDArray[np.float64],
    window: int,
    epochs: int,
    seed: int,
) -> None:
    """Tell each character from noise by the mean of its neighbours' vectors. `noise` is cumulative."""
    np.random.seed(seed)
    size = vectors.shape[1]
    run, mean, change = np.empty_like(ids), np.empty(size, np.float32), np.empty(size, np.float32)
    for epoch in range(epochs):
        start = 0
        for end in ends:
            rate = _FIRST_RATE + (_LAST_RATE - _FIRST_RATE) * (epoch + start / len(ids)) / epochs
            length = 0
            for character in ids[start:end]:
                run[length] = character
                length += np.random.random() < keep[character]
            start = end
            for t in range(length if length > 1 else 0):
                reach = np.random.randint(1, window + 1)
                low, high = max(t - reach, 0), min(t + reach + 1, length)
                mean[:] = change[:] = 0
                for near in range(low, high):
                    for k in range(size if near != t else 0):
                        mean[k] += vectors[run[near], k] / (high - low - 1)
                for draw in range(1 + _NEGATIVES):
                    target = np.searchsorted(noise, np.random.random()) if draw else run[t]
                    if draw == 0 or target != run[t]:
                        _tell_apart(outputs[target], mean, change, draw == 0, rate)
                for near in range(low, high):
                    for k in range(size if near != t else 0):
                        vectors[run[near], k] += change[k]


@jit
def _tell_apart(output: Floats, mean: Floats, change: Floats, is_true: bool, rate: float) -> None:
    """One step of logistic regression. What the neighbours should move by is added to `change`."""
    score = np.float32(0)
    for k in range(len(mean)):
        score += output[k] * mean[k]
    step = np.float32(rate * (is_true - 1 / (1 + np.exp(-score))))
    for k in range(len(mean)):
        change[k] += step * output[k]
        output[k] += step * mean[k]
