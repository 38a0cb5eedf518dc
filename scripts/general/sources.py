"""The open data that the general model learns from, in simplified script."""

import os
import random
from collections import Counter
from functools import cache
from pathlib import Path

import opencc
import regex

from nncorr.text.segmentation import Segmentation

GOLD = ("gcdt-bio", "gcdt-interview", "gcdt-news", "ud-cfl", "ud-hk")
"""The sets that follow the Chinese Treebank's standard. UD GSD and PUD have much shorter words."""
NOVELTY = 0.25
"""A raw sentence is worth labelling if this share of its pairs of Han characters is still rare."""

_BRACKETS = {"-LSB-": "[", "-RSB-": "]", "-LRB-": "(", "-RRB-": ")"}
_SENTENCE = regex.compile(r"[^。！？]+[。！？]*[”」』）]?")
_HAN_PAIR = regex.compile(r"\p{Han}{2}")


def data() -> Path:
    return Path(os.environ["NNCORR_DATA"])


@cache
def converter(name: str) -> opencc.OpenCC:
    return opencc.OpenCC(name)


def simplified(text: str) -> str:
    """The text in simplified script, character for character."""
    if converter("t2s").convert(text) == text:
        return text
    converted = converter("tw2s").convert(text)
    return converted if len(converted) == len(text) else text


def gold() -> list[Segmentation]:
    """The sentences that people labelled."""
    sentences = []
    for name in GOLD:
        for line in (data() / "open_gold" / f"{name}.txt").read_text("utf-8").splitlines():
            if words := [_BRACKETS.get(word, word) for word in line.split()]:
                found = Segmentation.from_words(words)
                sentences.append(Segmentation(simplified(found.text), found.gaps))
    return sentences


def raw_sentences() -> list[str]:
    """Sentences of every genre, shuffled, less those that mostly repeat earlier ones."""
    sentences = [
        simplified(sentence.strip())
        for path in sorted((data() / "open_text").glob("*.txt"))
        for line in path.read_text("utf-8").splitlines()
        for sentence in _SENTENCE.findall(line)
    ]
    random.Random(0).shuffle(sentences)
    counts: Counter[str] = Counter()
    kept = []
    for sentence in sentences:
        pairs = _HAN_PAIR.findall(sentence, overlapped=True)
        if pairs and sum(counts[pair] < 2 for pair in pairs) >= NOVELTY * len(pairs):
            counts.update(pairs)
            kept.append(sentence)
    return kept
