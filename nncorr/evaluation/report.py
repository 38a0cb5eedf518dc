"""What the report page shows of the words and sentences behind the scores. Its size is bounded."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from nncorr.evaluation.scores import Counts, Flags, end_to_end
from nncorr.text.segmentation import Segmentation

WORDS_SHOWN = 20
MOST_CHARACTERS = 2_000_000
"""How much of the gold's text a page holds. A character takes 4 bytes."""
_CONTEXT = 12


class System(NamedTuple):
    """A segmenter's answers, and for each gold word whether it was found."""

    sentences: Sequence[Segmentation]
    found: Flags


class CommonWord(NamedTuple):
    """A gold word, how often it was cut wrongly, and the first such cut with the place of its start."""

    text: str
    times: int
    cut: list[str]
    start: int


class WordListing(NamedTuple):
    """The commonest words of one kind, and how many different ones there are."""

    shown: list[CommonWord]
    total: int


class Details(NamedTuple):
    """The words by kind (fixed, broken, missed), and the sentences that fit on the page."""

    words: dict[str, WordListing]
    sentences: list[tuple[int, str, str]]
    """A number, a text without whitespace, and a digit for each character that says who ends a word there:
    the sum of 1 for the gold, 2 for the model and 4 for the base."""
    left_out: int


def report_details(
    gold: Sequence[Segmentation], numbers: Sequence[int], model: System, base: System | None
) -> Details:
    """`numbers` are what the page calls the gold's sentences."""
    whole, edges = end_to_end(gold, "gold")
    text, truth = whole.text, np.flatnonzero(whole.gaps)
    ours = end_to_end(model.sentences, "prediction")[0].gaps
    ends = whole.gaps + 2 * ours
    kinds = {"missed": (~model.found, ours)}
    if base is not None:
        theirs = end_to_end(base.sentences, "prediction")[0].gaps
        ends += 4 * theirs
        kinds = {
            "fixed": (model.found & ~base.found, theirs),
            "broken": (~model.found & base.found, ours),
            "missed": (~model.found & ~base.found, ours),
        }
    words = {
        kind: _commonest(text, truth, chosen, np.flatnonzero(culprit))
        for kind, (chosen, culprit) in kinds.items()
    }

    examples = [word.start for listing in words.values() for word in listing.shown]
    wrong = truth[:-1][np.any([chosen for chosen, _ in kinds.values()], axis=0)]
    kept = _fitting(edges, np.concatenate([examples, wrong, truth[:-1]]))
    digits = (ends[1:] + ord("0")).astype(np.uint8).tobytes().decode()
    spans = list(pairwise(edges.tolist()))
    sentences = [(numbers[i], text[slice(*spans[i])], digits[slice(*spans[i])]) for i in kept]
    return Details(words, sentences, int(np.count_nonzero(np.diff(edges))) - len(kept))


def _commonest(text: str, truth: Counts, chosen: Flags, culprit: Counts) -> WordListing:
    counts: Counter[str] = Counter()
    starts: dict[str, int] = {}
    for start, end in compress(pairwise(truth.tolist()), chosen):
        counts[text[start:end]] += 1
        starts.setdefault(text[start:end], start)
    shown = [
        CommonWord(word, times, _cut(text, culprit, starts[word], starts[word] + len(word)), starts[word])
        for word, times in counts.most_common(WORDS_SHOWN)
    ]
    return WordListing(shown, len(counts))


def _cut(text: str, cuts: Counts, start: int, end: int) -> list[str]:
    """The words that overlap start:end. What lies far from the start becomes an ellipsis."""
    low, high = start - _CONTEXT, start + 2 * _CONTEXT
    around = cuts[np.searchsorted(cuts, start, "right") - 1 : np.searchsorted(cuts, min(end, high)) + 1]
    return [
        "…" * (left < low) + text[max(left, low) : min(right, high)] + "…" * (right > high)
        for left, right in pairwise(around.tolist())
    ]


def _fitting(edges: Counts, wanted: Counts) -> list[int]:
    """The sentences that hold these places, the most wanted first, as far as there is room for them."""
    sizes, room, kept = np.diff(edges).tolist(), MOST_CHARACTERS, []
    for index in dict.fromkeys((np.searchsorted(edges, wanted, "right") - 1).tolist()):
        if sizes[index] <= room:
            room -= sizes[index]
            kept.append(index)
    return sorted(kept)
