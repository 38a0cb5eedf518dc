"""What the speed benchmarks share: the systems trained on ZX, the texts, and the way to time them."""

import os
import random
import statistics
import string
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import peers
from ltp_extension.perceptron import CWSModel
from measuring import NNCORR, run_process

from nncorr.corpus.reading import read_corpus
from nncorr.corpus.registry import find_corpus
from nncorr.runtime.output.tokens import RECENT
from nncorr.text.segmentation import Segmentation

ROUNDS = 6
CHARACTERS = 100_000
"""In each round."""

Work = Callable[[list[str]], object]


class Trained:
    """Models of ZX's training set. Each is kept in the work folder, and is trained only if it isn't there."""

    def __init__(self, work: Path) -> None:
        work.mkdir(parents=True, exist_ok=True)
        self.work = work

    def nncorr(self, suffix: str, *options: str) -> Path:
        path = self.work / f"zx-all{suffix}.nncorr"
        if not path.exists():
            run_process([*NNCORR, "fit", find_corpus("zx").train, *options, "-o", path])
        return path

    def ltp(self) -> Any:
        path = self.work / "zx-ltp.bin"
        if not path.exists():
            peers.train_ltp(self._sentences, self.work).save(str(path))
        return CWSModel.load(str(path))

    def pkuseg(self) -> Path:
        path = self.work / "pkuseg"
        return path if path.exists() else peers.train_pkuseg(self._sentences, self.work)

    @cached_property
    def _sentences(self) -> list[Segmentation]:
        return read_corpus(find_corpus("zx").train).sentences


def texts() -> dict[str, list[list[str]]]:
    """Each kind of text, as one list of lines for warming up and one for each round."""
    data = Path(os.environ["NNCORR_DATA"])
    novel, news = (_parts((data / name / "raw.txt").read_text("utf-8").split("\n")) for name in ("zx", "fin"))
    lines = [line for part in news for line in part]
    return {
        "novel": novel,
        "news": news,
        "half Latin": _parts(_half_latin(lines)),
        "queries": _parts(
            [line[start : start + 5] for line in lines for start in range(0, len(line) - 4, 5)]
        ),
    }


def race(
    works: dict[str, Work],
    parts: list[list[str]],
    slow: tuple[str, ...] = (),
    clock: Callable[[], float] = time.process_time,
) -> dict[str, float]:
    """Median millions of characters a second, each time on text that the system hasn't seen.

    The systems take turns, so drift touches them all alike. The `slow` ones get a tenth of the text.
    Work on several threads needs the wall clock.
    """
    speeds: dict[str, list[float]] = {name: [] for name in works}
    for part in parts[1:]:
        for name, work in works.items():
            warming, timed = (
                lines[: len(lines) // 10] if name in slow else lines for lines in (parts[0], part)
            )
            RECENT[:, 0] = 0  # or one nncorr model would find the strings that another made of this text
            work(warming)
            start = clock()
            work(timed)
            speeds[name].append(sum(map(len, timed)) / (clock() - start) / 1e6)
    return {name: statistics.median(found) for name, found in speeds.items()}


def each(cut: Callable[[str], object]) -> Work:
    """One call for each line."""
    return lambda lines: [cut(line) for line in lines]


def vaporetto_lists(tokenizer: Any) -> Work:
    """Its fastest way to lists of strings."""
    to_string = tokenizer.tokenize_to_string
    return lambda lines: [to_string(line).split(" ") for line in lines]


def _parts(lines: list[str]) -> list[list[str]]:
    parts: list[list[str]] = [[] for _ in range(ROUNDS + 1)]
    characters = 0
    for line in filter(None, lines):
        if characters >= len(parts) * CHARACTERS:
            break
        parts[characters // CHARACTERS].append(line)
        characters += len(line)
    return parts


def _half_latin(lines: list[str]) -> list[str]:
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

    return ["，".join(clause + filler(len(clause)) for clause in line.split("，")) for line in lines]
