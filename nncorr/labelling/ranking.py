"""Ordering texts by how much a model would learn from their labels, for each character labelled."""

import heapq
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from nncorr.corpus.overlap import Overlap
from nncorr.labelling.pool import clauses_of
from nncorr.runtime.model import Floats
from nncorr.text.characters import CODE_POINTS, code_points, normalise
from nncorr.text.segmentation import Segmentation, join_lines

# The user's standard may differ from the model's where the model is sure, above all in words new to it.
LEAST_DOUBT, UNKNOWN_WORD_DOUBT = 0.01, 0.05
DISPUTED_DOUBT = 0.2
"""Where two segmenters differ, standards often do, however sure the model is."""
DECAY = 0.55
"""What is left of a pair's worth each time that it is labelled."""
OVERHEAD = 2
"""The cost of turning to another text, in characters."""


def ranked(
    sentences: Sequence[Segmentation],
    probabilities: Sequence[Floats],
    vocabulary: Collection[str],
    labelled: Sequence[str],
    second_opinions: Sequence[Segmentation] | None = None,
) -> Iterator[int]:
    """The index of each sentence, best first, less near copies of earlier and labelled ones.

    A pair of adjacent characters is worth more the more doubt it causes in all the sentences together.
    The next sentence is the one whose pairs are worth most, for its length, after those before it.
    `second_opinions` are another segmenter's answers for the same texts.
    """
    doubts = np.concatenate(
        [_doubts(*pair, vocabulary) for pair in zip(sentences, probabilities, strict=True)]
    )
    if second_opinions is not None:
        doubts += (
            DISPUTED_DOUBT * (doubts > 0) * (join_lines(second_opinions).gaps != join_lines(sentences).gaps)
        )
    keys, pairs = np.unique(_pairs(join_lines(sentences).text), return_inverse=True)
    # Markup such as &nbsp; is frequent and doubtful, but teaches nothing about words.
    doubts[np.maximum(*np.divmod(keys, CODE_POINTS))[pairs] < 0x80] = 0
    worth = np.sqrt(np.bincount(pairs, doubts))
    # A pair teaches most in the context where it is most doubtful.
    highest = np.full(len(keys), 1e-9)
    np.maximum.at(highest, pairs, doubts)
    shares = np.sqrt(doubts / highest[pairs])
    done, counts = np.unique(_pairs("\n".join(labelled)), return_counts=True)
    worth[np.isin(keys, done)] *= DECAY ** counts[np.isin(done, keys)]
    edges = np.cumsum([0, *map(len, probabilities)]).tolist()

    def entry(index: int) -> tuple[float, int]:
        span = slice(edges[index], edges[index + 1])
        distinct, first = np.unique(pairs[span], return_index=True)
        return -float(worth[distinct] @ shares[span][first]) / (len(sentences[index].text) + OVERHEAD), index

    repeats = Overlap([*labelled, *(clause for text in labelled for clause in clauses_of(text))])
    heap = sorted(map(entry, range(len(sentences))))
    while heap:
        # Worth only falls, so an entry that is still the best after its update needs no other updated.
        _, index = best = entry(heapq.heappop(heap)[1])
        if heap and best > heap[0]:
            heapq.heappush(heap, best)
        elif sentences[index].text not in repeats:
            repeats.add(sentences[index].text)
            worth[pairs[edges[index] : edges[index + 1]]] *= DECAY
            yield index


def _doubts(sentence: Segmentation, probabilities: Floats, vocabulary: Collection[str]) -> Floats:
    """For each gap, about how likely the model is to be wrong. It is 0 where a rule decides."""
    doubts = np.minimum(probabilities, 1 - probabilities).clip(0)
    open_gaps = doubts > 0
    for start, end in sentence.spans():
        if end - start > 1 and sentence.text[start:end] not in vocabulary:
            doubts[start + 1 : end] += UNKNOWN_WORD_DOUBT
    return (doubts + LEAST_DOUBT) * open_gaps


def _pairs(text: str) -> NDArray[np.int64]:
    """For each gap, one number for the characters on its two sides."""
    codes = code_points(normalise(f"\n{text}\n")).astype(np.int64)
    return codes[:-1] * CODE_POINTS + codes[1:]
