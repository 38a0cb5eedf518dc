"""What the first paper's experiments start from: a domain, and bases with their answers for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nncorr.corpus.reading import read_corpus
from nncorr.corpus.registry import find_corpus
from nncorr.errors import NncorrError
from nncorr.evaluation.scores import Scores, check_labelled, score
from nncorr.experiments.common import quoted
from nncorr.experiments.common.segmenters import STRONG, WEAK, CrfTraining
from nncorr.experiments.common.workers import train_missing
from nncorr.runtime.open_base import base_segmentations
from nncorr.runtime.segmenter import load
from nncorr.text.segmentation import Segmentation
from nncorr.training.data.inputs import choose_base

_STRENGTHS = {recipe.name: recipe for recipe in (WEAK, STRONG)}


@dataclass(frozen=True)
class Dataset:
    """A corpus's training and test sentences."""

    name: str
    train: list[Segmentation]
    test: list[Segmentation]

    @cached_property
    def vocabulary(self) -> set[str]:
        """The words of the training sentences."""
        return {word for sentence in self.train for word in sentence.words()}


@dataclass(frozen=True)
class GeneralSegmenter:
    """A base's answers for the domain. Only one trained here has a source corpus, and a score on it."""

    train: list[Segmentation]
    test: list[Segmentation]
    source: Dataset | None = None
    on_source: Scores | None = None


def read_dataset(name: str, encoding: str = "utf-8", corpus_format: str | None = None) -> Dataset:
    """A named corpus or a folder. A dev file isn't read, as the paper takes dev from train."""
    files = find_corpus(name)
    if files.test is None:
        raise NncorrError(f"{files.train.parent} has no test file. Put one there, named test.txt.")
    train, test = (read_gold(path, encoding, corpus_format) for path in (files.train, files.test))
    return Dataset(files.name, train, test)


def read_gold(path: Path, encoding: str, corpus_format: str | None) -> list[Segmentation]:
    """The sentences of a fully labelled file."""
    corpus = read_corpus(path, corpus_format, encoding)
    check_labelled(corpus)
    return corpus.sentences


def texts_of(sentences: Sequence[Segmentation]) -> list[str]:
    """The unsegmented texts."""
    return [sentence.text for sentence in sentences]


def general_segmenters(
    names: Sequence[str], domain: Dataset, jobs: int | None
) -> dict[str, GeneralSegmenter]:
    """The paper's bases are trained first, if the cache lacks them. Any other name is a base of `fit`."""
    found = {name: _outside(name, domain) for name in names if name not in quoted.BASES}
    ours = {name: name.split("-") for name in names if name in quoted.BASES}
    sources = {
        source: read_dataset(source) for source in dict.fromkeys(source for source, _ in ours.values())
    }
    plans = {
        name: CrfTraining.plan(_STRENGTHS[strength], sources[source].train)
        for name, (source, strength) in ours.items()
    }
    longest_first = sorted(plans.values(), key=lambda plan: -len(plan.recipe.templates))
    train_missing(longest_first, "General segmenters", jobs)
    for name, (source_name, _) in ours.items():
        source, segmenter = sources[source_name], load(plans[name].path)
        train, test, own = (
            segmenter.segmentations(texts_of(s)) for s in (domain.train, domain.test, source.test)
        )
        found[name] = GeneralSegmenter(train, test, source, score(source.test, own, source.vocabulary))
    return {name: found[name] for name in names}


def _outside(name: str, domain: Dataset) -> GeneralSegmenter:
    try:
        base = choose_base(name)
    except NncorrError as error:
        raise NncorrError(f"{error} The paper's own bases are: {', '.join(quoted.BASES)}.") from error
    train, test = (base_segmentations(base, texts_of(part)) for part in (domain.train, domain.test))
    if train is None or test is None:
        raise NncorrError("A corrector needs a base to be compared over. Leave out --base none.")
    return GeneralSegmenter(train, test)
