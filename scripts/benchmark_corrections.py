"""Measure weekly corrections with `fit --init`, and print the table of docs/fitting.md.

The corrected sentences are dev sentences that the model gets wrong. Scores are on the test sets.

Usage: NNCORR_DATA=FOLDER python scripts/benchmark_corrections.py [--work FOLDER] [DOMAIN...]
"""

from pathlib import Path

import click
from measuring import print_table

import nncorr
from nncorr.corpus.reading import read_corpus
from nncorr.corpus.registry import find_corpus
from nncorr.text.segmentation import Segmentation

SIZES = (1, 4, 10, 50)
ROUNDS, ROUND_SIZE = 10, 10
MORE = 300


def missed(segmenter: nncorr.Segmenter, sentences: list[Segmentation]) -> list[int]:
    """How many gold words of each sentence the model doesn't find."""
    answers = segmenter.segmentations([sentence.text for sentence in sentences])
    return [
        len(set(gold.spans()) - set(found.spans())) for gold, found in zip(sentences, answers, strict=True)
    ]


def wrong(segmenter: nncorr.Segmenter, sentences: list[Segmentation], count: int) -> list[Segmentation]:
    """Evenly spaced sentences that the model gets wrong."""
    found = [s for s, errors in zip(sentences, missed(segmenter, sentences), strict=True) if errors]
    return found[:: max(1, len(found) // count)][:count]


def measure(domain: str, work: Path) -> list[str]:
    files = find_corpus(domain)
    train, dev, test = (read_corpus(path).sentences for path in (files.train, files.dev, files.test))
    path = work / f"{domain}-all.nncorr"
    if not path.exists():
        nncorr.fit(train).save(path)
    start = nncorr.load(path)
    before = nncorr.evaluate(test, start).f1

    def change(model: nncorr.Segmenter) -> str:
        return f"{nncorr.evaluate(test, model).f1 - before:+.2f}"

    cells, errors, left = [], 0, 0
    for size in SIZES:
        corrected = wrong(start, dev, size)
        model = nncorr.fit(corrected, init=start)
        cells.append(change(model))
        errors, left = errors + sum(missed(start, corrected)), left + sum(missed(model, corrected))
    model = start
    for week in range(ROUNDS):
        model = nncorr.fit(wrong(model, dev[week::ROUNDS], ROUND_SIZE), init=model)
    more = nncorr.fit(train[-MORE:], init=nncorr.fit(train[:-MORE]))
    return [domain, *cells, change(model), f"{100 - 100 * left / errors:.0f}%", change(more)]


@click.command(help=__doc__)
@click.argument("domains", nargs=-1)
@click.option("--work", type=Path, default="results/models", show_default=True)
def main(domains: tuple[str, ...], work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    heads = [*map(str, SIZES), f"{ROUNDS} rounds of {ROUND_SIZE}", "Errors mended", f"The last {MORE} added"]
    print_table(
        ["Change in F1", *heads], [measure(domain, work) for domain in domains or ("zx", "fin", "med")]
    )


if __name__ == "__main__":
    main()
