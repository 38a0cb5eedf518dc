"""The default recipe's word lists: what a word's value in each means, as attributes for the network."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from nncorr.runtime.model import Floats
from nncorr.text.word_list import WordList

LABELLED, GENERAL, LEXICON = range(3)
"""Strings counted in labelled text; a general dictionary; the user's own words."""

INHERITED = 128
"""Marks a string whose value comes from the general model, because the user's labels never show it."""
USER_WORD, FOUND_WORD = 1, 2
FOUND_LEVELS = 8

_PARTS = 6
_SHARES = [(word, split) for word in range(_PARTS + 1) for split in range(_PARTS + 1 - word)]
"""How often a string is a word and how often it is cut, in sixths."""
_SHARE_NUMBERS = np.zeros((_PARTS + 1, _PARTS + 1), int)
_SHARE_NUMBERS[tuple(np.transpose(_SHARES))] = range(len(_SHARES))
_COUNTS = (2, 4, 10)
_TYPICAL_COUNTS = (1, 2, 6, 30)
_FREQUENCIES = (4, 12, 60, 400, 3000)
_TAG_GROUPS = (
    "n", "nr", "nrt nrfg", "ns", "nt", "nz j", "v vd vi vq", "vn an", "a ad", "b z", "d df", "i", "l",
    "m mq q", "t", "r rr rz", "s f", "c p",
)  # fmt: skip
_GROUP = {tag: number for number, tags in enumerate(_TAG_GROUPS, 1) for tag in tags.split()}

LAST_JIEBA_WORD = (len(_TAG_GROUPS) + 1) * (len(_FREQUENCIES) + 1) * 2
"""In the general list, jieba's words have the values up to this one. An even one is in CC-CEDICT too."""
HEADWORD, TERM = LAST_JIEBA_WORD + 1, LAST_JIEBA_WORD + 2
"""The values of the words that jieba lacks: headwords of CC-CEDICT, and terms of THUOCL."""


def labelled_value(
    seen: NDArray[np.int64], word: NDArray[np.int64], split: NDArray[np.int64]
) -> NDArray[np.uint8]:
    """For strings that occur `seen` times, of which `word` as a word and `split` with a boundary inside."""
    words, splits = (np.rint(_PARTS * count / np.maximum(seen, 1)).astype(int) for count in (word, split))
    words = np.maximum(words, word > 0)
    share = _SHARE_NUMBERS[words, np.minimum(splits, _PARTS - words)]
    return (1 + np.digitize(seen, _COUNTS) * len(_SHARES) + share).astype(np.uint8)


def typical_counts(values: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Roughly the inverse of `labelled_value`, as [string, (seen, word, split)]. Inherited values give 0."""
    levels, shares = np.divmod(values.astype(int) % INHERITED - 1, len(_SHARES))
    seen = np.take(_TYPICAL_COUNTS, levels, mode="clip") * (values < INHERITED)
    return np.column_stack([seen, np.rint(np.array(_SHARES)[shares] * seen[:, None] / _PARTS)]).astype(
        np.uint32
    )


def general_value(frequency: int, tag: str, headword: bool) -> int:
    """For an entry of jieba's dictionary, with its frequency and part of speech."""
    level = sum(frequency >= step for step in _FREQUENCIES)
    return 1 + (_GROUP.get(tag, 0) * (len(_FREQUENCIES) + 1) + level) * 2 + headword


def jieba_words(general: WordList) -> WordList:
    """The general list with nothing left of its other sources."""
    values = general.as_dict().items()
    return WordList.of({word: value - 1 + value % 2 for word, value in values if value <= LAST_JIEBA_WORD})


def _attributes() -> Floats:
    meanings: list[dict[int, dict[str, float]]] = [{}, {}, {}]
    for value, (count, (word, split)) in enumerate(product(range(len(_COUNTS) + 1), _SHARES), 1):
        shares = {"word": word / _PARTS, "split": split / _PARTS}
        shares["inside"] = max(0, 1 - sum(shares.values()))
        sure = {f"often {name}": share * count / len(_COUNTS) for name, share in shares.items()}
        meanings[LABELLED][value] = shares | sure | {"ever a word": float(word > 0)}
        old = {f"inherited {name}": share for name, share in shares.items()}
        meanings[LABELLED][value + INHERITED] = meanings[LABELLED][value] | old
    entries = product(range(len(_TAG_GROUPS) + 1), range(len(_FREQUENCIES) + 1), (0, 0.5))
    for value, (part, level, headword) in enumerate(entries, 1):
        frequent = level / len(_FREQUENCIES)
        meanings[GENERAL][value] = {
            "listed": 0.5,
            "frequent": frequent,
            f"part {part}": 0.5,
            "headword": headword,
        }
    meanings[GENERAL][HEADWORD] = {"listed": 0.5, "headword": 0.5, "not in jieba": 0.5}
    meanings[GENERAL][TERM] = {"listed": 0.5, "not in jieba": 0.5}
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
