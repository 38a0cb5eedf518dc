"""The corpora and the models that the benchmarks of search and of dictionaries share."""

from pathlib import Path

import nncorr
from nncorr.corpus.reading import read_corpus
from nncorr.corpus.registry import find_corpus
from nncorr.text.segmentation import Segmentation

CORPORA = ("zx", "fin", "med")
LABELLED_LINES = 200


def gold_sentences(corpus: str, part: str) -> list[Segmentation]:
    """The corpus's `train`, `dev` or `test` sentences."""
    return list(read_corpus(getattr(find_corpus(corpus), part)).sentences)


def segmenters(corpus: str, work: Path) -> dict[str, nncorr.Segmenter]:
    """The general model, and one fitted on lines taken evenly from the training set and kept in `work`."""
    path = work / f"{corpus}-{LABELLED_LINES}.nncorr"
    if not path.exists():
        train = gold_sentences(corpus, "train")
        work.mkdir(parents=True, exist_ok=True)
        nncorr.fit(train[:: len(train) // LABELLED_LINES][:LABELLED_LINES]).save(path)
    return {"general model": nncorr.load(), f"fitted on {LABELLED_LINES} lines": nncorr.load(path)}
