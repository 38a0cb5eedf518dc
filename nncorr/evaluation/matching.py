"""Pairing the gold's sentences with another file's by their text."""

from collections import defaultdict, deque
from difflib import SequenceMatcher
from typing import NamedTuple

from nncorr.corpus.reading import Corpus
from nncorr.errors import NncorrError
from nncorr.evaluation.conflicts import bare
from nncorr.evaluation.scores import check_labelled, text_difference
from nncorr.text.segmentation import Segmentation

ALTERED = 0.7
"""Two unmatched sentences at one place that share this much of their characters are one, with a change."""


class Matches(NamedTuple):
    """The indices of the gold sentences that have a counterpart, and its words in the gold's characters."""

    indices: list[int]
    predicted: list[Segmentation]
    only_predicted: int


def match_by_text(gold: Corpus, predicted: Corpus) -> Matches:
    """Order, spacing and character width don't matter. Copies pair up in order, and the last may serve again.

    A tool that changed a sentence's characters is refused: leaving that sentence out would flatter it.
    """
    check_labelled(gold)
    check_labelled(predicted)
    ours, theirs = ([bare(sentence.text) for sentence in corpus.sentences] for corpus in (gold, predicted))
    copies: defaultdict[str, deque[Segmentation]] = defaultdict(deque)
    for text, sentence in zip(theirs, predicted.sentences, strict=True):
        copies[text].append(sentence)
    known = set(ours)
    for index, (text, other) in enumerate(zip(ours, theirs, strict=False)):
        unmatched = len(ours) == len(theirs) and text not in copies and other not in known
        if unmatched and SequenceMatcher(None, text, other).quick_ratio() >= ALTERED:
            raise NncorrError(
                f"{gold.name}, line {gold.lines[index]} and {predicted.name}, line {predicted.lines[index]} "
                f"differ {text_difference(gold.sentences[index], predicted.sentences[index])}. "
                "Make their characters the same, or take the line out."
            )
    indices = [index for index, text in enumerate(ours) if text in copies]
    if not indices:
        raise NncorrError(
            f"{gold.name} and {predicted.name} have no sentence in common. Sentences are matched by their "
            "text, so both files must have the same characters on a line; order and spacing may differ."
        )
    answers = []
    for index in indices:
        waiting = copies[ours[index]]
        answer = waiting.popleft() if len(waiting) > 1 else waiting[0]
        answers.append(Segmentation(gold.sentences[index].squeezed().text, answer.squeezed().gaps))
    return Matches(indices, answers, sum(text not in known for text in theirs))
