"""Train the shipped general model, and its twin that `--recipe fast` starts from. See the model card.

Usage: NNCORR_DATA=FOLDER python scripts/train_general.py [-o FOLDER]

It needs the extras `teacher` and `peers`. The teacher's labels are kept in scripts/general, so this takes a
few minutes. If they are deleted, or the raw text changes, the teacher runs first: about an hour on one
core. After an interruption, the same command goes on.
"""

import logging
import random
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
from general import choosing, sources, standard, student, teaching
from general.typing_habits import as_typed
from numpy.typing import NDArray

from nncorr.corpus.overlap import LONG_CLAUSE, Overlap
from nncorr.files.atomic import atomic_write
from nncorr.runtime.model import Model, Network
from nncorr.runtime.model_file import GENERAL_MODEL, write_model
from nncorr.text.segmentation import Segmentation
from nncorr.text.word_list import WordList
from nncorr.training.options import FAST_START
from nncorr.training.recipes import DEFAULT, FAST

LABELS = Path(__file__).parent / "general" / "teacher_labels.npz"
"""Where each labelled text is in the raw sentences, and the teacher's log-odds. It holds no text."""
NOTES = {"general": True, "licence": "CC BY-SA 4.0, as it is or descends from nncorr's general model"}
TEMPERATURE = 1.75
"""Chosen on the dev sets. The model is surer of the teacher's labels than it may be of people's."""


def run_teacher(raw: list[str], work: Path) -> None:
    """Label novel sentences, train a first student on them, and label the clauses that it finds hard."""
    work.mkdir(parents=True, exist_ok=True)
    spans = choosing.novel_sentences(raw)
    steps = teaching.label(texts_at(raw, spans), work)
    first = student.Lessons(sentences_of(texts_at(raw, spans), steps)).teach(DEFAULT)
    hard = choosing.hard_clauses(raw, spans, first)
    keep_labels(raw, spans + hard, np.append(steps, teaching.label(texts_at(raw, hard), work)))


def keep_labels(raw: list[str], spans: list[choosing.Span], steps: NDArray[np.int8]) -> None:
    with atomic_write(LABELS) as file:
        np.savez_compressed(file, digest=teaching.digest(raw), spans=np.array(spans, np.int32), steps=steps)


def texts_at(raw: list[str], spans: list[choosing.Span]) -> list[str]:
    return [raw[number][start:end] for number, start, end in spans]


def sentences_of(texts: list[str], steps: NDArray[np.int8]) -> list[Segmentation]:
    """The teacher's texts and the gold ones, shuffled, and all in the general model's standard."""
    gold, ends = sources.gold(), np.cumsum([len(text) + 1 for text in texts])
    log_odds = np.split(steps.astype(np.float32) / teaching.STEPS_PER_NAT, ends[:-1])
    log_odds += map(standard.gold_log_odds, gold)
    sentences = list(map(standard.best_words, texts + [sentence.text for sentence in gold], log_odds))
    rng = random.Random(0)
    return [as_typed(sentence, rng) for sentence in rng.sample(sentences, len(sentences))]


def write_models(general: Model, fast: Model, folder: Path) -> None:
    """The twin is stored without the word lists, which are the general model's."""
    learnt = Overlap(sentence.text for sentence in sources.gold() if len(sentence.text) >= LONG_CLAUSE)
    general = replace(general, stretches=learnt.stretches(), temperature=TEMPERATURE, notes=NOTES)
    write_model(general, folder / GENERAL_MODEL.name)
    assert isinstance(fast.scorer, Network)
    network = replace(fast.scorer, lists=(WordList.of({}),) * len(fast.scorer.lists))
    write_model(replace(fast, scorer=network, temperature=TEMPERATURE, notes=NOTES), folder / FAST_START.name)


@click.command(help=__doc__)
@click.option("-o", "--output", type=Path, default=GENERAL_MODEL.parent, help="The folder to write to.")
@click.option(
    "--work", type=Path, default="build/general", help="Where the teacher and its blocks are saved."
)
def main(output: Path, work: Path) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("nncorr").setLevel(logging.INFO)
    raw = sources.raw_sentences()
    if not LABELS.exists() or np.load(LABELS)["digest"] != teaching.digest(raw):
        run_teacher(raw, work)
    kept = np.load(LABELS)
    lessons = student.Lessons(sentences_of(texts_at(raw, kept["spans"].tolist()), kept["steps"]))
    write_models(lessons.teach(DEFAULT), lessons.teach(FAST), output)


if __name__ == "__main__":
    main()
