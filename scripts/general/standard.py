"""The general model's standard: the teacher's boundaries, drawn towards the words of dictionaries.

The teacher follows the Chinese Treebank, which joins some strings that no dictionary lists and that other
standards cut. So each word gets a bonus, in nats, and the best-scoring words are kept. The bonuses were
chosen on the dev sets.
"""

from functools import cache

import numpy as np
import regex
from numpy.typing import NDArray

from general import sources
from nncorr.text.segmentation import SPLIT, Segmentation
from nncorr.text.word_list import LONGEST

SURE = 12.0
"""No word holds a gap whose log-odds of a boundary are higher."""
GOLD = 7.0
BONUS = {
    "word": 1.0,
    "unlisted 2": -4.0,
    "unlisted 3": -3.0,
    "unlisted 4": -5.0,
    "headword": 1.0,
    "only in jieba": -2.0,
    "short verb": 3.0,
    "number": -2.0,
    "place": -2.0,
    "mixed scripts": -3 * SURE,
}

_HAN = regex.compile(r"\p{Han}{2,}")
_MIXED = regex.compile(r"[A-Za-z]\p{Han}|\p{Han}[A-Za-z]")
_DATE_UNIT = regex.compile(r"(?<=\d)(?=[年月日时分点号])")


@cache
def bonus(word: str) -> float:
    _, tag = sources.jieba_entries().get(word, (0, ""))
    if _MIXED.search(word) and not tag and word not in sources.headwords():
        return BONUS["mixed scripts"]
    if len(word) > LONGEST or not _HAN.fullmatch(word):
        return BONUS["word"]
    kinds = {
        "word": True,
        f"unlisted {min(len(word), 4)}": not tag and word not in sources.headwords(),
        "headword": word in sources.headwords(),
        "only in jieba": tag and word not in sources.headwords(),
        "short verb": tag == "v" and len(word) == 2,
        "number": tag == "m",
        "place": tag in ("s", "f"),
    }
    return sum(BONUS[kind] for kind, holds in kinds.items() if holds)


def best_words(text: str, log_odds: NDArray[np.float32]) -> Segmentation:
    """The segmentation with the highest sum of its boundaries' log-odds and its words' bonuses."""
    read, odds = sources.as_read(text), log_odds.tolist()
    for unit in _DATE_UNIT.finditer(read):  # 2024 年, as jieba and most corpora have it
        odds[unit.start()] = 2 * SURE
    for change in _MIXED.finditer(read, overlapped=True):
        odds[change.start() + 1] = max(odds[change.start() + 1], 0)
    gaps = [gap for gap, score in enumerate(odds) if score > -SURE or gap in (0, len(text))]
    best = {0: (0.0, 0)}
    starts = [0]
    for end in gaps[1:]:
        best[end] = max((best[start][0] + odds[end] + bonus(read[start:end]), start) for start in starts)
        starts = [end] if odds[end] > SURE else [*starts, end]
    ends = [len(text)]
    while ends[-1]:
        ends.append(best[ends[-1]][1])
    return Segmentation.from_lengths(text, np.diff(ends[::-1]))


def gold_log_odds(sentence: Segmentation) -> NDArray[np.float32]:
    """People's labels, as if they came from a teacher that is fairly sure."""
    return np.where(sentence.gaps == SPLIT, GOLD, -GOLD).astype(np.float32)
