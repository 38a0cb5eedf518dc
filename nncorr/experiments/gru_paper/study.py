"""Section 3 of the second paper: the GRU segmenter against the LSTM and a CRF."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nncorr.corpus.registry import find_corpus
from nncorr.corpus.splits import split_dev
from nncorr.errors import NncorrError
from nncorr.evaluation.scores import score
from nncorr.experiments.common import quoted
from nncorr.experiments.common.provenance import is_partial, size_notes, size_of, versions
from nncorr.experiments.common.segmenters import BASELINE, CrfTraining
from nncorr.experiments.common.workers import train_missing
from nncorr.experiments.corrector_paper.setting import read_gold, texts_of
from nncorr.experiments.gru_paper.recurrent import accuracy, dev_scores, train_recurrent
from nncorr.experiments.gru_paper.timing import Times, time_cells
from nncorr.runtime.segmenter import load
from nncorr.text.segmentation import Segmentation
from nncorr.training.data.examples import Example
from nncorr.training.job import Job
from nncorr.training.neural.loop import best_epoch
from nncorr.training.recipes import GRU

Result = dict[str, Any]


@dataclass(frozen=True)
class Splits:
    """A corpus in three parts."""

    name: str
    train: list[Segmentation]
    dev: list[Segmentation]
    test: list[Segmentation]


def read_splits(name: str, encoding: str = "utf-8", corpus_format: str | None = None) -> Splits:
    """Without a test file, every tenth line is test. Without a dev file, a tenth of the rest is dev."""
    files = find_corpus(name)
    train, dev, test = (
        read_gold(path, encoding, corpus_format) if path else []
        for path in (files.train, files.dev, files.test)
    )
    if not test:
        test = train[9::10]
        del train[9::10]
    if not dev:
        train, dev = split_dev(train)
    if not (dev and test):
        raise NncorrError(f"{files.train} has too few lines to give a dev set and a test set. It needs ten.")
    return Splits(files.name, train, dev, test)


def study(
    corpora: Sequence[Splits],
    models: Sequence[str],
    idioms: Sequence[str],
    epochs: int,
    seed: int,
    embeddings: Sequence[int],
    timed_lines: int,
) -> Result:
    """Train what the cache lacks, and give JSON data. Embedding sizes are timed on the first corpus."""
    if len({corpus.name for corpus in corpora}) < len(corpora):
        raise NncorrError(
            "Two of the corpora have the same name. Give each once, in folders of different names."
        )
    jobs = {
        corpus.name: Job(
            _examples(corpus.train), _examples(corpus.dev), seed=seed, rules=(), idioms=list(idioms)
        )
        for corpus in corpora
    }
    sizes = {
        c.name: {"train": size_of(c.train), "dev": size_of(c.dev), "test": size_of(c.test)} for c in corpora
    }
    labelled = {  # the published sizes are from before dev is taken out
        name: parts | {"train": {"words": parts["train"]["words"] + parts["dev"]["words"]}}
        for name, parts in sizes.items()
    }
    result = {
        "seeds": [seed],
        "versions": versions(),
        "max_epochs": epochs,
        "idioms": len(idioms),
        "sizes": sizes,
        "notes": size_notes(labelled),
        "partial": [
            name for name, parts in labelled.items() if is_partial(name, "train", parts["train"]["words"])
        ],
        "scores": {
            c.name: {model: _scores(model, c, jobs[c.name], epochs) for model in models} for c in corpora
        },
        "times": {},
    }
    if timed_lines:
        first = jobs[corpora[0].name]
        by_corpus = {name: time_cells(GRU, job, timed_lines) for name, job in jobs.items()}
        by_size = {str(n): time_cells(replace(GRU, embedding=n), first, timed_lines) for n in embeddings}
        result["times"] = {
            "corpus": _speeds(by_corpus, quoted.SPEED_BY_CORPUS),
            "embedding": _speeds(by_size, quoted.SPEED_BY_EMBEDDING),
        }
    return result


def _examples(sentences: list[Segmentation]) -> list[Example]:
    return [Example(sentence, None) for sentence in sentences]


def _scores(model: str, corpus: Splits, job: Job, epochs: int) -> Result:
    if model == "crf":
        plan = CrfTraining.plan(BASELINE, corpus.train)
        train_missing([plan], f"The CRF for {corpus.name}")
        return accuracy(score(corpus.test, load(plan.path).segmentations(texts_of(corpus.test))))
    history = train_recurrent(replace(GRU, cell=model, epochs=epochs), job, corpus.test)
    return history[best_epoch(dev_scores(history)) - 1] | {"dev_f1_by_epoch": dev_scores(history)}


def _speeds(times: dict[str, Times], published: dict[str, float]) -> Result:
    ratios = {
        task: float(np.mean([t["lstm"][task] / t["gru"][task] for t in times.values()])) for task in published
    }
    return {"milliseconds": times, "ratios": ratios, "published_ratios": published}
