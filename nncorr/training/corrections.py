"""Making sure that corrected sentences come out right: entries for what the network still gets wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import regex

from nncorr.corpus.word_lists import Entry
from nncorr.kernels.dictionary import LONGEST_ENTRY
from nncorr.runtime.entries import NO_ENTRIES, Entries
from nncorr.runtime.model import Model, Network
from nncorr.text.characters import as_read, normalise
from nncorr.text.segmentation import SPLIT, UNKNOWN, Segmentation, join_lines
from nncorr.training.data.examples import Example
from nncorr.training.job import Job
from nncorr.training.lexicon.attributes import GENERAL
from nncorr.training.lexicon.counts import counts_of

MOST_CORRECTED = 100
"""Up to this many sentences are corrections. More are a corpus, whose odd labels are mostly noise."""
CONTEXT = 5
"""A forced sequence takes in its neighbours up to this many characters, so it seldom fits by chance."""
ROUNDS = 2
"""Two sequences may overlap, so that one can't apply. The next round takes more context."""

_WORD = regex.compile(r"(?=.*\p{Han})[\p{L}\p{N}·]{2,12}")


def corrected(job: Job, model: Model, learnt: Sequence[Example]) -> Model:
    """The model with the earlier corrections that these sentences don't contradict, and new ones for them."""
    examples = [*learnt, *job.repeated]
    gold = join_lines([example.gold for example in examples])
    text = normalise(gold.text)
    earlier = job.previous.corrections if job.previous else NO_ENTRIES
    entries = [entry for entry in earlier if not _contradicted(entry, text, gold)]
    if examples and is_correction(job):
        words = _new_words(job, model, examples) if len(learnt) <= MOST_CORRECTED else []
        entries += [entry for entry in words if not _contradicted(entry, text, gold)]
        for attempt in range(1, ROUNDS + 1):
            answers = job.answers(replace(model, corrections=Entries.of(entries)), examples)
            mends = [
                entry
                for example, answer in zip(examples, answers, strict=True)
                for entry in _sequences(example.gold, answer, attempt * CONTEXT)
            ]
            if not mends:
                break
            entries += mends
    return replace(model, corrections=Entries.of({entry.parts: entry for entry in entries}.values()))


def is_correction(job: Job) -> bool:
    """Whether the job's sentences must come out as they are labelled."""
    return job.previous is not None or len(job.train) <= MOST_CORRECTED


def _new_words(job: Job, model: Model, examples: Sequence[Example]) -> list[Entry]:
    """The labelled words that the starting model didn't find, and that no earlier label has.

    One that labels also cut, or a common pair such as 才能, depends on its context: the counts decide.
    """
    start = job.previous or job.init or model
    known = set(start.vocabulary.split())
    missed = []
    for example, answer in zip(examples, job.answers(start, examples), strict=True):
        gold, found = example.gold, set(answer.spans())
        spans = [(a, b) for a, b in gold.spans() if (a, b) not in found and UNKNOWN not in gold.gaps[a:b]]
        missed += [word for a, b in spans if _WORD.fullmatch(word := gold.text[a:b]) and word not in known]
    if missed and isinstance(model.scorer, Network) and model.scorer.lists:
        listed, counts = set(model.scorer.lists[GENERAL].words()), counts_of(model)
        read = {word: as_read(word, model.scorer.variants) for word in missed}
        cut = {word for word in missed if counts.get(read[word], [0, 0, 0])[2]}
        missed = [word for word in missed if word not in cut and (len(word) > 2 or read[word] not in listed)]
    return [Entry((word,), None, 0) for word in missed]


def _sequences(gold: Segmentation, answer: Segmentation, context: int) -> Iterator[Entry]:
    """For each error, the right words with their neighbours. An unlabelled gap stays as the answer has it."""
    right = np.where(gold.gaps == UNKNOWN, answer.gaps, gold.gaps)
    edges = np.flatnonzero(right == SPLIT).tolist()
    words = [gold.text[start:end] for start, end in pairwise(edges)]
    shared = [number for number, edge in enumerate(edges) if answer.gaps[edge] == SPLIT]
    for first, last in pairwise(shared):
        if np.array_equal(right[edges[first] : edges[last]], answer.gaps[edges[first] : edges[last]]):
            continue
        while True:
            before = first > 0 and not words[first - 1].isspace()
            after = last < len(words) and not words[last].isspace()
            first, last = first - before, last + after
            if edges[last] - edges[first] >= context or not (before or after):
                break
        parts = tuple(words[first:last])
        if edges[last] - edges[first] <= LONGEST_ENTRY and all(part.split() == [part] for part in parts):
            yield Entry(parts, None, 0)


def _contradicted(entry: Entry, text: str, gold: Segmentation) -> bool:
    """Whether the entry would spoil the labelled text somewhere. `text` is that text, normalised."""
    wanted = Segmentation.from_words(entry.parts)
    string = normalise(wanted.text)
    start = text.find(string)
    while start >= 0:
        gaps = gold.gaps[start : start + len(string) + 1]
        applies = len(entry.parts) > 1 or gaps[0] == gaps[-1] == SPLIT
        if applies and ((gaps != wanted.gaps) & (gaps != UNKNOWN)).any():
            return True
        start = text.find(string, start + 1)
    return False
