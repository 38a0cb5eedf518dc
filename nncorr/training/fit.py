"""`nncorr.fit`: from labelled sentences to a Segmenter."""

import logging
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress

from nncorr import __version__
from nncorr.bases.base import Base, CallableBase, as_words
from nncorr.bases.presegmented import Presegmented
from nncorr.corpus.overlap import Overlap
from nncorr.corpus.reading import Corpus, Source, as_corpus
from nncorr.corpus.splits import dev_flags
from nncorr.corpus.word_lists import read_word_list
from nncorr.errors import NncorrError
from nncorr.evaluation.result import Evaluation, compare_segmentations
from nncorr.evaluation.scores import check_labelled
from nncorr.runtime.model import Model
from nncorr.runtime.open_base import ModelBase
from nncorr.runtime.segmenter import Segmenter
from nncorr.text.rules import RULES, rule_tables
from nncorr.training.data.examples import Example
from nncorr.training.data.inputs import BaseChoice, Texts, choose_base, examples_of, lines_of, usable
from nncorr.training.job import Job, Outcome
from nncorr.training.options import check_options, starting_point
from nncorr.training.recipes import CrfRecipe, Recipe
from nncorr.training.rule_check import attached_marks, contradictions
from nncorr.training.run import require_backend, run_recipe

logger = logging.getLogger(__name__)

MOST_TO_CROSS_VALIDATE = 250
"""Up to this many sentences, a tenth is too few to judge by, so the default recipe cross-validates."""
MAX_SEED = 2**30


class Fitted(Segmenter):
    """A Segmenter fresh from `fit`."""

    report: Evaluation | None = None
    """The base against the model, on held-out sentences. None if none of them is fully labelled."""


def fit(
    train: Source,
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

    A corpus is a path, or sentences as lists of words; a word list or raw text is a path, or strings.
    `base` may also be a Segmenter, or any function from a text to its words.
    """
    if not 0 <= seed < MAX_SEED:
        raise NncorrError(f"The seed must be from 0 to {MAX_SEED - 1}, not {seed}.")
    no_rules = tuple(as_words(no_rules, "no_rules"))
    rule_tables(no_rules)  # refuses an unknown name
    rules = tuple(rule for rule in RULES if rule not in no_rules)
    settings, start, base = starting_point(recipe, init, base, presegmented is not None)
    check_options(settings, lexicon=lexicon, raw=raw, idioms=idioms)
    corpus = as_corpus(train, "train", corpus_format, encoding)
    require_backend(settings)
    if presegmented is not None:
        adapter: Base = Presegmented(as_corpus(presegmented, "presegmented", None, encoding, gold=False))
    else:
        adapter = choose_base(base)
    rules = _checked_rules(corpus, rules, keep_rules)

    examples = examples_of(corpus, adapter)
    if dev is not None:
        learnt, held = _apart(examples, as_corpus(dev, "dev", corpus_format, encoding), adapter)
    elif (
        settings.adapts
        and silver is None
        and sum(not example.gold.partial for example in examples) <= MOST_TO_CROSS_VALIDATE
    ):
        learnt, held = examples, []
    else:
        flags = dev_flags([example.gold for example in examples])
        learnt, held = list(compress(examples, (not flag for flag in flags))), list(compress(examples, flags))
    job = Job(
        learnt,
        held,
        dev is None,
        seed,
        rules,
        start,
        lexicon=_words(lexicon, encoding),
        idioms=_words(idioms, encoding),
    )
    if raw is not None:
        job = replace(job, raw=[text for _, text in usable(lines_of(raw, encoding), held or learnt, "raw")])
    if silver is not None:
        job = replace(
            job, silver=_silver(as_corpus(silver, "silver", None, encoding), learnt + held, adapter)
        )

    outcome = run_recipe(settings, job)
    report = _report(outcome, job, adapter, seed)
    notes = {
        "nncorr": __version__,
        "sentences": len(examples),
        "characters": sum(len(example.gold.text) for example in examples),
        "judged by": "dev" if held else "cross-validation",
        "scores": report and report.as_dict(),
    }
    model = replace(
        outcome.model,
        base=adapter.name,
        base_version=adapter.version,
        base_model=adapter.model if isinstance(adapter, ModelBase) else None,
        seed=seed,
        vocabulary="\n".join(sorted(_vocabulary(examples))),
        stretches=Overlap(sentence.text for sentence in corpus.sentences).stretches(),
        notes=notes | _inherited(start) | outcome.model.notes,
    )
    segmenter = Fitted(model, base if type(adapter) is CallableBase and callable(base) else None)
    segmenter.report = report
    return segmenter


def _checked_rules(corpus: Corpus, rules: tuple[str, ...], keep: bool) -> tuple[str, ...]:
    """Where punctuation goes is a matter of standard, so there the labels win. Other rules guard text."""
    if not keep and "punctuation" in rules and (marks := attached_marks(corpus.sentences)):
        logger.warning(
            "%s mostly makes %s part of a word, so the punctuation rule is off in this model. "
            "--keep-rules keeps it.",
            corpus.name,
            marks,
        )
        rules = tuple(rule for rule in rules if rule != "punctuation")
    for found in contradictions(corpus.sentences, rules):
        logger.warning(
            "%s contradicts the %s rule in %d places, such as %s. The rule wins; --no-rule %s turns it off.",
            *(corpus.name, found.rule, found.count, found.example, found.rule),
        )
    return rules


def _apart(examples: list[Example], dev: Corpus, base: Base) -> tuple[list[Example], list[Example]]:
    check_labelled(dev)
    held = examples_of(dev, base)
    if shared := Overlap(e.gold.text for e in examples).count(e.gold.text for e in held):
        logger.warning(
            "%s: %d of its %d sentences are also in train, which flatters the dev score.",
            dev.name,
            shared,
            len(held),
        )
    return examples, held


def _words(source: Texts | None, encoding: str) -> list[str]:
    if isinstance(source, str | os.PathLike):
        return read_word_list(source, encoding)
    return [] if source is None else as_words(source, "A word list")


def _silver(corpus: Corpus, gold: list[Example], base: Base) -> list[Example]:
    """Copies of dev sentences would flatter the score, and copies of training ones the word list."""
    check_labelled(corpus)
    kept = [number for number, _ in usable((sentence.text for sentence in corpus.sentences), gold, "silver")]
    sentences, lines = [corpus.sentences[n] for n in kept], [corpus.lines[n] for n in kept]
    return examples_of(replace(corpus, sentences=sentences, lines=lines), base)


def _report(outcome: Outcome, job: Job, base: Base, seed: int) -> Evaluation | None:
    whole = [not example.gold.partial for example in outcome.checked]
    checked = list(compress(outcome.checked, whole))
    if not checked:
        return None
    bases = [example.base for example in checked if example.base is not None]
    if job.dev:
        vocabulary = _vocabulary(job.train)
    else:  # in cross-validation, a word that only one sentence has was unseen when that one was judged
        counts = Counter(word for example in job.train for word in set(example.gold.words()))
        vocabulary = {word for word, count in counts.items() if count > 1}
    gold, answers = [example.gold for example in checked], list(compress(outcome.answers, whole))
    return compare_segmentations(gold, answers, bases or None, vocabulary, base.name, seed)


def _vocabulary(examples: list[Example]) -> set[str]:
    return {word for example in examples if not example.gold.partial for word in example.gold.words()}


def _inherited(start: Model | None) -> dict[str, str]:
    """A model fitted from the general one is under its licence too."""
    return {"licence": start.notes["licence"]} if start and "licence" in start.notes else {}
