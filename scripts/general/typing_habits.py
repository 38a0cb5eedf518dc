"""Making edited text look more like typed text: English words among the Chinese, no spaces, no last mark."""

import random

import regex

from nncorr.text.segmentation import Segmentation

UNSPACED, UNFINISHED, MIXED = 0.6, 0.3, 0.1
"""The share of the sentences that get each change."""
SHAPES = ("aaa", "aaaa", "aaaaaaa", "Aaaaa", "aAaaaa", "AA", "AAAA", "a0000", "A00", "0A", "Aaa00", "00aa")
"""The network reads letters and digits by their class, so only the shape of a foreign word matters."""

_HAN_WORD = regex.compile(r"\p{Han}{2,}")
_LETTERS = {"a": "abcdefghiklmnoprstuvw", "A": "ABCDEFGHIKLMNOPRSTUVW", "0": "0123456789"}


def as_typed(sentence: Segmentation, rng: random.Random) -> Segmentation:
    tokens = [sentence.text[start:end] for start, end in sentence.spans()]
    if rng.random() < UNFINISHED and len(tokens) > 1 and tokens[-1] in "，。；：！？":
        tokens.pop()
    words = [number for number, token in enumerate(tokens) if _HAN_WORD.fullmatch(token)]
    if words and rng.random() < MIXED:
        tokens[rng.choice(words)] = "".join(rng.choice(_LETTERS[kind]) for kind in rng.choice(SHAPES))
    if rng.random() < UNSPACED:
        return Segmentation.from_gold(filter(str.strip, tokens))
    return Segmentation.from_gold(tokens)
