"""What a result was made from: the corpora's sizes and the libraries' versions."""

import platform
from collections.abc import Sequence
from importlib import metadata
from typing import Any

from nncorr import __version__
from nncorr.experiments.common import quoted
from nncorr.text.segmentation import Segmentation

_LIBRARIES = ("tensorflow", "keras", "tensorflow-addons", "python-crfsuite", "gensim", "numpy", "rjieba")


def versions() -> dict[str, str]:
    """Of nncorr, Python, and those of the libraries that train which are installed."""
    installed = {name: found.version for name in _LIBRARIES for found in metadata.distributions(name=name)}
    return {"nncorr": __version__, "python": platform.python_version(), **installed}


def size_of(sentences: Sequence[Segmentation]) -> dict[str, int]:
    """Whitespace isn't counted."""
    words = [word for sentence in sentences for word in sentence.words()]
    return {"lines": len(sentences), "words": len(words), "characters": sum(map(len, words))}


def size_notes(sizes: dict[str, dict[str, Any]]) -> list[str]:
    """A sentence for each part of a corpus, `sizes[corpus][part]`, that isn't the published size."""
    notes = []
    for corpus, parts in sizes.items():
        for part, published in quoted.WORDS.get(corpus, {}).items():
            words = parts[part]["words"]
            if words != published:
                notes.append(
                    f"The {part} set of {corpus} isn't the published size: it has {words:,} words, "
                    f"{words / published:.1%} of {published:,}."
                    + " It is partial, so its scores can't be compared with the paper's."
                    * is_partial(corpus, part, words)
                )
    return notes


def is_partial(corpus: str, part: str, words: int) -> bool:
    """Whether more than a twentieth of the published words are missing."""
    return words < 0.95 * quoted.WORDS.get(corpus, {}).get(part, 0)
