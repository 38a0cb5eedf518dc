"""Measure `nncorr suggest`, with gold standing in for the user, and calibration. See docs/labelling.md."""

import logging
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import accumulate, pairwise

import click
import numpy as np
from numpy.typing import NDArray

import nncorr
from nncorr.corpus.reading import as_corpus, read_corpus
from nncorr.corpus.registry import find_corpus
from nncorr.evaluation.scores import score
from nncorr.experiments.common.markdown import table
from nncorr.text.segmentation import SPLIT, Segmentation, join_lines
from nncorr.training.data.inputs import choose_base, examples_of
from nncorr.training.job import Job
from nncorr.training.neural.finetune import Adaptation
from nncorr.training.options import general_model
from nncorr.training.recipes import DEFAULT

Sentences = list[Segmentation]

BINS = (0, 0.5, 0.7, 0.9, 0.99, 1)


@click.command(context_settings={"show_default": True, "max_content_width": 110})
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@click.option("--budget", default=500, help="The full budget is the characters of this many average lines.")
@click.option("--share", default=0.5, help="The smaller budget, as a share of the full one.")
@click.option("--runs", default=3, help="How many runs to average. 0 gives only the calibration.")
@click.option("--part", type=click.Choice(["dev", "test"]), default="test", help="The file to score on.")
def main(corpora: tuple[str, ...], budget: int, share: float, runs: int, part: str) -> None:
    """Choose from the training file of each CORPUS: zx, a name under NNCORR_DATA, or a folder."""
    logging.getLogger("nncorr.labelling").setLevel(logging.ERROR)  # it is asked for more than a budget holds
    results: dict[str, list[str]] = defaultdict(list)
    words = defaultdict(list)
    for name in corpora:
        files = find_corpus(name)
        if getattr(files, part) is None:
            raise click.ClickException(f"{name} has no {part} file. Choose another --part.")
        pool, test = read_corpus(files.train).sentences, read_corpus(getattr(files, part)).sentences
        size = round(min(budget / len(pool), 1) * sum(len(sentence.text) for sentence in pool))
        results["Characters in the full budget"].append(f"{size:,}")
        results["Smaller budget"].append(f"{share:.0%}")
        for way, scores in (simulate(pool, test, size, share, runs) if runs else {}).items():
            results[way].append(f"{np.mean(scores):.2f} ({min(scores):.2f} to {max(scores):.2f})")
            click.echo(f"{name}, {way}: {results[way][-1]}", err=True)
        words["General"].append(confidences(nncorr.load(), test))
        words["Fitted"].append(confidences(nncorr.fit(at_random(pool, size, 0)), test))

    print(table(["F1", *corpora], ([way, *cells] for way, cells in results.items())), end="\n\n")
    print(reliability({model: np.hstack(parts) for model, parts in words.items()}), end="\n\n")
    rows = ([model, *(f"{calibration_error(*p):.1f}" for p in parts)] for model, parts in words.items())
    print(table(["ECE, points", *corpora], rows))


def simulate(pool: Sentences, test: Sentences, size: int, share: float, runs: int) -> dict[str, list[float]]:
    """The F1 from each way of choosing, in each run. One Adaptation serves all, as tracing it takes long.

    Each fit draws its own batches and dropout, and each run its own random lines.
    """
    base, texts = choose_base(DEFAULT.usual_base), [sentence.text for sentence in pool]
    examples = examples_of(as_corpus(pool, "pool"), base)
    adaptation = Adaptation(DEFAULT, Job(examples, [], init=general_model(DEFAULT), base=base))
    gold, unsegmented = join_lines(pool), [sentence.text for sentence in test]

    def fit(sentences: Sentences) -> nncorr.Segmenter:
        model = adaptation.learn(examples_of(as_corpus(sentences, "chosen", gold=False), base))
        vocabulary = "\n".join({word for sentence in sentences for word in sentence.words()})
        return nncorr.Segmenter(replace(model, vocabulary=vocabulary))

    def suggested(done: Sentences, clauses: bool = True) -> Sentences:
        model = fit(done) if done else None
        chosen = nncorr.suggest(texts, size // 8, model, labelled=done or None, clauses=clauses)
        return [*done, *(label(gold, sentence.text) for sentence in chosen.sentences)]

    def f1(sentences: Sentences) -> float:
        return score(test, fit(sentences).segmentations(unsegmented)).f1

    less, clauses, sentences = share * size, suggested([]), suggested([], clauses=False)
    ways: dict[str, Callable[[int], Sentences]] = {
        "Random lines, full budget": lambda run: at_random(pool, size, run),
        "Random lines, smaller budget": lambda run: at_random(pool, less, run),
        "suggest --sentences": lambda _: within(less, sentences),
        "suggest": lambda _: within(less, clauses),
        "suggest in two rounds": lambda _: within(less, suggested(within(less / 2, clauses))),
    }
    return {way: [f1(choose(run)) for run in range(runs)] for way, choose in ways.items()}


def at_random(pool: Sentences, limit: float, seed: int) -> Sentences:
    """Random lines of at most `limit` characters in all."""
    return within(limit, random.Random(seed).sample(pool, len(pool)))


def within(limit: float, sentences: Sentences) -> Sentences:
    """The first sentences, up to `limit` characters in all."""
    sizes = accumulate(len(sentence.text) for sentence in sentences)
    return [sentence for sentence, size in zip(sentences, sizes, strict=True) if size <= limit]


def label(gold: Segmentation, text: str) -> Segmentation:
    """A part of the gold text with its labels, from a place where it is whole words if there is one."""
    spans = [found.span() for found in re.finditer(re.escape(text), gold.text)]
    return gold.slice(*max(spans, key=lambda span: all(gold.gaps[edge] == SPLIT for edge in span)))


def confidences(segmenter: nncorr.Segmenter, gold: Iterable[Segmentation]) -> NDArray[np.float64]:
    """Two rows: the confidence of each predicted word, and whether it is right. Punctuation is left out."""
    found = []
    for sentence in gold:
        spans, start = set(sentence.spans()), 0
        for word, confidence in segmenter.confidence(sentence.text):
            if any(map(str.isalnum, word)):
                found.append((confidence, (start, start + len(word)) in spans))
            start += len(word)
    return np.array(found).T


def reliability(words: dict[str, NDArray[np.float64]]) -> str:
    """By range of confidence and model: the share of words, their mean confidence, and the share right."""
    rows = [[f"{low:.0%} to {high:.0%}"] for low, high in pairwise(BINS)]
    for confidence, right in words.values():
        bins = np.digitize(confidence, BINS[1:-1])
        for number, row in enumerate(rows):
            chosen = bins == number
            parts = (chosen, confidence[chosen], right[chosen])
            row += [f"{part.mean():.1%}" if part.size else "-" for part in parts]
    header = [name for model in words for name in (f"{model}: words", "mean confidence", "right")]
    return table(["Confidence", *header], rows)


def calibration_error(confidence: NDArray[np.float64], right: NDArray[np.float64]) -> float:
    """The expected calibration error, in points, over ten bins of equal width."""
    bins = np.minimum(confidence * 10, 9).astype(int)
    return float(100 * np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


if __name__ == "__main__":
    main()
