"""Character embeddings from unlabelled text, by gensim's CBOW."""

from collections.abc import Iterable
from dataclasses import replace

from gensim.models import Word2Vec

from nncorr.runtime.model import Floats, Network
from nncorr.text.alphabet import CLASSES
from nncorr.text.characters import fold
from nncorr.text.pieces import pieces

_LONGEST_SENTENCE = 10_000  # gensim ignores the rest of a longer one
_CHARACTERS_TO_SEE = 3_000_000
_MAX_EPOCHS = 30


def cbow(texts: Iterable[str], size: int, seed: int) -> dict[str, Floats]:
    """A vector for each width-folded character. One worker keeps it reproducible."""
    runs = [
        run[a:b] for text in texts for run in fold(text).split() for a, b in pieces(run, _LONGEST_SENTENCE)
    ]
    epochs = min(_MAX_EPOCHS, 1 + _CHARACTERS_TO_SEE // sum(map(len, runs)))
    model = Word2Vec(runs, vector_size=size, window=2, min_count=1, epochs=epochs, workers=1, seed=seed)
    return dict(zip(model.wv.index_to_key, model.wv.vectors, strict=True))


def pretrained(network: Network, texts: Iterable[str], seed: int) -> Network:
    """The network with CBOW vectors as the embeddings of the texts' characters."""
    embeddings = network.embeddings.copy()
    vectors = cbow(texts, embeddings.shape[1], seed)
    for row, code in enumerate(network.alphabet.tolist(), CLASSES):
        embeddings[row] = vectors.get(chr(code), embeddings[row])
    return replace(network, embeddings=embeddings)
