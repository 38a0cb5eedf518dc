"""Train and score nncorr beside its peers, and print the tables of docs/accuracy.md.

Needs the extra `peers`, and for the parts `teacher` and `bases` the extra `teacher`. Every result is kept
in the work folder, so a run resumes; those of nncorr are kept only for the same recipe and general model.

Usage: NNCORR_DATA=FOLDER python scripts/benchmark_accuracy.py --pkuseg FOLDER --kytea FILE [PART...]
"""

import hashlib
import json
import os
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import click
import peers
from general.teaching import tuned_teacher
from measuring import print_table

import nncorr
from nncorr.bases.built_in import BUILT_IN
from nncorr.corpus.reading import read_corpus
from nncorr.corpus.registry import find_corpus
from nncorr.files.atomic import write_text
from nncorr.runtime.model_file import GENERAL_MODEL
from nncorr.text.segmentation import Segmentation
from nncorr.training.recipes import DEFAULT

SEEDS = (0, 1, 2)
DOMAINS = {"zx": "ZX", "fin": "fin", "med": "med"}
ALL = None
ABLATIONS: dict[str, dict[str, Any]] = {
    "default": {},
    "`--base none`": {"base": "none"},
    "`--recipe fast`": {"recipe": "fast"},
    "`--init none`": {"init": "none"},
}
EDITION = hashlib.sha256(GENERAL_MODEL.read_bytes() + repr(DEFAULT).encode()).hexdigest()[:12]
Cut = Callable[[str], list[str]]


@dataclass
class Bench:
    """Each public method prints one table. A size is a number of evenly spaced training lines, or ALL."""

    work: Path
    pkuseg: Path
    kytea: Path
    tuned: Path

    def main(self) -> None:
        """nncorr against the peer that also starts from a published model."""
        rows = []
        for domain, name in DOMAINS.items():
            jieba = _f1(domain, BUILT_IN["jieba"]().cut)
            general = nncorr.evaluate(_test(domain)).f1
            rows.append([name, "none", f"{jieba:.1f}", f"{self._published(domain, 0):.1f}", f"{general:.2f}"])
            for size in (20, 200, ALL):
                f1 = [self._nncorr(domain, size, seed) for seed in SEEDS]
                ours = f"{statistics.mean(f1):.2f} ± {statistics.stdev(f1):.2f}"
                rows.append([name, str(size or "all"), "", f"{self._published(domain, size):.1f}", ours])
        print_table(["Domain", "Labels", "jieba", "pkuseg", "nncorr"], rows)

    def scratch(self) -> None:
        """The peers that are trained from nothing."""

        def measure(domain: str, size: int | None) -> list[float]:
            with tempfile.TemporaryDirectory() as folder:
                ltp = peers.train_ltp(_train(domain, size), Path(folder))
                trained = peers.load_pkuseg(peers.train_pkuseg(_train(domain, size), Path(folder)))
                return [_f1(domain, ltp.predict), max(_f1(domain, cut) for cut in trained)]

        vaporetto = _f1("zx", partial(peers.vaporetto_words, peers.load_vaporetto(self.kytea)))
        rows = []
        for case in (("zx", 20), ("zx", 200), ("zx", ALL), ("fin", ALL), ("med", ALL)):
            scores = [f"{f1:.1f}" for f1 in self._cached(f"scratch {case}", partial(measure, *case))]
            scores.append(f"{vaporetto:.1f}" if case == ("zx", ALL) else "")
            rows.append([DOMAINS[case[0]], str(case[1] or "all"), *scores])
        print_table(["Domain", "Labels", "LTP", "pkuseg", "Vaporetto"], rows)

    def teacher(self) -> None:
        """`teach`, then `fit --silver`."""
        rows = []
        for size in (200, ALL):
            silver = self.work / f"silver {size}.txt"
            if not silver.exists():
                nncorr.teach(_train("zx", size), _raw("zx"), silver)
            rows.append([str(size or "all"), f"{self._nncorr('zx', size, silver=silver):.2f}"])
        print_table(["ZX labels", "With the teacher"], rows)

    def unlabelled(self) -> None:
        """`fit --raw`. The glossary is the training set's words; med's raw text is its training text."""

        def measure(domain: str, glossary: bool) -> float:
            words = sorted({word for s in _train(domain, ALL) for word in s.words()}) if glossary else None
            raw = _raw(domain) if _raw(domain).exists() else [s.text for s in _train(domain, ALL)]
            return nncorr.evaluate(_test(domain), nncorr.fit(raw=raw, lexicon=words)).f1

        rows = []
        for domain, name in DOMAINS.items():
            start = nncorr.evaluate(_test(domain)).f1
            cases = [(domain, False), (domain, True)]
            scores = [self._cached(f"{EDITION} raw {case}", partial(measure, *case)) for case in cases]
            rows.append([name, *(f"{f1 - start:+.2f}" for f1 in scores)])
        print_table(["Gain over the general model", "Raw text", "Raw text and a glossary"], rows)

    def bases(self) -> None:
        """Correcting strong bases on ZX: pkuseg's published model, and the general model's teacher."""
        texts = [s.text for s in _test("zx") + _train("zx", 20) + _train("zx", 200)]

        def by_teacher() -> list[list[str]]:
            return [answer.words() for answer in tuned_teacher(self.tuned).segment(texts)]

        def by_pkuseg() -> list[list[str]]:
            return list(map(peers.load_pkuseg(self.pkuseg)[0], texts))

        rows = [["None", "", *(f"{self._nncorr('zx', size, base='none'):.2f}" for size in (20, 200))]]
        for name, segment in {"pkuseg": by_pkuseg, "The teacher": by_teacher}.items():
            cut = dict(zip(texts, self._cached(f"answers of {name}", segment), strict=True)).__getitem__
            fitted = [self._nncorr("zx", size, label=name, base=cut) for size in (20, 200)]
            rows.append([name, *(f"{f1:.2f}" for f1 in (_f1("zx", cut), *fitted))])
        print_table(["Base", "Alone", "20 labels", "200 labels"], rows)

    def ablation(self) -> None:
        """One seed of each variant."""
        rows = [
            [name, *(f"{self._nncorr('zx', size, **options):.2f}" for size in (200, ALL))]
            for name, options in ABLATIONS.items()
        ]
        print_table(["ZX", "200 labels", "All"], rows)

    def _published(self, domain: str, size: int | None) -> float:
        """pkuseg from its published model: the better of its scores with and without its dictionary."""

        def measure() -> float:
            with tempfile.TemporaryDirectory() as folder:
                model = self.pkuseg
                if size != 0:
                    epochs = 10 if size is ALL else 20
                    model = peers.train_pkuseg(_train(domain, size), Path(folder), epochs, start=model)
                return max(_f1(domain, cut) for cut in peers.load_pkuseg(model))

        return self._cached(f"published {domain} {size}", measure)

    def _nncorr(self, domain: str, size: int | None, seed: int = 0, label: str = "", **options: Any) -> float:
        def measure() -> float:
            return nncorr.evaluate(_test(domain), nncorr.fit(_train(domain, size), seed=seed, **options)).f1

        label = label or " ".join(f"{option}={Path(value).stem}" for option, value in options.items())
        return self._cached(f"{EDITION} {domain} {size} {seed} {label}", measure)

    def _cached(self, name: str, measure: Callable[[], Any]) -> Any:
        path = self.work / f"{name}.json"
        if not path.exists():
            write_text(path, json.dumps(measure()))
        return json.loads(path.read_text())


@cache
def _train(domain: str, size: int | None) -> list[Segmentation]:
    sentences = read_corpus(find_corpus(domain).train).sentences
    return sentences if size is ALL else sentences[:: len(sentences) // size][:size]


@cache
def _test(domain: str) -> list[Segmentation]:
    return read_corpus(find_corpus(domain).test).sentences


def _raw(domain: str) -> Path:
    return Path(os.environ["NNCORR_DATA"], domain, "raw.txt")


def _f1(domain: str, cut: Cut) -> float:
    return nncorr.evaluate(_test(domain), pred=[cut(sentence.text) for sentence in _test(domain)]).f1


PARTS = ("main", "scratch", "unlabelled", "teacher", "bases", "ablation")


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--work", type=Path, default="results/accuracy", show_default=True)
@click.option("--pkuseg", type=Path, required=True, help="The folder of pkuseg's published model.")
@click.option("--kytea", type=Path, required=True, help="A KyTea model of ZX, for Vaporetto.")
@click.option("--tuned", type=Path, default="build/general/teacher", help="The general model's teacher.")
def main(parts: tuple[str, ...], **paths: Path) -> None:
    paths["work"].mkdir(parents=True, exist_ok=True)
    for part in parts or PARTS:
        getattr(Bench(**paths), part)()


if __name__ == "__main__":
    main()
