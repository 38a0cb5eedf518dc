"""Time nncorr and its peers in turn, and print the tables of docs/speed.md.

Needs the extra `peers` and an idle machine. Models that the work folder lacks are trained on ZX first.

Usage: NNCORR_DATA=FOLDER python scripts/benchmark_speed.py --vaporetto MODEL [--avx2] [PART...]
"""

import os
import random
import statistics
import sys
import tempfile
import time
from functools import partial
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

import click
import numpy as np
import peers
import racing
import rjieba
from measuring import NNCORR, print_table, run_process
from racing import Trained, Work, each, race

import nncorr
from nncorr.corpus.reading import read_corpus
from nncorr.corpus.registry import find_corpus

ENTRIES = 100_000
FILE_BYTES = 200_000_000
AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": ""}

LISTS, OFFSETS = "Vaporetto", "Vaporetto, tokens with offsets"
FAST, GENERAL, OVER_JIEBA = (
    "fast: `cut_batch`",
    "general model: `cut_batch`",
    "default over jieba: `cut_batch`",
)
RATIOS = [
    *((name, LISTS) for name in (FAST, "fast: `cut`", GENERAL, "general model: `cut`", OVER_JIEBA)),
    ("fast: `tokenize`", OFFSETS),
    (GENERAL, "rjieba"),
]


class Bench:
    """Each public method prints a table or two."""

    def __init__(self, trained: Trained, vaporetto: Path, scratch: Path) -> None:
        self.trained, self.scratch, self.texts = trained, scratch, racing.texts()
        self.vaporetto = peers.load_vaporetto(vaporetto)
        self.default, self.fast = trained.nncorr(""), trained.nncorr("-fast", "--recipe", "fast")

    def library(self) -> None:
        """The main interfaces against the peers."""
        fast, general, default = nncorr.load(self.fast), nncorr.load(), nncorr.load(self.default)
        tokenize = self.vaporetto.tokenize
        speeds = self._table(
            {
                LISTS: racing.vaporetto_lists(self.vaporetto),
                OFFSETS: each(lambda text: [(t.surface(), t.start(), t.end()) for t in tokenize(text)]),
                "rjieba": each(rjieba.cut),
                "LTP": each(self.trained.ltp().predict),
                FAST: fast.cut_batch,
                "fast: `cut`": each(fast.cut),
                "fast: `tokenize`": each(fast.tokenize),
                GENERAL: general.cut_batch,
                "general model: `cut`": each(general.cut),
                OVER_JIEBA: default.cut_batch,
                "default over jieba: `cut`": each(default.cut),
            }
        )
        rows = [[name, peer, *(f"{s[name] / s[peer]:.2f}" for s in speeds)] for name, peer in RATIOS]
        print_table(["Ratio of", "to", *self.texts], rows)

    def threads(self) -> None:
        """Two threads against one, on three rounds' text at a time."""
        rows = []
        for name, path in {
            "fast": self.fast,
            "general model": None,
            "default over jieba": self.default,
        }.items():
            cut_batch = nncorr.load(path).cut_batch
            works: dict[str, Work] = {"one": cut_batch, "two": partial(cut_batch, threads=2)}
            joined = [
                [parts[0], *[sum(parts[k : k + 3], []) for k in range(1, 5)]] for parts in self.texts.values()
            ]
            speeds = [race(works, parts, clock=time.perf_counter) for parts in joined]
            rows.append([name, *(f"{s['two']:.1f} ({s['two'] / s['one']:.2f})" for s in speeds)])
        print_table(["`cut_batch` on two threads: M characters/s (times one thread)", *self.texts], rows)

    def others(self) -> None:
        """The general model's other interfaces, and what making the strings in a kernel gains."""
        general, fast = nncorr.load(), nncorr.load(self.fast)
        works: dict[str, Work] = {
            "`confidence`": each(general.confidence),
            "`cut_for_search`": each(general.cut_for_search),
            "`tokenize_batch`": general.tokenize_batch,
            "`tokenize_batch`, search mode": lambda lines: general.tokenize_batch(lines, mode="search"),
            FAST: fast.cut_batch,
            "fast: the same with plain slicing": lambda lines: _sliced(fast, lines),
        }
        self._table(works, slow=("`confidence`", "`cut_for_search`"))

    def dictionary(self) -> None:
        """A large user dictionary of each kind of entry."""
        rows = [line.split() for line in (files("jieba") / "dict.txt").read_text("utf-8").splitlines()]
        rows = random.Random(0).sample([row for row in rows if len(row[0]) > 1], ENTRIES)
        works = {"": nncorr.load().cut_batch}
        for kind, form in {"plain": "{0}\n", "with frequencies": "{0} {1}\n", "forced": "|{0}|\n"}.items():
            path, segmenter = self.scratch / "dictionary.txt", nncorr.load()
            path.write_text("".join(form.format(*row) for row in rows), "utf-8")
            segmenter.load_userdict(path)
            works[kind] = segmenter.cut_batch
        speeds = [race(works, parts) for parts in self.texts.values()]
        table = [[kind, *(f"{s[kind] / s['']:.2f}" for s in speeds)] for kind in works if kind]
        print_table([f"{ENTRIES:,} entries: share of the speed without", *self.texts], table)

    def command(self) -> None:
        """Whole processes: one line, the first run ever, and a big file."""
        line, big = self.scratch / "line.txt", self.scratch / "big.txt"
        line.write_text(self.texts["novel"][0][0] + "\n", "utf-8")
        block = "".join(text + "\n" for part in self.texts["novel"] + self.texts["news"] for text in part)
        copies = FILE_BYTES // len(block.encode())
        big.write_bytes(block.encode() * copies)
        segment, jieba = [*NNCORR, "segment"], [sys.executable, "-m", "jieba"]
        runs = [[run_process([*start, line])[0] for start in (segment, jieba)] for _ in range(5)]
        ours, theirs = map(statistics.median, zip(*runs, strict=True))
        first, _ = run_process([*segment, line], NUMBA_CACHE_DIR=str(self.scratch / "empty cache"))
        rows = [
            ["one line", f"{ours:.2f} s; `python -m jieba` takes {theirs:.2f} s"],
            ["one line, the first run ever", f"{first:.1f} s"],
        ]
        models = {"fast": ["-m", self.fast], "general model": []}
        for name, options in [
            *((name, ["-j", jobs]) for name in models for jobs in "12"),
            ("general model", ["-j", "2", "--format", "jsonl"]),
        ]:
            run_process([*segment, *models[name], *options, line])  # compiles what it needs
            seconds, megabytes = run_process([*segment, *models[name], *options, big])
            figures = f"{len(block) * copies / seconds / 1e6:.1f} M characters/s, {megabytes:.0f} MB"
            rows.append([f"{FILE_BYTES // 10**6} MB, {name}, `{' '.join(options)}`", figures])
        print_table(["`nncorr segment`", "Whole process"], rows)

    def growth(self) -> None:
        """Each command at the usual size and at ten times it. The larger corpus is the start of PKU."""
        sentences = read_corpus(find_corpus("pku").train).sentences
        ends = np.cumsum([len(sentence.text) for sentence in sentences])
        rows: dict[str, list[str]] = {}
        for size in (100_000, 1_000_000):
            gold, raw = self.scratch / "gold.txt", self.scratch / "raw.txt"
            chosen = sentences[: ends.searchsorted(size)]
            gold.write_text("".join(" ".join(sentence.words()) + "\n" for sentence in chosen), "utf-8")
            raw.write_text("".join(sentence.text + "\n" for sentence in chosen), "utf-8")
            commands = {
                "fit": ["fit", gold, "-o", self.scratch / "grown.nncorr"],
                "evaluate": ["evaluate", gold, "-m", self.default],
                "segment --presegmented": ["segment", "--presegmented", gold, "-m", self.default],
                "segment --format jsonl": ["segment", "--format", "jsonl", raw, "-m", self.default],
            }
            for name, arguments in commands.items():
                figures = "{:.1f} s, {:.0f} MB".format(*run_process(NNCORR + arguments))
                rows.setdefault(name, [f"`{name}`"]).append(figures)
        print_table(["Whole process", "0.1 M characters", "1 M characters"], list(rows.values()))

    def _table(self, works: dict[str, Work], slow: tuple[str, ...] = ()) -> list[dict[str, float]]:
        speeds = [race(works, parts, slow) for parts in self.texts.values()]
        rows = [[name, *(f"{speed[name]:.2f}" for speed in speeds)] for name in works]
        print_table(["M characters/s", *self.texts], rows)
        return speeds


def _sliced(segmenter: nncorr.Segmenter, lines: list[str]) -> list[list[str]]:
    """`cut_batch` with Python making the strings: all in one comprehension, and then a list for each line."""
    text, gaps = "\n".join(lines), segmenter.joined_gaps(lines)
    edges = np.flatnonzero(gaps)
    tokens = [text[start:end] for start, end in pairwise(edges.tolist())]
    firsts = edges.searchsorted(np.cumsum([0, *(len(line) + 1 for line in lines)]))
    return [tokens[first : after - 1] for first, after in pairwise(firsts.tolist())]


USUAL_PARTS = ("library", "threads", "others", "dictionary", "command")


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice([*USUAL_PARTS, "growth"]))
@click.option(
    "--vaporetto", type=click.Path(True, path_type=Path), required=True, help="A KyTea model of ZX."
)
@click.option("--work", type=click.Path(path_type=Path), default="results/speed", show_default=True)
@click.option("--avx2", is_flag=True, help="Compile nncorr's kernels for a processor with AVX2 and no more.")
def main(parts: tuple[str, ...], vaporetto: Path, work: Path, avx2: bool) -> None:
    if avx2 and not AVX2.items() <= os.environ.items():  # Numba reads these as it is imported
        os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | AVX2)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Trained(work), vaporetto, Path(scratch))
        for part in parts or USUAL_PARTS:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
