"""Character embeddings from unlabelled text, by gensim's CBOW, or by ours where gensim isn't installed."""

import importlib.util
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from nncorr.runtime.model import Floats, Network
from nncorr.text.char_classes import CLASSES
from nncorr.text.characters import normalise
from nncorr.text.pieces import pieces
from nncorr.training.neural.plain_cbow import plain_cbow

_LONGEST_SENTENCE = 10_000  # gensim ignores the rest of a longer one
_CHARACTERS_TO_SEE = 3_000_000
_MAX_EPOCHS = 30
_WINDOW = 2


def cbow(texts: Iterable[str], size: int, seed: int) -> dict[str, Floats]:
    """A vector for each character. One worker keeps it reproducible."""
    runs = [run[a:b] for text in texts for run in text.split() for a, b in pieces(run, _LONGEST_SENTENCE)]
    epochs = min(_MAX_EPOCHS, 1 + _CHARACTERS_TO_SEE // sum(map(len, runs)))
    if not importlib.util.find_spec("gensim"):
        return plain_cbow(runs, size, _WINDOW, epochs, seed)
    from gensim.models import Word2Vec

    # gensim reads a string as its characters, but warns if the first sentence is one.
    sentences = [list(runs[0]), *runs[1:]]
    model = Word2Vec(
        sentences, vector_size=size, window=_WINDOW, min_count=1, epochs=epochs, workers=1, seed=seed
    )
    return dict(zip(model.wv.index_to_key, model.wv.vectors, strict=True))


def pretrained(network: Network, texts: Iterable[str], seed: int, keep: int = 0) -> Network:
    """The network with CBOW vectors as the embeddings of the texts' characters.

    The first `keep` characters are already trained. They stay, and the others' vectors are mapped into
    their space by the linear map that fits them best.
    """
    embeddings = network.embeddings.copy()
    size = embeddings.shape[1]
    variants = str.maketrans(network.variants[::2], network.variants[1::2])
    found = cbow((normalise(text).translate(variants) for text in texts), size, seed)
    characters = list(map(chr, network.alphabet.tolist()))
    rows = CLASSES + np.flatnonzero([character in found for character in characters])
    vectors = np.array([found[characters[row - CLASSES]] for row in rows], np.float32).reshape(-1, size)
    old = rows < CLASSES + keep
    if keep:
        vectors = vectors @ np.linalg.solve(
            vectors[old].T @ vectors[old] + np.eye(size), vectors[old].T @ embeddings[rows[old]]
        )
    embeddings[rows[~old]] = vectors[~old]
    return replace(network, embeddings=embeddings)
