"""What a fit reports, and what its model remembers of it."""

from collections import Counter
from dataclasses import replace
from itertools import compress

from nncorr import __version__
from nncorr.corpus.overlap import Overlap
from nncorr.evaluation.result import Evaluation, compare_segmentations
from nncorr.runtime.model import Model
from nncorr.training.data.examples import Example
from nncorr.training.data.splitting import texts_of
from nncorr.training.job import Job, Outcome


def reports(outcome: Outcome, job: Job) -> tuple[Evaluation | None, Evaluation | None]:
    """The model against what the user had before, and against the other of base and starting model."""
    whole = [not example.gold.partial for example in outcome.checked]
    checked = list(compress(outcome.checked, whole))
    if not checked:
        return None, None
    if job.dev:
        vocabulary = _vocabulary(job.train)
    else:  # in cross-validation, a word that only one sentence has was unseen when that one was judged
        counts = Counter(word for example in job.train for word in set(example.gold.words()))
        vocabulary = {word for word, count in counts.items() if count > 1}
    vocabulary.update(job.previous.vocabulary.split() if job.previous else ())

    rivals = []
    if bases := [example.base for example in checked if example.base is not None]:
        rivals.append((bases, "base" if job.base.name == "model" else job.base.name))
    if job.previous:
        rivals.insert(0, (job.answers(job.previous, checked), "starting model"))
    elif job.init:
        rivals.append((job.answers(job.init, checked), "general model"))
    gold, answers = [example.gold for example in checked], list(compress(outcome.answers, whole))
    first, *others = (
        compare_segmentations(gold, answers, theirs or None, vocabulary, name, job.seed)
        for theirs, name in rivals or [([], "base")]
    )
    return first, others[0] if others else None


def with_record(model: Model, job: Job, report: Evaluation | None) -> Model:
    """The model with its notes, and with the words, sentences and dictionary that it has had so far."""
    refused = model.notes.get("keeps") == "the starting model" and not job.learn_dev
    examples = [] if refused else job.train + job.dev * job.learn_dev
    labelled = examples + job.repeated
    start = job.previous or job.init
    earlier = job.previous.notes if job.previous else {}
    notes = {
        "nncorr": __version__,
        "sentences": earlier.get("sentences", 0) + len(examples),
        "characters": earlier.get("characters", 0) + sum(map(len, texts_of(examples))),
        "judged by": "dev" if job.dev else "cross-validation" if job.train else None,
        "scores": report and report.as_dict(),
    }
    for origin in filter(None, (job.previous, job.init)):  # a model is under the general one's licence too
        notes |= {key: note for key, note in origin.notes.items() if key == "licence"}
    vocabulary = _vocabulary(labelled).union(job.previous.vocabulary.split() if job.previous else ())
    model = replace(
        model,
        rules=job.rules,
        seed=job.seed,
        vocabulary="\n".join(sorted(vocabulary)),
        stretches=Overlap(texts_of(labelled), job.previous.stretches if job.previous else None).stretches(),
        notes=notes | model.notes,
    )
    return replace(model, seen=start.seen, dictionary=start.dictionary) if start else model


def _vocabulary(examples: list[Example]) -> set[str]:
    return {word for example in examples if not example.gold.partial for word in example.gold.words()}
