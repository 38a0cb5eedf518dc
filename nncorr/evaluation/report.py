"""The report page: what an evaluation shows of its words and sentences. Its size is bounded."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from nncorr.evaluation.scores import Counts, Flags, end_to_end
from nncorr.files.templates import render
from nncorr.text.segmentation import Segmentation

if TYPE_CHECKING:
    from nncorr.evaluation.result import Evaluation

WORDS_SHOWN = 20
SENTENCES_SHOWN = 50
EXCERPT = 90
_CONTEXT = 12
# Widths, in ideographs.
_LINE_WIDTH = 54.0
_WORD_PADDING = 0.75


def report_page(evaluation: "Evaluation") -> str:
    """The page that `Evaluation.html` returns."""
    gold, edges = end_to_end(evaluation.gold_sentences, "gold")
    model = _cuts(evaluation.model_sentences)
    truth = np.flatnonzero(gold.gaps)
    missed = ~evaluation.model.found
    if evaluation.base is None or evaluation.base_sentences is None:
        view = _View(gold.text, edges, truth, [model])
        words = {"missed": view.word_list(missed, model)}
        sentences = {"missed": view.sentence_list(missed)}
    else:
        base = _cuts(evaluation.base_sentences)
        view = _View(gold.text, edges, truth, [base, model])
        fixed, broken = ~missed & ~evaluation.base.found, missed & evaluation.base.found
        shared = missed & ~broken
        words = {
            "fixed": view.word_list(fixed, base),
            "broken": view.word_list(broken, model),
            "missed": view.word_list(shared, model),
        }
        sentences = {
            "fixed": view.sentence_list(fixed),
            "broken": view.sentence_list(broken),
            "missed": view.sentence_list(shared),
        }
    return render("evaluation/report.html", result=evaluation, words=words, sentences=sentences)


class _Word(NamedTuple):
    text: str
    right: bool


class _Column(NamedTuple):
    """A stretch between two boundaries that all agree on: the gold's words there, then each system's."""

    cells: list[list[_Word]]

    @property
    def agreed(self) -> bool:
        return all(word.right for cell in self.cells for word in cell)

    @property
    def width(self) -> float:
        return max(sum(len(word.text) + _WORD_PADDING for word in cell) for cell in self.cells)


class _Listing(NamedTuple):
    shown: list[tuple]
    total: int


class _View(NamedTuple):
    """The corpus as one text, with the offsets of its sentences, its gold words and each system's words."""

    text: str
    edges: Counts
    truth: Counts
    systems: list[Counts]

    def word_list(self, chosen: Flags, culprit: Counts) -> _Listing:
        """The commonest of the chosen gold words, each with its count and the culprit's first cut of it."""
        counts: Counter[str] = Counter()
        places: dict[str, tuple[int, int]] = {}
        for start, end in zip(self.truth[:-1][chosen].tolist(), self.truth[1:][chosen].tolist(), strict=True):
            word = self.text[start:end]
            counts[word] += 1
            places.setdefault(word, (start, end))
        shown = []
        for word, count in counts.most_common(WORDS_SHOWN):
            start, end = places[word]
            cut = self._words(culprit, start, end, window=(start - _CONTEXT, start + 2 * _CONTEXT))
            shown.append((word, count, cut))
        return _Listing(shown, len(counts))

    def sentence_list(self, chosen: Flags) -> _Listing:
        """Evenly spaced sentences among those that hold a chosen gold word, each with its number."""
        starts = self.truth[:-1][chosen]
        numbers, firsts = np.unique(np.searchsorted(self.edges, starts, "right"), return_index=True)
        picks = np.linspace(0, len(numbers) - 1, min(len(numbers), SENTENCES_SHOWN)).round().astype(int)
        shown = []
        for number, focus in zip(numbers[picks].tolist(), starts[firsts[picks]].tolist(), strict=True):
            first, last = self.edges[number - 1 : number + 1].tolist()
            start = max(first, min(focus - _CONTEXT, last - EXCERPT))
            end = min(last, start + EXCERPT)
            shown.append((number, _lines(self._columns(start, end)), end - start, last - first))
        return _Listing(shown, len(numbers))

    def _columns(self, start: int, end: int) -> Iterator[_Column]:
        rows = [self.truth, *self.systems]
        shared = set.intersection(*(set(_around(cuts, start, end)[1:-1]) for cuts in rows))
        for left, right in pairwise([start, *sorted(shared), end]):
            yield _Column([self._words(cuts, left, right, window=(start, end)) for cuts in rows])

    def _words(self, cuts: Counts, start: int, end: int, window: tuple[int, int]) -> list[_Word]:
        """The words that overlap start:end. What lies outside the window becomes an ellipsis."""
        low, high = window
        words = []
        for left, right in pairwise(_around(cuts, start, min(end, high))):
            text = "…" * (left < low) + self.text[max(left, low) : min(right, high)] + "…" * (right > high)
            words.append(_Word(text, _around(self.truth, left, left + 1) == [left, right]))
        return words


def _cuts(sentences: Sequence[Segmentation]) -> Counts:
    return np.flatnonzero(end_to_end(sentences, "prediction")[0].gaps)


def _around(cuts: Counts, start: int, end: int) -> list[int]:
    """The cuts from the last at or before `start` to the first at or after `end`."""
    return cuts[np.searchsorted(cuts, start, "right") - 1 : np.searchsorted(cuts, end) + 1].tolist()


def _lines(columns: Iterator[_Column]) -> list[list[_Column]]:
    lines: list[list[_Column]] = []
    room = 0.0
    for column in columns:
        if column.width > room:
            lines.append([])
            room = _LINE_WIDTH
        lines[-1].append(column)
        room -= column.width
    return lines
