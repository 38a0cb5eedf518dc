"""A model's scores beside its base's, as text, JSON or HTML."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

from nncorr.evaluation.bootstrap import gain_interval
from nncorr.evaluation.report import MOST_CHARACTERS, System, report_details
from nncorr.evaluation.scores import Scores, score
from nncorr.files.templates import render
from nncorr.text.segmentation import Segmentation

MEASURES = {
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "oov_recall": "OOV recall",
    "iv_recall": "IV recall",
}
# With fewer sentences than this, a percentile bootstrap is markedly too narrow.
FEW_SENTENCES = 30


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """The result of an evaluation. Measures are in percent.

    `fixed` counts the gold words that the base missed and the model found, and `broken` the reverse.
    Without a base they are empty, and `base`, `gain` and `interval` are None.
    """

    model: Scores
    base: Scores | None
    base_name: str
    interval: tuple[float, float] | None
    fixed: Counter[str]
    broken: Counter[str]
    gold_sentences: Sequence[Segmentation]
    model_sentences: Sequence[Segmentation]
    base_sentences: Sequence[Segmentation] | None
    model_name: str = "model"
    sources: Mapping[str, str] = field(default_factory=dict)
    """The names of what was read, by role: gold, model, old, pred, dictionaries."""
    lines: Sequence[int] | None = None
    """Where each gold sentence is in its file."""
    also_in_train: Mapping[str, int] = field(default_factory=dict)
    """For each model that learnt some of the gold's sentences, how many."""
    unmatched: tuple[int, int] = (0, 0)
    """How many sentences weren't scored because only the gold, or only the predictions, had them."""

    @property
    def precision(self) -> float:
        """The model's precision."""
        return self.model.precision

    @property
    def recall(self) -> float:
        """The model's recall."""
        return self.model.recall

    @property
    def f1(self) -> float:
        """The model's F1."""
        return self.model.f1

    @property
    def oov_recall(self) -> float | None:
        """The model's recall of words outside the vocabulary."""
        return self.model.oov_recall

    @property
    def iv_recall(self) -> float | None:
        """The model's recall of words in the vocabulary."""
        return self.model.iv_recall

    @property
    def gain(self) -> float | None:
        """The model's F1 less the base's."""
        return None if self.base is None else self.model.f1 - self.base.f1

    @property
    def few_sentences(self) -> bool:
        """Whether the gold is too small for the interval to be relied on."""
        return bool((self.model.gold > 0).sum() < FEW_SENTENCES)

    def as_dict(self) -> dict[str, Any]:
        """The figures, ready for JSON. The keys are the same with and without a base."""
        return {
            **_figures(self.model),
            "sentences": len(self.model.gold),
            "gold_words": int(self.model.gold.sum()),
            "oov_rate": self.model.oov_rate,
            "only_in_gold": self.unmatched[0],
            "only_in_pred": self.unmatched[1],
            "base": None if self.base is None else {"name": self.base_name, **_figures(self.base)},
            "gain": self.gain,
            "interval": None if self.interval is None else list(self.interval),
            "words_fixed": None if self.base is None else self.fixed.total(),
            "words_broken": None if self.base is None else self.broken.total(),
        }

    def table(self) -> list[list[str]]:
        """The headings, then a row for the base and one for the model. Undefined measures are left out."""
        keys = [key for key in MEASURES if getattr(self.model, key) is not None]
        systems = [(self.base_name, self.base), (self.model_name, self.model)]
        return [
            ["", *(MEASURES[key] for key in keys)],
            *([name, *(f"{getattr(s, key):.2f}" for key in keys)] for name, s in systems if s is not None),
        ]

    def notes(self) -> list[str]:
        """The lines under the table: the gain, the words fixed and broken, and the size of the gold."""
        size = f"Sentences: {len(self.model.gold):,}, words: {self.model.gold.sum():,}"
        if self.model.oov_rate is not None:
            size += f", OOV rate: {self.model.oov_rate:.2f}%"
        if any(self.unmatched):
            return [size, "Not scored: {:,} only in the gold, {:,} only in --pred".format(*self.unmatched)]
        if self.interval is None:
            return [size]
        low, high = self.interval
        caveat = "; too few sentences to rely on it" if self.few_sentences else ""
        return [
            f"F1 gain: {self.gain:+.2f} (95% interval {low:+.2f} to {high:+.2f}{caveat})",
            f"Words fixed: {self.fixed.total():,}, broken: {self.broken.total():,}",
            size,
        ]

    def html(self) -> str:
        """The report: one self-contained page."""
        base = None
        if self.base is not None and self.base_sentences is not None:
            base = System(self.base_sentences, self.base.found)
        numbers = self.lines or range(1, len(self.gold_sentences) + 1)
        model = System(self.model_sentences, self.model.found)
        details = report_details(self.gold_sentences, numbers, model, base)
        data = {"sentences": details.sentences, "hasBase": base is not None, "byLine": bool(self.lines)}
        return render(
            "evaluation/web/report.html", result=self, details=details, data=data, limit=MOST_CHARACTERS
        )

    def _repr_html_(self) -> str:
        return render("evaluation/web/table.html", rows=self.table(), notes=self.notes())

    def __str__(self) -> str:
        rows = self.table()
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        lines = ["  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows]
        return "\n".join([*lines, "", *self.notes()])

    __repr__ = __str__


def compare_segmentations(
    gold: Sequence[Segmentation],
    predicted: Sequence[Segmentation],
    base: Sequence[Segmentation] | None = None,
    vocabulary: Collection[str] | None = None,
    base_name: str = "base",
    seed: int = 0,
) -> Evaluation:
    """Score a model's output, and its base's if there is one, against the same gold."""
    ours = score(gold, predicted, vocabulary)
    if base is None:
        return Evaluation(ours, None, base_name, None, Counter(), Counter(), gold, predicted, None)
    theirs = score(gold, base, vocabulary)
    words = [word for sentence in gold for word in sentence.words()]
    fixed = Counter(compress(words, ours.found & ~theirs.found))
    broken = Counter(compress(words, theirs.found & ~ours.found))
    interval = gain_interval(theirs, ours, seed)
    return Evaluation(ours, theirs, base_name, interval, fixed, broken, gold, predicted, base)


def _figures(scores: Scores) -> dict[str, float | int | None]:
    return {
        **{key: getattr(scores, key) for key in MEASURES},
        "predicted_words": int(scores.predicted.sum()),
        "correct_words": int(scores.correct.sum()),
    }
