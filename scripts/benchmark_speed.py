"""Time nncorr and its peers in turn, and print medians and ratios.

Needs the extra `peers` and an idle machine.

Usage: NNCORR_DATA=FOLDER python scripts/benchmark_speed.py [-m MODEL] [--no-base-model MODEL] [PART...]
"""

import logging
import os
import random
import statistics
import string
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

import click
import jieba
import peers
import rjieba
from measuring import NNCORR, print_table, run_process

import nncorr
from nncorr.corpus.reading import read_corpus
from nncorr.corpus.registry import find_corpus

ROUNDS = 7
CHARACTERS = 200_000
SLOW_SHARE = 20
"""pkuseg and jieba get this fraction of each text."""
ENTRIES = 100_000
FILE_BYTES = 100_000_000

Work = Callable[[list[str]], object]


class Bench:
    """The systems, all trained on ZX unless a model is given, and the texts."""

    def __init__(self, folder: Path, model: str | None, no_base_model: str | None) -> None:
        self.folder, self._no_base_model = folder, no_base_model
        self.train = read_corpus(find_corpus("zx").train).sentences
        self.model = model or self._fitted("jieba")
        self.segmenter = nncorr.load(self.model)
        self.ltp = peers.train_ltp(self.train, folder)
        data = Path(os.environ["NNCORR_DATA"])
        novel, news = (
            _first((data / name / "raw.txt").read_text("utf-8").split("\n")) for name in ("zx", "fin")
        )
        queries = _first([line[start : start + 5] for line in news for start in range(0, len(line) - 4, 5)])
        self.texts = {
            "novel": novel,
            "finance news": news,
            "half Latin": _half_latin(news),
            "queries": queries,
        }

    def library(self) -> None:
        """Each interface against the peers, on each text."""
        seg, ltp = self.segmenter, self.ltp
        alone = nncorr.load(self._no_base_model or self._fitted("none"))
        # Speed depends little on how long pkuseg trained.
        pkuseg = peers.load_pkuseg(peers.train_pkuseg(self.train[::4], self.folder, epochs=1))[0]
        one, two = "LTP `predict`", "LTP `batch_predict`, two threads"
        systems: dict[str, tuple[Work, str]] = {
            one: (_each(ltp.predict), one),
            "`cut_batch`": (seg.cut_batch, one),
            "`cut_batch`, `--base none`": (alone.cut_batch, one),
            "`cut`": (_each(seg.cut), one),
            "`tokenize`": (_each(seg.tokenize), one),
            "pkuseg": (_each(pkuseg), one),
            "jieba": (_each(jieba.lcut), one),
            "rjieba (dictionary only)": (_each(rjieba.cut), one),
            two: (lambda texts: ltp.batch_predict(texts, True), two),
            "`cut_batch`, two threads": (lambda texts: seg.cut_batch(texts, threads=2), two),
        }
        works = {name: work for name, (work, _) in systems.items()}
        speeds = [_speeds(works, texts) for texts in self.texts.values()]
        print_table(
            ["M characters/s (times LTP)", *self.texts],
            [
                [name, *(f"{speed[name]:.2f} ({speed[name] / speed[peer]:.2f})" for speed in speeds)]
                for name, (_, peer) in systems.items()
            ],
        )

    def dictionary(self) -> None:
        """A large user dictionary, of forced words and of hints."""
        rows = [line.split() for line in (files("jieba") / "dict.txt").read_text("utf-8").splitlines()]
        rows = random.Random(0).sample([row for row in rows if len(row[0]) > 1], ENTRIES)
        table = []
        for kind, columns in (("forced words", 1), ("hints", 2)):
            path = self.folder / "dictionary.txt"
            path.write_text("".join(" ".join(row[:columns]) + "\n" for row in rows), "utf-8")
            seg, start = nncorr.load(self.model), time.perf_counter()
            seg.load_userdict(path)
            seg.cut("好")
            seconds = time.perf_counter() - start
            works = {"with": seg.cut_batch, "without": self.segmenter.cut_batch}
            speeds = [_speeds(works, texts) for texts in self.texts.values()]
            table.append([kind, f"{seconds:.2f} s", *(f"{s['with'] / s['without']:.2f}" for s in speeds)])
        print_table([f"{ENTRIES:,} entries: share of the speed without", "load", *self.texts], table)

    def command(self) -> None:
        """Whole processes: one line, the first run ever, and a big file."""
        line, big = self.folder / "line.txt", self.folder / "big.txt"
        line.write_text(self.texts["novel"][0] + "\n", "utf-8")
        texts = self.texts["novel"] + self.texts["finance news"]
        block = "".join(text + "\n" for text in texts).encode()
        big.write_bytes(block * (FILE_BYTES // len(block)))
        characters = sum(map(len, texts)) * (FILE_BYTES // len(block)) / 1e6
        segment = [*NNCORR, "segment", "-m", self.model]
        runs = [
            [run_process([*start, line])[0] for start in (segment, [sys.executable, "-m", "jieba"])]
            for _ in range(ROUNDS)
        ]
        ours, theirs = map(statistics.median, zip(*runs, strict=True))
        first, _ = run_process([*segment, line], NUMBA_CACHE_DIR=str(self.folder / "empty cache"))
        rows = [
            ["one line", f"{ours:.2f} s, {ours / theirs:.2f} times `python -m jieba` ({theirs:.2f} s)"],
            ["one line, the first run ever", f"{first:.1f} s"],
        ]
        for options in (["-j", "2"], ["-j", "2", "--format", "jsonl"]):
            peer = _speeds({"": lambda texts: self.ltp.batch_predict(texts, True)}, texts)[""]
            seconds, megabytes = run_process([*segment, *options, big])
            speed = characters / seconds
            figures = f"{speed:.2f} M characters/s, {speed / peer:.2f} times LTP `batch_predict`"
            rows.append([f"100 MB, `{' '.join(options)}`", f"{figures}; {megabytes:.0f} MB"])
        print_table(["`nncorr segment`", "Whole process"], rows)

    def growth(self) -> None:
        """Each command at the usual size and at ten times it. The larger corpus is the start of PKU."""
        sentences = read_corpus(find_corpus("pku").train).sentences
        rows: dict[str, list[str]] = {}
        for size in (100_000, 1_000_000):
            gold, raw = self.folder / "gold.txt", self.folder / "raw.txt"
            chosen = sentences[: len(_first([sentence.text for sentence in sentences], size))]
            gold.write_text("".join(" ".join(sentence.words()) + "\n" for sentence in chosen), "utf-8")
            raw.write_text("".join(sentence.text + "\n" for sentence in chosen), "utf-8")
            commands = {
                "fit": ["fit", gold, "-o", self.folder / "grown.nncorr"],
                "evaluate": ["evaluate", gold, "-m", self.model],
                "segment --presegmented": ["segment", "--presegmented", gold, "-m", self.model],
                "segment --format jsonl": ["segment", "--format", "jsonl", raw, "-m", self.model],
            }
            for name, arguments in commands.items():
                rows.setdefault(name, [f"`{name}`"]).append(
                    "{:.1f} s, {:.0f} MB".format(*run_process(NNCORR + arguments))
                )
        print_table(["Whole process", "0.1 M characters", "1 M characters"], list(rows.values()))

    def _fitted(self, base: str) -> str:
        path = self.folder / f"{base}.nncorr"
        run_process([*NNCORR, "fit", find_corpus("zx").train, "--base", base, "-o", path])
        return str(path)


def _speeds(works: dict[str, Work], texts: list[str]) -> dict[str, float]:
    """Median millions of characters a second. The systems take turns, so drift touches them all alike."""
    speeds: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(ROUNDS + 1):
        for name, work in works.items():
            given = texts[::SLOW_SHARE] if name in ("pkuseg", "jieba") else texts
            start = time.perf_counter()
            work(given)
            speeds[name].append(sum(map(len, given)) / (time.perf_counter() - start) / 1e6)
    return {name: statistics.median(found[1:]) for name, found in speeds.items()}


def _each(cut: Callable[[str], object]) -> Work:
    return lambda texts: [cut(text) for text in texts]


def _first(texts: list[str], characters: int = CHARACTERS) -> list[str]:
    chosen = []
    for text in filter(None, texts):
        if (characters := characters - len(text)) < 0:
            break
        chosen.append(text)
    return chosen


def _half_latin(texts: list[str]) -> list[str]:
    """After each clause, as many characters of made-up words, numbers and addresses."""
    rng = random.Random(0)

    def word() -> str:
        return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 9)))

    def filler(length: int) -> str:
        made = ""
        while len(made) < length - 6:
            number, url = (
                f"{rng.uniform(0, 9999):.2f}",
                f"https://{word()}.example.com/{word()}?id={rng.randrange(999)}",
            )
            made += rng.choice([word(), word(), word().title(), number, url]) + " "
        return made

    return _first(["，".join(clause + filler(len(clause)) for clause in text.split("，")) for text in texts])


PARTS = ("library", "dictionary", "command", "growth")


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("-m", "--model", help="Instead of fitting the default recipe on ZX.")
@click.option("--no-base-model", help="Instead of fitting it with --base none.")
def main(parts: tuple[str, ...], model: str | None, no_base_model: str | None) -> None:
    jieba.setLogLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), model, no_base_model)
        for part in parts or PARTS:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
