"""Finding where a corpus's own standard disagrees with the rules."""

import logging
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nncorr.bases.base import as_words
from nncorr.corpus.reading import Corpus
from nncorr.kernels.constraints import verdict_of
from nncorr.kernels.rules import rule_constraints
from nncorr.runtime.model import Model
from nncorr.text.characters import code_points
from nncorr.text.rules import FORBID, FORCE, PUNCTUATION, RULES, constraint, rule_tables
from nncorr.text.segmentation import JOIN, SPLIT, Gaps, Segmentation, join_lines

logger = logging.getLogger(__name__)

_FORMAT_1_RULES = RULES[:6]
_WORTH_A_WARNING = 0.02
"""Contradictions for each sentence. Every large corpus has a few."""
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


def starting_rules(previous: Model | None, no_rules: Iterable[str], keep: bool) -> tuple[str, ...]:
    """The rules that are left on. Those that a continued model had off stay off."""
    off = set(as_words(no_rules, "no_rules"))
    rule_tables(tuple(off))  # refuses an unknown name
    if previous is not None:
        offered = _FORMAT_1_RULES if previous.stretches is None else RULES
        off |= set(offered) - set(previous.rules) - ({"punctuation", "wide_hyphen"} if keep else set())
    return tuple(rule for rule in RULES if rule not in off)


def checked_rules(corpus: Corpus, rules: tuple[str, ...], keep: bool) -> tuple[str, ...]:
    """Where punctuation goes is a matter of standard, so there the labels win. Other rules guard text."""
    if not keep and "punctuation" in rules and (marks := attached_marks(corpus.sentences)):
        logger.warning(
            "%s mostly makes %s part of a word, so the punctuation rule is off in this model. "
            "--keep-rules keeps it.",
            corpus.name,
            marks,
        )
        rules = tuple(rule for rule in rules if rule != "punctuation")
    for found in contradictions(corpus.sentences, rules):
        if found.rule == "wide_hyphen" and not keep:
            logger.info("%s cuts codes or dates at －, so the wide_hyphen rule is off.", corpus.name)
            rules = tuple(rule for rule in rules if rule != found.rule)
            continue
        if found.count < _WORTH_A_WARNING * len(corpus.sentences):
            continue
        logger.warning(
            "%s contradicts the %s rule in %d places, such as %s. The rule wins; --no-rule %s turns it off.",
            *(corpus.name, found.rule, found.count, found.example, found.rule),
        )
    return rules
