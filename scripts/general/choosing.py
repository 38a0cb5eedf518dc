"""Choosing what the teacher labels. It is slow, so it gets new wordings first, and then hard clauses."""

from collections import Counter
from itertools import islice

import numpy as np
import regex

from nncorr.bases.built_in import BUILT_IN
from nncorr.runtime.model import Model
from nncorr.runtime.segmenter import Segmenter
from nncorr.text.char_classes import HAN, class_table
from nncorr.text.characters import code_points
from nncorr.text.segmentation import SPLIT, Segmentation

Span = tuple[int, int, int]
"""The number of a raw sentence, and a start and an end in it."""

NOVEL_SENTENCES = 36_864
NOVELTY = 0.25
"""A sentence is novel if this share of its pairs of Han characters is still rare."""
HARD_CHARACTERS = 650_000
CROSSING = 1.0
"""The doubt that a gap gains where the student's words and jieba's cross. One of them is plainly wrong."""
OVERHEAD = 10
"""Counted as part of each clause's length, so that fragments don't win."""
COMMON_CHARACTERS = 2500
"""A clause with a rarer character is mostly hard for being classical or a name, which teaches little."""
CHUNK = 10_000

_HAN_PAIR = regex.compile(r"\p{Han}{2}")
_CLAUSE = regex.compile(r"[^，。；：！？]{6,40}(?:[，。；：！？]|$)")


def novel_sentences(sentences: list[str]) -> list[Span]:
    """The first sentences that don't mostly repeat earlier ones."""
    counts: Counter[str] = Counter()

    def is_novel(sentence: str) -> bool:
        pairs = _HAN_PAIR.findall(sentence, overlapped=True)
        novel = bool(pairs) and sum(counts[pair] < 2 for pair in pairs) >= NOVELTY * len(pairs)
        counts.update(pairs if novel else ())
        return novel

    spans = ((number, 0, len(sentence)) for number, sentence in enumerate(sentences) if is_novel(sentence))
    return list(islice(spans, NOVEL_SENTENCES))


def hard_clauses(sentences: list[str], labelled: list[Span], student: Model) -> list[Span]:
    """The clauses with the most doubt for their length, hardest first, and each hard spot only once."""
    done = {number for number, _, _ in labelled}
    common = {character for character, _ in Counter("".join(sentences)).most_common(COMMON_CHARACTERS)}
    clauses = [
        (number, *clause.span())
        for number, sentence in enumerate(sentences)
        if number not in done
        for clause in _CLAUSE.finditer(sentence)
        if (clause.start() == 0 or sentence[clause.start() - 1] in "，。；：！？")
        and common.issuperset(clause[0])
    ]
    segmenter, rated = Segmenter(student), []
    for first in range(0, len(clauses), CHUNK):
        rated += _rate(
            segmenter, [sentences[n][start:end] for n, start, end in clauses[first : first + CHUNK]]
        )
    chosen, spots, size = [], set(), 0
    for (_, spot), clause in sorted(zip(rated, clauses, strict=True), reverse=True):
        if size < HARD_CHARACTERS and spot not in spots:
            chosen.append(clause)
            spots.add(spot)
            size += clause[2] - clause[1]
    return chosen


def _rate(segmenter: Segmenter, texts: list[str]) -> list[tuple[float, str]]:
    """For each text, its doubt for each character, and the characters around its most doubtful gap."""
    text = "\n".join(texts)
    gaps, boundaries, _ = segmenter.joined_probabilities(texts)
    ours, theirs = (
        gaps == SPLIT,
        Segmentation.from_lengths(text, BUILT_IN["jieba"]().lengths(texts)).gaps == SPLIT,
    )
    stretch = np.cumsum(ours & theirs)
    crossing = (ours & ~theirs) & np.isin(stretch, stretch[theirs & ~ours])
    han = class_table()[code_points(f" {text} ")] == HAN
    doubts = (np.minimum(boundaries, 1 - boundaries) + CROSSING * crossing) * (han[:-1] & han[1:])
    rated, start = [], 0
    for clause in texts:
        own = doubts[start : start + len(clause)]
        worst = int(own.argmax())
        rated.append(
            (min(float(own.sum()), 2.0) / (len(clause) + OVERHEAD), clause[max(worst - 2, 0) : worst + 2])
        )
        start += len(clause) + 1
    return rated
