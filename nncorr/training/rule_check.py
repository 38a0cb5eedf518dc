"""Finding where a corpus's own standard disagrees with the rules."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nncorr.kernels.constraints import verdict_of
from nncorr.kernels.rules import rule_constraints
from nncorr.text.characters import code_points
from nncorr.text.rules import FORBID, FORCE, PUNCTUATION, constraint
from nncorr.text.segmentation import JOIN, SPLIT, Gaps, Segmentation, join_lines

_EXAMPLE_REACH = 20
_OFTEN = 20


@dataclass(frozen=True)
class Contradiction:
    """A rule, the number of labelled gaps that it gets wrong, and the first such place.

    The example is the gold word that the rule would cut, or the two that it would join, with a space between.
    """

    rule: str
    count: int
    example: str


def contradictions(sentences: Sequence[Segmentation], names: tuple[str, ...]) -> list[Contradiction]:
    """The named rules that contradict the labels, the worst first.

    A gap counts against each rule that gets it wrong, unless a stronger rule puts it right.
    """
    joined = join_lines(sentences)
    text, gold = joined.text, joined.gaps

    def wrong(rules: tuple[str, ...]) -> NDArray[np.bool_]:
        verdicts = verdict_of(rule_constraints(text, rules))
        return ((verdicts == FORBID) & (gold == SPLIT)) | ((verdicts == FORCE) & (gold == JOIN))

    avoidable = wrong(names) & ~wrong(())
    found = []
    for name in names:
        gaps = np.flatnonzero(avoidable & wrong((name,)))
        if len(gaps):
            found.append(Contradiction(name, len(gaps), _example(text, gold, int(gaps[0]))))
    return sorted(found, key=lambda contradiction: -contradiction.count)


def attached_marks(sentences: Sequence[Segmentation]) -> str:
    """The punctuation marks that the labels make part of a word most of the time, and often."""
    joined = join_lines(sentences)
    forced = rule_constraints(joined.text, ("punctuation",)) == constraint(PUNCTUATION, FORCE)
    against, agreed = forced & (joined.gaps == JOIN), forced & (joined.gaps == SPLIT)
    codes = code_points(joined.text)
    attached, alone = Counter(codes[against[:-1] | against[1:]]), Counter(codes[agreed[:-1] & agreed[1:]])
    marks = [chr(code) for code, count in attached.items() if count >= _OFTEN and count > alone[code]]
    return "".join(sorted(mark for mark in marks if unicodedata.category(mark).startswith("P")))


def _example(text: str, gold: Gaps, gap: int) -> str:
    start, end = gap - 1, gap + 1
    while gold[start] != SPLIT and gap - start < _EXAMPLE_REACH:
        start -= 1
    while gold[end] != SPLIT and end - gap < _EXAMPLE_REACH:
        end += 1
    return text[start:gap] + (" " if gold[gap] == SPLIT else "") + text[gap:end]
