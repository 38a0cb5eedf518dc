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

_SHARES = 5
_COUNTS = (2, 4, 10)
_FREQUENCIES = (3, 4, 10, 40, 200, 1000, 5000)
_PARTS_OF_SPEECH = (
    "n", "nr", "nrt nrfg", "ns", "nt", "nz j", "v vd vi vq", "vn an", "a ad", "b z", "d df", "i", "l",
    "m mq q", "t", "r rr rz", "s f", "c p",
)  # fmt: skip
_PART = {tag: number for number, tags in enumerate(_PARTS_OF_SPEECH, 1) for tag in tags.split()}


def labelled_value(
    seen: NDArray[np.int64], word: NDArray[np.int64], split: NDArray[np.int64]
) -> NDArray[np.uint8]:
    """For strings that occur `seen` times, of which `word` as a word and `split` with a boundary inside."""

    def level(count: NDArray[np.int64]) -> NDArray[np.int64]:
        share = count / np.maximum(seen, 1)
        return (share > 0) + np.digitize(share, (1 / 3, 2 / 3, 0.97))

    return (1 + (np.digitize(seen, _COUNTS) * _SHARES + level(word)) * _SHARES + level(split)).astype(
        np.uint8
    )


def general_value(frequency: int, tag: str) -> int:
    """For an entry of a dictionary with jieba's frequencies and parts of speech."""
    return 1 + _PART.get(tag, 0) * (len(_FREQUENCIES) + 1) + sum(frequency >= step for step in _FREQUENCIES)


def _attributes() -> Floats:
    meanings: list[dict[int, dict[str, float]]] = [{}, {}, {}]
    kinds = product(range(len(_COUNTS) + 1), range(_SHARES), range(_SHARES))
    for value, (count, word, split) in enumerate(kinds, 1):
        shares = {"word": word / (_SHARES - 1), "split": split / (_SHARES - 1)}
        shares["inside"] = max(0, 1 - sum(shares.values()))
        sure = {f"often {name}": share * count / len(_COUNTS) for name, share in shares.items()}
        meanings[LABELLED][value] = shares | sure | {"ever a word": float(word > 0)}
        old = {f"inherited {name}": share for name, share in shares.items()}
        meanings[LABELLED][value + INHERITED] = meanings[LABELLED][value] | old
    for value, (part, level) in enumerate(
        product(range(len(_PARTS_OF_SPEECH) + 1), range(len(_FREQUENCIES) + 1)), 1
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
