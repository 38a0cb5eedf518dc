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

SURE = 8.0
"""Log-odds beyond this, either way, settle a gap whatever the bonuses."""
GOLD = 7.0
"""The log-odds that stand for a person's label."""
ANY_WORD, FREQUENT_WORD, MIXED_SCRIPTS = 0.5, 1.0, -4 * SURE
FREQUENT = 400
"""In jieba's dictionary."""
BY_SOURCE = {"CC-CEDICT": (1.0, 2.0, 4.0), "jieba": (-2.0, -2.0, -2.0), None: (-4.0, -3.0, -6.0)}
"""For a word of 2, 3, and 4 or more Han characters, by the best list that has it."""
BY_TAG = {"m": -2.0, "s": -4.0, "f": -4.0, "d": -1.0, "c": -1.0, "r": -1.0}
"""By jieba's part of speech: numbers (一个), places (身上) and function words (并不) are often phrases."""
SHORT_VERB = 3.0
SET_PHRASE, COMMON = 6.0, 100
"""For a headword of 3 or more characters that is this common: the Treebank cuts 没关系, but readers don't."""

_HAN = regex.compile(r"\p{Han}{2,}")
_MIXED = regex.compile(r"[A-Za-z]\p{Han}|\p{Han}[A-Za-z]")
_DATE_UNIT = regex.compile(r"(?<=\d)(?=[年月日时分点号])")


@cache
def bonus(word: str) -> float:
    frequency, tag = sources.jieba_entries().get(word, (0, ""))
    source = "CC-CEDICT" if word in sources.headwords() else "jieba" if tag else None
    if source is None and _MIXED.search(word):
        return MIXED_SCRIPTS
    if len(word) > LONGEST or not _HAN.fullmatch(word):
        return ANY_WORD
    by_use = FREQUENT_WORD * (frequency >= FREQUENT) + SHORT_VERB * (tag == "v" and len(word) == 2)
    by_use += SET_PHRASE * (source == "CC-CEDICT" and len(word) > 2 and frequency >= COMMON and tag != "m")
    return ANY_WORD + BY_SOURCE[source][min(len(word), 4) - 2] + BY_TAG.get(tag, 0) + by_use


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
        starts = [end] if odds[end] > SURE else [*starts[-LONGEST:], end]
    ends = [len(text)]
    while ends[-1]:
        ends.append(best[ends[-1]][1])
    return Segmentation.from_lengths(text, np.diff(ends[::-1]))


def gold_log_odds(sentence: Segmentation) -> NDArray[np.float32]:
    """People's labels, as if they came from a teacher that is fairly sure."""
    return np.where(sentence.gaps == SPLIT, GOLD, -GOLD).astype(np.float32)
