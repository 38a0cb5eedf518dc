"""Counting a stream of text in bounded memory: every token, and more about those that may be new words."""

import functools
import heapq
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import compress

import regex

from nncorr.runtime.output.tokens import tokens
from nncorr.runtime.segmenter import Segmenter

CAPACITY = 200_000
"""The most strings in one table. A full table forgets its rarer half."""
LONGEST_WORD = 20
_CONTEXT = 8
"""An example has so many tokens at each side of the word, unless its sentence ends first."""

_NUMERALS = r"\d〇零一二两兩三四五六七八九十百千万萬亿億几幾数數"
_NUMBER = regex.compile(
    rf"第[{_NUMERALS}].*"  # 第三十章
    rf"|\d+\p{{Han}}*"  # 2008年
    rf"|[{_NUMERALS}]+分之.+"  # 百分之五
    rf"|[{_NUMERALS}][{_NUMERALS}点點余餘多]+.?"  # 三十多年
)
_SPELLING = regex.compile(r"(?=.*\p{Han})[\p{L}\p{Nd}]{2,}")
_BEFORE = regex.compile(r"(?r)[^\n\r。！？]{0,30}\Z")
_AFTER = regex.compile(r"[^\n\r。！？]{0,30}[。！？]?")


@dataclass(slots=True)
class Candidate:
    """What is known of a word that the dictionary lacks."""

    count: int = 0
    confidence: float = 0.0
    """Summed over its occurrences."""
    example: str = ""
    example_confidence: float = -1.0


class Tally:
    """Counts are exact until a table fills up. After that a rare string's may be too low."""

    def __init__(self, segmenter: Segmenter, known: Container[str], capacity: int = CAPACITY) -> None:
        self.tokens: Counter[str] = Counter()
        self.candidates: dict[str, Candidate] = {}
        self.neighbours: Counter[tuple[str, int, str]] = Counter()
        """By a candidate, a side (-1 or 1), and a word of one character next to it there."""
        self.total = 0
        """How many tokens the text had."""
        self._segmenter, self._capacity = segmenter, capacity
        self._is_candidate = functools.lru_cache(capacity // 2)(functools.partial(_is_candidate, known))

    def add(self, texts: Sequence[str]) -> None:
        """Segment and count these texts."""
        gaps, _, confidences = self._segmenter.joined_probabilities(texts)
        found = tokens("\n".join(texts), gaps)
        counts = {token: count for token, count in Counter(found).items() if len(token) <= LONGEST_WORD}
        self.tokens.update(counts)
        self.total += len(found)
        new = set(filter(self._is_candidate, counts))
        places = list(compress(range(len(found)), map(new.__contains__, found)))
        found.append("\n")  # the neighbour of the last token, and of the first
        for place, confidence in zip(places, confidences[places].tolist(), strict=True):
            word = found[place]
            candidate = self.candidates.get(word) or self.candidates.setdefault(word, Candidate())
            candidate.count += 1
            candidate.confidence += confidence
            if confidence > candidate.example_confidence:
                candidate.example, candidate.example_confidence = _example(found, place), confidence
            for side in (-1, 1):
                if len(neighbour := found[place + side]) == 1 and neighbour.isalpha():
                    self.neighbours[word, side, neighbour] += 1
        self._forget()

    def _forget(self) -> None:
        kept = self._capacity // 2
        if len(self.tokens) > self._capacity:
            self.tokens = Counter(dict(self.tokens.most_common(kept)))
        if len(self.neighbours) > self._capacity:
            self.neighbours = Counter(dict(self.neighbours.most_common(kept)))
        if len(self.candidates) > self._capacity:
            self.candidates = dict(heapq.nlargest(kept, self.candidates.items(), lambda item: item[1].count))


def _is_candidate(known: Container[str], token: str) -> bool:
    """Chinese characters, perhaps with letters and digits, that are no number and no known word."""
    return bool(_SPELLING.fullmatch(token)) and token not in known and not _NUMBER.fullmatch(token)


def _example(found: list[str], place: int) -> str:
    before, after = (
        "".join(found[max(0, place - _CONTEXT) : place]),
        "".join(found[place + 1 : place + 1 + _CONTEXT]),
    )
    return (_BEFORE.findall(before)[0] + found[place] + _AFTER.findall(after)[0]).strip()
