"""Print the tables of docs/dictionaries.md: what a plain word list does to the words, and what it costs.

Needs the extra `peers`. A model is fitted for each corpus, unless the work folder has it already.

Usage: NNCORR_DATA=FOLDER python scripts/benchmark_dictionary.py [--work FOLDER] [--dev] [effect|speed]
"""

import io
import os
import random
import re
import time
from collections.abc import Callable, Iterable
from functools import partial
from importlib.resources import files
from pathlib import Path

import click
from domains import CORPORA, gold_sentences, segmenters
from measuring import print_table

import nncorr
from nncorr.corpus.word_lists import read_word_list
from nncorr.text.segmentation import Segmentation

JIEBA_WORDS = [line.split()[0] for line in (files("jieba") / "dict.txt").read_text("utf-8").splitlines()]


def with_list(segmenter: nncorr.Segmenter, words: Iterable[str], form: str = "{}") -> nncorr.Segmenter:
    """A copy of the segmenter, with each word as an entry of this form."""
    copy = nncorr.Segmenter(segmenter.model)
    copy.load_userdict(io.StringIO("\n".join(map(form.format, words))))
    return copy


def paired(
    gold: list[Segmentation], segmenter: nncorr.Segmenter
) -> Iterable[tuple[Segmentation, Segmentation]]:
    """Each gold sentence with the segmenter's answer."""
    return zip(gold, segmenter.segmentations([sentence.text for sentence in gold]), strict=True)


def crossing(gold: list[Segmentation], segmenter: nncorr.Segmenter) -> int:
    """How many words hold a part of one gold word, and more besides."""
    return sum(
        right.gaps[start + 1 : end].any() and not (right.gaps[start] and right.gaps[end])
        for right, answer in paired(gold, segmenter)
        for start, end in answer.spans()
    )


def recall(gold: list[Segmentation], segmenter: nncorr.Segmenter, terms: set[str]) -> float:
    """The percentage of the terms' occurrences as gold words that come back as words."""
    found: list[bool] = []
    for right, answer in paired(gold, segmenter):
        spans = set(answer.spans())
        found += [(start, end) in spans for start, end in right.spans() if right.text[start:end] in terms]
    return 100 * sum(found) / len(found)


def own_terms(gold: list[Segmentation]) -> set[str]:
    """The gold words of two Han characters or more that jieba's dictionary lacks."""
    words = {word for sentence in gold for word in sentence.words() if re.fullmatch("[一-鿿]{2,}", word)}
    return words.difference(JIEBA_WORDS)


def effect(work: Path, part: str) -> None:
    """Print one table for jieba's words, and one for each domain's own terms."""
    harm, gain = [], []
    for corpus in CORPORA:
        gold = gold_sentences(corpus, part)
        terms = own_terms(gold_sentences(corpus, "train") + gold)
        for name, segmenter in segmenters(corpus, work).items():
            trio = [segmenter, *(with_list(segmenter, JIEBA_WORDS, form) for form in ("{}", "|{}|"))]
            harm.append([corpus, name, *(f"{crossing(gold, each):,}" for each in trio)])
            trio = [segmenter, *(with_list(segmenter, terms, form) for form in ("{}", "|{}|"))]
            gain.append([corpus, name, *(f"{recall(gold, each, terms):.1f}%" for each in trio)])
    print_table(["Corpus", "Model", "Crossing words: no list", "Plain", "Forced"], harm)
    print_table(["Corpus", "Model", "Terms found: no list", "Plain", "Forced"], gain)


def seconds(work: Callable[[], object]) -> float:
    """The processor time that it takes."""
    start = time.process_time()
    work()
    return time.process_time() - start


def speed() -> None:
    """Print the time that lists take to load, and the share of the speed that is left with them."""
    rng, general = random.Random(0), nncorr.load()
    texts = [sentence.text for corpus in CORPORA for sentence in gold_sentences(corpus, "train")]
    pairs = [rng.choice(JIEBA_WORDS) + rng.choice(JIEBA_WORDS) for _ in range(1_000_000 - len(JIEBA_WORDS))]
    paths = sorted(Path(os.environ["NNCORR_DATA"], "wordlists").glob("thuocl_*.txt"))
    terms = [term for path in paths for term in read_word_list(path)]
    lists = {"100,000 of THUOCL's terms": rng.sample(terms, 100_000)}
    lists["100,000 of jieba's words"] = rng.sample(JIEBA_WORDS, 100_000)
    lists["All of jieba's words, and pairs of them up to a million"] = JIEBA_WORDS + pairs
    rows = []
    for name, words in lists.items():
        start = time.process_time()
        segmenter = with_list(general, words)
        segmenter.cut("好")
        row = [name, f"{time.process_time() - start:.1f} s"]
        for call in (nncorr.Segmenter.cut_batch, lambda each, texts: [each.cut(text) for text in texts]):
            turns = [
                [seconds(partial(call, each, texts)) for each in (general, segmenter)] for _ in range(15)
            ]
            without, listed = map(min, zip(*turns, strict=True))
            row.append(f"{without / listed:.0%}")
        rows.append(row)
    print_table(["Plain list", "Loading", "Speed of `cut_batch`", "Speed of `cut`"], rows)


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(["effect", "speed"]))
@click.option("--work", type=click.Path(path_type=Path), default="build/domains")
@click.option("--dev", is_flag=True, help="Score the dev sets, and not the test sets.")
def main(parts: tuple[str, ...], work: Path, dev: bool) -> None:
    if "effect" in parts or not parts:
        effect(work, "dev" if dev else "test")
    if "speed" in parts or not parts:
        speed()


if __name__ == "__main__":
    main()
