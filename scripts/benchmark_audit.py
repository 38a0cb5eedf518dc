"""Measure `nncorr audit` on mistakes that are planted in a corpus. See docs/audit.md."""

import random
import time

import click
import numpy as np
import regex

import nncorr
from nncorr.corpus.reading import read_corpus
from nncorr.corpus.registry import find_corpus
from nncorr.experiments.common.markdown import table
from nncorr.text.segmentation import JOIN, SPLIT, Segmentation

PLANTED, LISTED = 50, 100
_INSIDE_HAN = regex.compile(r"(?<=\p{Han})(?=\p{Han})")


@click.command(context_settings={"show_default": True, "max_content_width": 110})
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@click.option("--seeds", default=3, help="How many times to plant and audit.")
def main(corpora: tuple[str, ...], seeds: int) -> None:
    """Plant mistakes in the training file of each CORPUS: zx, a name under NNCORR_DATA, or a folder."""
    rows = []
    for name in corpora:
        clean = read_corpus(find_corpus(name).train).sentences
        found, seconds = [], []
        for seed in range(seeds):
            sentences, planted = plant(clean, seed)
            start = time.process_time()
            mistakes = nncorr.audit(sentences, seed=seed).mistakes
            seconds.append(time.process_time() - start)
            lines = list(dict.fromkeys(mistake.line for mistake in mistakes))[:LISTED]
            found.append(len(planted & set(lines)))
            click.echo(f"{name}, seed {seed}: {found[-1]} of {PLANTED}", err=True)
        start = time.process_time()
        nncorr.fit(clean)
        fit = time.process_time() - start
        share = f"{np.mean(found) / PLANTED:.0%} ({', '.join(map(str, found))} of {PLANTED})"
        rows.append([name, share, f"{min(seconds):.0f}", f"{fit:.0f}"])
    print(table(["Corpus", f"Among the first {LISTED} lines", "audit, CPU seconds", "fit"], rows))


def plant(clean: list[Segmentation], seed: int) -> tuple[list[Segmentation], set[int]]:
    """The sentences with wrong joins and wrong splits in turn, and the numbers of those that have one.

    Each is between two Han characters: one at a punctuation mark would be too easy to find.
    """
    rng = random.Random(seed)
    sentences = list(clean)
    planted: set[int] = set()
    for index in rng.sample(range(len(clean)), len(clean)):
        text, gaps = clean[index].text, clean[index].gaps.copy()
        right, wrong = (SPLIT, JOIN) if len(planted) % 2 else (JOIN, SPLIT)
        places = [found.start() for found in _INSIDE_HAN.finditer(text) if gaps[found.start()] == right]
        if places and len(planted) < PLANTED:
            gaps[rng.choice(places)] = wrong
            sentences[index] = Segmentation(text, gaps)
            planted.add(index + 1)
    return sentences, planted


if __name__ == "__main__":
    main()
