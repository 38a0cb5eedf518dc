"""`nncorr.fit`: from labelled sentences to a Segmenter."""

import logging
import os
from collections.abc import Iterable
from dataclasses import replace

from nncorr.bases.base import Base, CallableBase, as_words
from nncorr.bases.presegmented import Presegmented
from nncorr.corpus.overlap import originals
from nncorr.corpus.reading import Corpus, Source, as_corpus
from nncorr.corpus.word_lists import read_word_list
from nncorr.evaluation.conflicts import conflicting_copies
from nncorr.evaluation.gold import Sources, read_gold
from nncorr.evaluation.result import Evaluation
from nncorr.evaluation.scores import check_labelled
from nncorr.runtime.learnt import learnt_by
from nncorr.runtime.open_base import NoBase
from nncorr.runtime.segmenter import Segmenter
from nncorr.training.data.examples import Example
from nncorr.training.data.inputs import BaseChoice, Texts, choose_base, examples_of, lines_of, usable
from nncorr.training.data.splitting import dev_apart, hold_out, partition
from nncorr.training.job import Job
from nncorr.training.options import check_options, check_seed, starting_point
from nncorr.training.recipes import CrfRecipe, Recipe
from nncorr.training.record import reports, with_record
from nncorr.training.rule_check import checked_rules, starting_rules
from nncorr.training.run import require_backend, run_recipe
from nncorr.training.unlabelled import check_unlabelled, learn_unlabelled

logger = logging.getLogger(__name__)

MOST_TO_CROSS_VALIDATE = 250
"""Up to this many sentences, a tenth is too few to judge by, so the default recipe cross-validates."""


class Fitted(Segmenter):
    """A Segmenter fresh from `fit`."""

    report: Evaluation | None = None
    """The model on held-out sentences, against its base. A continued model, or one with no base, is held
    against the starting model instead. None if no held-out sentence is fully labelled."""
    other_report: Evaluation | None = None
    """Against the other of those two, if there are both."""


def fit(
    train: Sources | None = None,
    *,
    dev: Source | None = None,
    base: BaseChoice | None = None,
    presegmented: Source | None = None,
    recipe: str | Recipe | CrfRecipe | None = None,
    seed: int = 0,
    lexicon: Texts | None = None,
    raw: Texts | None = None,
    silver: Source | None = None,
    init: str | os.PathLike[str] | Segmenter | None = None,
    idioms: Texts | None = None,
    no_rules: Iterable[str] = (),
    keep_rules: bool = False,
    encoding: str = "utf-8",
    corpus_format: str | None = None,
) -> Fitted:
    """Train a model. The arguments are the options of `nncorr fit`, which docs/fitting.md describes.

    A corpus is a path (`train` may be several), or sentences as lists of words. A word list or raw text is
    a path, or strings. `base` may also be a Segmenter, or any function from a text to its words. With no
    `train`, the model adapts to `raw` and `lexicon` alone.
    """
    check_seed(seed)
    if train is None:
        check_unlabelled(raw, dev=dev, silver=silver, presegmented=presegmented)
        base = NoBase.name if base is None and init is None else base
    start = starting_point(recipe, init, base, presegmented is not None)
    check_options(start.recipe, lexicon=lexicon, raw=raw, idioms=idioms)
    rules = starting_rules(start.previous, no_rules, keep_rules)
    corpus = None if train is None else read_gold(train, "train", corpus_format, encoding)
    if not (start.recipe.adapts and start.init):  # there, a few sentences change only the word lists
        require_backend(start.recipe)
    if presegmented is not None:
        adapter: Base = Presegmented(as_corpus(presegmented, "presegmented", None, encoding, gold=False))
    else:
        adapter = choose_base(start.base)
    job = Job(
        train=[],
        dev=[],
        learn_dev=dev is None,
        seed=seed,
        rules=rules if corpus is None else checked_rules(corpus, rules, keep_rules),
        init=start.init,
        lexicon=_words(lexicon, encoding),
        idioms=_words(idioms, encoding),
        base=adapter,
        previous=start.previous,
    )
    if corpus is not None:
        _report_conflicts(corpus)
        dev_corpus = None if dev is None else read_gold(dev, "dev", corpus_format, encoding)
        job = _with_labels(job, corpus, dev_corpus, may_cross_validate=start.recipe.adapts and silver is None)
    if raw is not None:
        lines = usable(lines_of(raw, encoding), job.dev or job.train, "raw")
        job = replace(job, raw=[text for _, text in lines])
    if silver is not None:
        labelled = job.train + job.dev
        job = replace(job, silver=_silver(as_corpus(silver, "silver", None, encoding), labelled, adapter))

    outcome = learn_unlabelled(start.recipe, job) if corpus is None else run_recipe(start.recipe, job)
    report, other_report = reports(outcome, job)
    model = with_record(outcome.model, job, report)
    is_function = type(adapter) is CallableBase and model.base == adapter.name
    segmenter = Fitted(model, start.base if is_function and callable(start.base) else None)
    segmenter.report, segmenter.other_report = report, other_report
    return segmenter


def _with_labels(job: Job, corpus: Corpus, dev: Corpus | None, may_cross_validate: bool) -> Job:
    """The job with its sentences to learn and to judge by."""
    examples, learnt = examples_of(corpus, job.base), learnt_by(job.previous)
    fresh, repeated = partition(examples, [example.gold.text in learnt for example in examples])
    if repeated:
        logger.info(
            "The starting model has learnt %d of these sentences, or near copies. They only mend its errors.",
            len(repeated),
        )
    job = replace(job, train=fresh, repeated=repeated)
    if dev is not None:
        check_labelled(dev)
        return replace(
            job, dev=dev_apart(examples_of(dev, job.base), dev.name, examples, *job.earlier_models)
        )
    whole = [example.gold.text for example in fresh if not example.gold.partial]
    if may_cross_validate and len(set(originals(whole))) <= MOST_TO_CROSS_VALIDATE:
        return job
    train, held = hold_out(fresh, *job.earlier_models)
    return replace(job, train=train, dev=held)


def _report_conflicts(corpus: Corpus) -> None:
    if groups := conflicting_copies(corpus.sentences):
        logger.warning(
            "Sentences whose copies are labelled differently: %d, such as %s and %s. "
            "`nncorr audit` lists them, with other likely mistakes.",
            *(len(groups), corpus.place(groups[0][0]), corpus.place(groups[0][-1])),
        )


def _words(source: Texts | None, encoding: str) -> list[str]:
    if isinstance(source, str | os.PathLike):
        return read_word_list(source, encoding)
    return [] if source is None else as_words(source, "A word list")


def _silver(corpus: Corpus, gold: list[Example], base: Base) -> list[Example]:
    """Copies of dev sentences would flatter the score, and copies of training ones the word list."""
    check_labelled(corpus)
    kept = dict(usable((sentence.text for sentence in corpus.sentences), gold, "silver"))
    return examples_of(corpus.where([number in kept for number in range(len(corpus.sentences))]), base)
