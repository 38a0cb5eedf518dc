"""The default recipe's word lists: what a word's value in each means, as attributes for the network."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from nncorr.runtime.model import Floats

LABELLED, GENERAL, LEXICON = range(3)
"""Strings counted in labelled text; a general dictionary; the user's own words."""

INHERITED = 128
"""Marks a labelled string that comes from the starting model, and that the new labels never show."""
USER_WORD, FOUND_WORD = 1, 2
FOUND_LEVELS = 8

_PARTS = 6
_SHARES = [(word, split) for word in range(_PARTS + 1) for split in range(_PARTS + 1 - word)]
"""How often a string is a word and how often it is cut, in sixths."""
_SHARE_NUMBERS = np.zeros((_PARTS + 1, _PARTS + 1), int)
_SHARE_NUMBERS[tuple(np.transpose(_SHARES))] = range(len(_SHARES))
_COUNTS = (2, 4, 10)
_FREQUENCIES = (3, 4, 10, 40, 200, 1000, 5000)
_TAG_GROUPS = (
    "n", "nr", "nrt nrfg", "ns", "nt", "nz j", "v vd vi vq", "vn an", "a ad", "b z", "d df", "i", "l",
    "m mq q", "t", "r rr rz", "s f", "c p",
)  # fmt: skip
_GROUP = {tag: number for number, tags in enumerate(_TAG_GROUPS, 1) for tag in tags.split()}


def labelled_value(
    seen: NDArray[np.int64], word: NDArray[np.int64], split: NDArray[np.int64]
) -> NDArray[np.uint8]:
    """For strings that occur `seen` times, of which `word` as a word and `split` with a boundary inside."""
    words, splits = (np.rint(_PARTS * count / np.maximum(seen, 1)).astype(int) for count in (word, split))
    words = np.maximum(words, word > 0)
    share = _SHARE_NUMBERS[words, np.minimum(splits, _PARTS - words)]
    return (1 + np.digitize(seen, _COUNTS) * len(_SHARES) + share).astype(np.uint8)


def general_value(frequency: int, tag: str) -> int:
    """For an entry of a dictionary with jieba's frequencies and parts of speech."""
    return 1 + _GROUP.get(tag, 0) * (len(_FREQUENCIES) + 1) + sum(frequency >= step for step in _FREQUENCIES)


def _attributes() -> Floats:
    meanings: list[dict[int, dict[str, float]]] = [{}, {}, {}]
    for value, (count, (word, split)) in enumerate(product(range(len(_COUNTS) + 1), _SHARES), 1):
        shares = {"word": word / _PARTS, "split": split / _PARTS}
        shares["inside"] = max(0, 1 - sum(shares.values()))
        sure = {f"often {name}": share * count / len(_COUNTS) for name, share in shares.items()}
        meanings[LABELLED][value] = shares | sure | {"ever a word": float(word > 0)}
        old = {f"inherited {name}": share for name, share in shares.items()}
        meanings[LABELLED][value + INHERITED] = meanings[LABELLED][value] | old
    for value, (part, level) in enumerate(
        product(range(len(_TAG_GROUPS) + 1), range(len(_FREQUENCIES) + 1)), 1
    ):
        meanings[GENERAL][value] = {"listed": 0.5, "frequent": level / len(_FREQUENCIES), f"part {part}": 0.5}
    # A user's word borrows the weights of a listed and sometimes labelled one, so it helps from the start.
    meanings[LEXICON][USER_WORD] = {"listed": 0.5, "word": 0.5, "user": 1.0}
    for level in range(FOUND_LEVELS):
        strength = (level + 1) / FOUND_LEVELS
        meanings[LEXICON][FOUND_WORD + level] = {"word": strength / 4, "found": strength}
    names = list(
        dict.fromkeys(name for channel in meanings for meaning in channel.values() for name in meaning)
    )
    table = np.zeros((len(meanings), 256, len(names)), np.float32)
    for channel, values in enumerate(meanings):
        for value, meaning in values.items():
            table[channel, value, [names.index(name) for name in meaning]] = list(meaning.values())
    return table


ATTRIBUTES = _attributes()
