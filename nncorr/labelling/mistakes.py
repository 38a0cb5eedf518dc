"""Finding likely mistakes in labelled sentences, from the other labels and from a model's doubts.

Offsets here count a sentence's characters without its whitespace.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from math import log, log1p
from typing import NamedTuple

import numpy as np

from nncorr.evaluation.conflicts import bare, conflicting_copies
from nncorr.runtime.model import Floats
from nncorr.text.characters import code_points, is_space
from nncorr.text.segmentation import JOIN, SPLIT, UNKNOWN, Gaps, Segmentation

COPY, STRING, MODEL = "copy", "string", "model"
LONGEST_STRING = 12
PROPOSAL_WEIGHT, LABEL_WEIGHT = 1.0, 2.0
"""What other places with either cut are worth beside the model. A slip is seldom made twice."""
STRANGE_WORD, MANY_GAPS = 2.0, 2.0
"""A slip tends to leave a word that nobody has seen, and to be at one gap only."""
LEAST_SCORE = 4.0
OUTVOTED = 2
"""With so many times as many places against it, a cut is listed at any score above 0."""
_SUREST = 1e-7

Cut = bytes
"""The flags of the gaps inside a string."""


class Finding(NamedTuple):
    """A stretch of a sentence, given by its index, that should probably be cut as `cut`."""

    sentence: int
    start: int
    end: int
    cut: Cut
    kind: str
    score: float
    """The evidence for the proposal, as log odds."""
    for_proposal: int
    """How many other sentences, or copies of this one, cut the string as proposed."""
    for_label: int
    witness: int | None
    """One of the sentences that cut it as proposed."""


class _Sentence(NamedTuple):
    text: str
    labels: Gaps
    filled: Gaps
    """The labels, with the model's choice where there is none."""
    odds: Floats
    """The model's log odds of a boundary at each gap."""


def find_mistakes(
    sentences: Sequence[Segmentation], probabilities: Sequence[Floats], dictionary: Container[str] = ()
) -> list[Finding]:
    """Likeliest first. Each sentence's `probabilities` come from a model that didn't learn it.

    Copies that differ come before all else, since one of them is surely wrong.
    """
    squeezed = [_squeezed(*pair) for pair in zip(sentences, probabilities, strict=True)]
    conflicts = [found for group in conflicting_copies(sentences) for found in _conflicts(squeezed, group)]
    ranked = sorted(
        conflicts + _doubts(squeezed, dictionary), key=lambda found: (found.kind != COPY, -found.score)
    )
    return list(_compatible(ranked, squeezed))


def _compatible(ranked: list[Finding], sentences: list[_Sentence]) -> Iterator[Finding]:
    """The findings that neither repeat, contradict nor undo an earlier one."""
    spots: defaultdict[str, set[tuple[int, int, Cut]]] = defaultdict(set)
    changes, listed = set(), set()
    for found in ranked:
        text, _, filled, _ = sentences[found.sentence]
        spot, string = (found.start, found.end, found.cut), text[found.start : found.end]
        own = filled[found.start + 1 : found.end].tobytes()
        overlaps = any(start < found.end and found.start < end for start, end, _ in spots[text] - {spot})
        undoes = (string, found.cut, own) in changes
        if found.kind == COPY or not (overlaps or undoes or (found.sentence, spot) in listed):
            listed.add((found.sentence, spot))
            spots[text].add(spot)
            changes.add((string, own, found.cut))
            yield found


def _squeezed(sentence: Segmentation, probabilities: Floats) -> _Sentence:
    kept = np.append(~is_space(code_points(sentence.text)), True)
    chances = probabilities[kept].astype(np.float64).clip(_SUREST, 1 - _SUREST)
    odds, labels = np.log(chances / (1 - chances)).astype(np.float32), sentence.squeezed().gaps
    return _Sentence(bare(sentence.text), labels, np.where(labels == UNKNOWN, odds > 0, labels), odds)


def _conflicts(sentences: list[_Sentence], group: list[int]) -> Iterator[Finding]:
    """The copies vote on each gap, and the model breaks a tie."""
    copies = [sentences[index] for index in group]
    labels = np.array([copy.labels for copy in copies])
    lead = (labels == SPLIT).sum(axis=0) - (labels == JOIN).sum(axis=0)
    agreed = np.where(lead == 0, sum(copy.odds for copy in copies) > 0, lead > 0).astype(np.uint8)
    for index, copy in zip(group, copies, strict=True):
        for start, end, cut in _differences(copy, np.where(copy.labels == UNKNOWN, copy.filled, agreed)):
            inside = slice(start + 1, end)
            changed = start + 1 + np.flatnonzero(copy.filled[inside] != agreed[inside])
            first = changed[copy.labels[changed] != UNKNOWN][0]
            others = np.compress(labels[:, first] == agreed[first], group).tolist()
            alike = int(np.count_nonzero(labels[:, first] == copy.labels[first])) - 1
            score = _odds(copy, start, cut) + _evidence(len(others), alike)
            yield Finding(index, start, end, cut, COPY, score, len(others), alike, others[0])


def _doubts(sentences: list[_Sentence], dictionary: Container[str]) -> list[Finding]:
    """Each place where the model, or another place with the same string, has another cut."""
    proposals = {
        (index, *difference)
        for index, sentence in enumerate(sentences)
        for difference in _differences(sentence, (sentence.odds > 0).astype(np.uint8))
    }
    strings = {sentences[index].text[start:end] for index, start, end, _ in proposals}
    words = Counter(word for sentence in sentences for word in _words(sentence.text, sentence.filled))
    strings.update(words)
    places = [list(_places(sentence, strings)) for sentence in sentences]

    # A sentence that is in the corpus twice is one piece of evidence.
    distinct = {(sentence.text, sentence.labels.tobytes()): index for index, sentence in enumerate(sentences)}
    counts: defaultdict[str, Counter[Cut]] = defaultdict(Counter)
    witnesses: dict[tuple[str, Cut], int] = {}
    for index in distinct.values():
        text, labels, _, _ = sentences[index]
        for start, end in places[index]:
            cut = labels[start + 1 : end].tobytes()
            if UNKNOWN not in cut:
                counts[text[start:end]][cut] += 1
                witnesses.setdefault((text[start:end], cut), index)
    for index, sentence in enumerate(sentences):
        for start, end in places[index]:
            cuts = counts[sentence.text[start:end]]
            if len(cuts) > 1:
                own = sentence.filled[start + 1 : end].tobytes()
                proposals.update(
                    (index, start, end, cut) for cut in cuts if cut != own and cuts[cut] >= cuts[own]
                )

    findings = []
    for index, start, end, cut in sorted(proposals):
        sentence = sentences[index]
        string = sentence.text[start:end]
        others, alike = (
            counts[string][cut],
            max(counts[string][sentence.labels[start + 1 : end].tobytes()] - 1, 0),
        )
        score = _odds(sentence, start, cut) + _evidence(others, alike)
        labelled = _words(string, sentence.filled[start : end + 1])
        score += STRANGE_WORD * any(words[word] < 2 and word not in dictionary for word in labelled)
        if score >= LEAST_SCORE or (score > 0 and others >= OUTVOTED * (alike + 1)):
            kind = STRING if others > alike else MODEL
            findings.append(
                Finding(index, start, end, cut, kind, score, others, alike, witnesses.get((string, cut)))
            )
    return findings


def _evidence(for_proposal: int, for_label: int) -> float:
    """What the counts of the two cuts add to the model's log odds."""
    return PROPOSAL_WEIGHT * log1p(2 * for_proposal) - LABEL_WEIGHT * log1p(2 * for_label)


def _odds(sentence: _Sentence, start: int, cut: Cut) -> float:
    """The model's log odds against the label that it doubts most, less if the cut would change several."""
    inside = slice(start + 1, start + 1 + len(cut))
    proposed, labels, odds = np.frombuffer(cut, np.uint8), sentence.labels[inside], sentence.odds[inside]
    against = np.where(proposed == SPLIT, odds, -odds)[(labels != proposed) & (labels != UNKNOWN)]
    return float(against.max()) - MANY_GAPS * log(len(against)) if len(against) else -np.inf


def _differences(sentence: _Sentence, other: Gaps) -> Iterator[tuple[int, int, Cut]]:
    """The shortest stretches that are whole words in both and are cut differently, with the other's cut."""
    ours, theirs = sentence.filled.tobytes(), other.tobytes()
    for start, end in pairwise(_boundaries(sentence.filled & other)) if ours != theirs else ():
        if ours[start + 1 : end] != theirs[start + 1 : end]:
            yield start, end, theirs[start + 1 : end]


def _places(sentence: _Sentence, strings: set[str]) -> Iterator[tuple[int, int]]:
    """Where one of the strings is one or more whole words."""
    boundaries = _boundaries(sentence.filled)
    for number, start in enumerate(boundaries):
        for end in boundaries[number + 1 : number + 1 + LONGEST_STRING]:
            if end - start > LONGEST_STRING:
                break
            if end - start > 1 and sentence.text[start:end] in strings:
                yield start, end


def _words(text: str, gaps: Gaps) -> Iterator[str]:
    return (text[start:end] for start, end in pairwise(_boundaries(gaps)))


def _boundaries(gaps: Gaps) -> list[int]:
    return np.flatnonzero(gaps).tolist()
