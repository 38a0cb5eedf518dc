"""Episodes: small made-up projects, from which the general model learns to follow a user's own words.

An episode is a run of sentences whose standard differs from the general one in some words. The network sees
it as it will see a user's labels: through the counts of its other sentences, or through a glossary.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from general import sources
from nncorr.text.segmentation import Segmentation

SIZES = (10, 30, 100, 300, 1000)
CONSISTENCY = 0.9
"""How often a project follows its own choice for a word."""


def episodes(sentences: list[Segmentation], rng: np.random.Generator) -> Iterator[list[Segmentation]]:
    """The sentences in runs, each under a standard of its own. Each size gets as many sentences."""
    weights = 1 / np.array(SIZES)
    start = 0
    while start < len(sentences):
        end = start + rng.choice(SIZES, p=weights / weights.sum())
        yield _restyled(sentences[start:end], rng)
        start = end


def _restyled(sentences: list[Segmentation], rng: np.random.Generator) -> list[Segmentation]:
    """Split some recurring words, and join some recurring pairs of words."""
    places = [list(_places(sentence)) for sentence in sentences]
    recurring = Counter(key for found in places for key in dict.fromkeys(key for _, key in found))
    strength = rng.uniform(0.3, 1.5)
    flipped = {
        key: len(key[0]) if len(key) == 2 else _cut(key[0], rng)
        for key, count in recurring.items()
        if count > 1 and rng.random() < strength * _chance(key)
    }
    restyled = []
    for sentence, found in zip(sentences, places, strict=True):
        gaps = sentence.gaps.copy()
        for start, key in found:
            if key in flipped and rng.random() < CONSISTENCY:
                gaps[start + flipped[key]] = len(key) == 1
        restyled.append(Segmentation(sentence.text, gaps))
    return restyled


def _places(sentence: Segmentation) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Where each word that could be split starts, and each pair of words that could be joined."""
    words = [(start, sentence.text[start:end]) for start, end in sentence.spans()]
    yield from ((start, (word,)) for start, word in words if len(word) > 1 and _is_han(word))
    for (start, first), (_, second) in pairwise(words):
        if _is_han(first + second) and len(first + second) <= 5:
            yield start, (first, second)


def _is_han(text: str) -> bool:
    return all("一" <= character <= "鿿" for character in text)


def _chance(key: tuple[str, ...]) -> float:
    """How often two standards differ on such a word or pair."""
    if len(key) == 1:
        return 0.03 if len(key[0]) == 2 else 0.25
    return 0.4 if "".join(key) in sources.jieba_entries() else 0.04


def _cut(word: str, rng: np.random.Generator) -> int:
    """A gap inside the word, beside a listed part if there is one."""
    listed = sources.jieba_entries()
    parts = {cut: (word[:cut], word[cut:]) for cut in range(1, len(word))}
    return max(parts, key=lambda cut: sum(len(p) > 1 and p in listed for p in parts[cut]) + rng.random())
