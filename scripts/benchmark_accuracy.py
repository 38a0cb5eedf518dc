"""Train and score nncorr beside its peers, and print the tables of docs/accuracy.md.

Needs the extra `peers`, and for the part `teacher` that extra too. Every result is kept in the work
folder, so a run resumes; those of nncorr are kept only for the same recipe and general model.

Usage: NNCORR_DATA=FOLDER python scripts/benchmark_accuracy.py [--work FOLDER] [PART...]
"""

import hashlib
import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click
import peers
import rjieba
from measuring import NNCORR, print_table, run_process

import nncorr
from nncorr.corpus.reading import read_corpus
from nncorr.corpus.registry import find_corpus
from nncorr.files.atomic import write_text
from nncorr.runtime.model_file import GENERAL_MODEL
from nncorr.text.segmentation import Segmentation
from nncorr.training.recipes import DEFAULT

SEEDS = (0, 1, 2)
FEW = (1, 5, 20, 50)
PEERS = ("jieba", "LTP", "pkuseg")
LABELS = {
    "ZX": ("zx", slice(None)),
    "ZX 200": ("zx", slice(0, 200 * 11, 11)),
    "ZX 20": ("zx", slice(0, 20 * 118, 118)),
    "fin": ("fin", slice(None)),
    "med": ("med", slice(None)),
}
ABLATIONS: dict[str, dict[str, Any]] = {
    "default": {},
    "`--base none`": {"base": "none"},
    "`--init none`": {"init": "none"},
    "`--init none --base none`": {"init": "none", "base": "none"},
}
Figures = dict[str, float]


class Bench:
    """Each method prints one table."""

    def __init__(self, work: Path) -> None:
        self.work, self.data = work, Path(os.environ["NNCORR_DATA"])
        self._edition = hashlib.sha256(GENERAL_MODEL.read_bytes() + repr(DEFAULT).encode()).hexdigest()[:12]

    def main(self) -> None:
        """The default recipe against the peers."""
        rows = []
        for labels in LABELS:
            runs = [self._nncorr(labels, seed=seed) for seed in SEEDS]
            f1, oov, bare = ([run[key] for run in runs] for key in ("f1", "oov_recall", "f1 without rules"))
            ours = [
                f"**{statistics.mean(f1):.2f}** ± {statistics.stdev(f1):.2f}",
                f"{statistics.mean(oov):.1f}",
            ]
            theirs = [f"{self._peers(labels)[peer]:.1f}" for peer in PEERS]
            rows.append([labels, *theirs, *ours, f"{statistics.mean(f1) - statistics.mean(bare):+.2f}"])
        print_table(["Labels", *PEERS, "nncorr", "OOV recall", "Rules' effect"], rows)

    def teacher(self) -> None:
        """`teach`, then `fit --silver`."""
        rows = []
        for labels in ("ZX", "ZX 200"):
            silver = self.work / f"{labels} silver.txt"
            if not silver.exists():
                nncorr.teach(_train(labels), self.data / "zx" / "raw.txt", silver)
            run = self._nncorr(labels, silver=silver)
            rows.append([labels, f"**{run['f1']:.2f}**", f"{run['oov_recall']:.1f}"])
        print_table(["Labels, with the teacher", "nncorr", "OOV recall"], rows)

    def ablation(self) -> None:
        """One seed of each variant."""
        columns = ("ZX", "ZX 200")
        variants = ABLATIONS | {"`--raw zx/raw.txt`": {"raw": self.data / "zx" / "raw.txt"}}
        rows = [
            [name, *(f"{self._nncorr(labels, **options)['f1']:.2f}" for labels in columns)]
            for name, options in variants.items()
        ]
        print_table(["Test F1", *columns], rows)

    def few(self) -> None:
        """The gain over the base from very few labels, taken from dev: the strong base has seen train."""
        strong = self.work / f"ZX {self._edition}.nncorr"
        if not strong.exists():
            nncorr.fit(_train("ZX")).save(strong)

        def gain(labels: str, base: str | Path, size: int) -> Figures:
            dev = read_corpus(find_corpus(LABELS[labels][0]).dev).sentences
            fitted = nncorr.fit(dev[:: len(dev) // size][:size], base=base)
            return {"gain": nncorr.evaluate(_test(labels), fitted).gain}

        rows = []
        cases = {
            "ZX, jieba": ("ZX", "jieba"),
            "med, jieba": ("med", "jieba"),
            "ZX, a ZX model": ("ZX", strong),
        }
        for name, case in cases.items():
            runs = [self._cached(f"{name} {self._edition} {n}", partial(gain, *case, n)) for n in FEW]
            rows.append([name, *(f"{run['gain']:+.2f}" for run in runs)])
        print_table(["Gain in F1 over the base, by sentences", *map(str, FEW)], rows)

    def time(self) -> None:
        """Training on ZX, one after the other. Never cached, and needs an idle machine."""
        with tempfile.TemporaryDirectory() as folder:
            seconds, megabytes = run_process(
                [*NNCORR, "fit", find_corpus("zx").train, "-o", Path(folder, "zx")]
            )
        (self.work / "ZX peers.json").unlink(missing_ok=True)
        theirs = self._peers("ZX")["seconds"]
        row = [f"{seconds:.0f} s, {megabytes:,.0f} MB", f"{theirs:.0f} s", f"{seconds / theirs:.2f}"]
        print_table(["`nncorr fit`, whole process", "pkuseg's training", "Ratio"], [row])

    def _peers(self, labels: str) -> Figures:
        def measure() -> Figures:
            gold = _test(labels)

            def f1(cut: Callable[[str], list[str]]) -> float:
                return nncorr.evaluate(gold, pred=[cut(sentence.text) for sentence in gold]).f1

            with tempfile.TemporaryDirectory() as folder:
                ltp = peers.train_ltp(_train(labels), Path(folder))
                sentences, start = _train(labels), time.perf_counter()
                trained = peers.train_pkuseg(sentences, Path(folder))
                seconds = time.perf_counter() - start
                best = max(map(f1, peers.load_pkuseg(trained)))
            return {"jieba": f1(rjieba.cut), "LTP": f1(ltp.predict), "pkuseg": best, "seconds": seconds}

        return self._cached(f"{labels} peers", measure)

    def _nncorr(self, labels: str, seed: int = 0, **options: Any) -> Figures:
        def measure() -> Figures:
            fitted = nncorr.fit(_train(labels), seed=seed, **options)
            result = nncorr.evaluate(_test(labels), fitted)
            bare = nncorr.evaluate(_test(labels), nncorr.Segmenter(replace(fitted.model, rules=())))
            return {"f1": result.f1, "oov_recall": result.oov_recall, "f1 without rules": bare.f1}

        named = [f"{option}={Path(value).stem}" for option, value in options.items()]
        return self._cached(" ".join([labels, self._edition, f"seed={seed}", *named]), measure)

    def _cached(self, name: str, measure: Callable[[], Figures]) -> Figures:
        path = self.work / f"{name}.json"
        if not path.exists():
            write_text(path, json.dumps(measure()))
        return json.loads(path.read_text())


def _train(labels: str) -> list[Segmentation]:
    corpus, part = LABELS[labels]
    return read_corpus(find_corpus(corpus).train).sentences[part]


def _test(labels: str) -> list[Segmentation]:
    return read_corpus(find_corpus(LABELS[labels][0]).test).sentences


PARTS = ("time", "main", "teacher", "few", "ablation")


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--work", type=Path, default="results/accuracy", show_default=True)
def main(parts: tuple[str, ...], work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    for part in parts or PARTS:
        getattr(Bench(work), part)()


if __name__ == "__main__":
    main()
