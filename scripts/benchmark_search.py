"""Print the table of docs/search.md: how often a word fails to find its own sentence, beside jieba.

Needs the extra `peers`. A model is fitted for each corpus, unless the work folder has it already.

Usage: NNCORR_DATA=FOLDER python scripts/benchmark_search.py [--work FOLDER] [--dev] [CORPUS...]
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import click
import jieba
from domains import CORPORA, gold_sentences, segmenters
from measuring import print_table

import nncorr
from nncorr.text.segmentation import Segmentation

Cut = Callable[[str], list[str]]


def measure(gold: list[Segmentation], cut_document: Cut, cut_query: Cut) -> tuple[float, int]:
    """The percentage of queries with a token that their sentence's index lacks, and the index's size."""
    cut_query = cache(cut_query)
    found, size = [], 0
    for sentence in gold:
        tokens = [token for token in cut_document(sentence.text) if not token.isspace()]
        found += [set(cut_query(word)) <= set(tokens) for word in sentence.words() if len(word) > 1]
        size += len(tokens)
    return 100 * found.count(False) / len(found), size


def index_tokens(segmenter: nncorr.Segmenter) -> Cut:
    """The segmenter's search mode, without the offsets."""
    return lambda text: [token for token, _, _ in segmenter.tokenize(text, mode="search")]


@click.command(help=__doc__)
@click.argument("corpora", nargs=-1, type=click.Choice(CORPORA))
@click.option("--work", type=click.Path(path_type=Path), default="build/domains")
@click.option("--dev", is_flag=True, help="Score the dev sets, and not the test sets.")
def main(corpora: tuple[str, ...], work: Path, dev: bool) -> None:
    rows = []
    for corpus in corpora or CORPORA:
        gold = gold_sentences(corpus, "dev" if dev else "test")
        missed, jiebas_size = measure(gold, jieba.lcut_for_search, jieba.lcut)
        rows.append([corpus, "jieba", f"{missed:.2f}%", "1.00"])
        for name, segmenter in segmenters(corpus, work).items():
            missed, size = measure(gold, index_tokens(segmenter), segmenter.cut)
            rows.append([corpus, name, f"{missed:.2f}%", f"{size / jiebas_size:.2f}"])
    print_table(["Corpus", "Segmenter", "Missed", "Index size"], rows)


if __name__ == "__main__":
    main()
