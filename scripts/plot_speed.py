"""Draw F1 on ZX's test set against speed on the novel, for each peer and recipe, and print the same table.

Needs the extra `peers` and an idle machine. Models that the work folder lacks are trained on ZX first.

Usage: NNCORR_DATA=FOLDER python scripts/plot_speed.py --vaporetto MODEL [--without NAME]...
"""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click
import jieba
import peers
import racing
import rjieba
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator
from measuring import print_table
from racing import Trained, Work, each, race

import nncorr
from nncorr.bases.base import Tokenizer, align
from nncorr.corpus.reading import read_corpus
from nncorr.corpus.registry import find_corpus
from nncorr.evaluation.scores import score
from nncorr.training.recipes import RECIPES

IMAGE = Path(__file__).parents[1] / "docs" / "images" / "f1-against-speed.png"
SLOW = ("pkuseg", "jieba")
FITTED = {
    "default": [""],
    "default, no base": ["-nobase", "--base", "none"],
    **{name: [f"-{name}", "--recipe", name] for name in RECIPES if name != "default"},
}
"""For each of our models, the end of its file's name and the options of `nncorr fit`."""
COLOURS = {"nncorr": "tab:blue", "nncorr, the papers' recipes": "tab:cyan", "Peers": "tab:orange"}
OURS, PAPERS, PEERS = COLOURS


class System(NamedTuple):
    group: str
    cut: Tokenizer
    fastest: Work
    trained: bool = True


def f1_of(cut: Tokenizer) -> float:
    gold = read_corpus(find_corpus("zx").test).sentences
    return score(gold, [align(cut(sentence.text), sentence.text) for sentence in gold]).f1


def makers(trained: Trained, kytea: Path) -> dict[str, Callable[[], System]]:
    """How to make each system. One that is left out is never trained."""

    def ours(name: str) -> System:
        segmenter = nncorr.load(trained.nncorr(*FITTED[name]) if name in FITTED else None)
        group = OURS if segmenter.model.recipe in ("default", "fast") else PAPERS
        return System(group, segmenter.cut, segmenter.cut_batch, name in FITTED)

    def peer(cut: Tokenizer, trained: bool = True) -> System:
        return System(PEERS, cut, each(cut), trained)

    def vaporetto() -> System:
        tokenizer = peers.load_vaporetto(kytea)
        return System(PEERS, partial(peers.vaporetto_words, tokenizer), racing.vaporetto_lists(tokenizer))

    return {
        **{name: partial(ours, name) for name in [*FITTED, "general model"]},
        "Vaporetto": vaporetto,
        "LTP": lambda: peer(trained.ltp().predict),
        "pkuseg": lambda: peer(max(peers.load_pkuseg(trained.pkuseg()), key=f1_of)),
        "rjieba": lambda: peer(rjieba.cut, trained=False),
        "jieba": lambda: peer(jieba.lcut, trained=False),
    }


def draw(systems: dict[str, System], speeds: dict[str, float], scores: dict[str, float]) -> Figure:
    figure = Figure(figsize=(8, 4.8), layout="constrained")
    axes = figure.subplots()
    for rank, name in enumerate(sorted(systems, key=speeds.__getitem__)):
        place, colour = (speeds[name], scores[name]), COLOURS[systems[name].group]
        axes.scatter(*place, edgecolors=colour, color=colour if systems[name].trained else "white", zorder=2)
        shift = (0, -13 if rank % 2 else 6)  # neighbours' names go to opposite sides
        axes.annotate(name, place, xytext=shift, textcoords="offset points", ha="center", fontsize=8)
    for group in dict.fromkeys(system.group for system in systems.values()):
        axes.scatter([], [], color=COLOURS[group], label=group)
    axes.scatter([], [], color="white", edgecolors="grey", label="Not trained on ZX")
    axes.set(xscale="log", ylabel="F1 on ZX's test set")
    axes.set_xlabel("Millions of characters a second, on one thread, to lists of strings (log scale)")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.minorticks_off()
    axes.margins(0.08)
    axes.grid(alpha=0.3)
    axes.legend(loc="center left", fontsize=8)
    return figure


@click.command(help=__doc__)
@click.option(
    "--vaporetto", type=click.Path(True, path_type=Path), required=True, help="A KyTea model of ZX."
)
@click.option("--work", type=click.Path(path_type=Path), default="results/speed", show_default=True)
@click.option("--without", metavar="NAME", multiple=True, help="Leave out a recipe or a peer.")
def main(vaporetto: Path, work: Path, without: tuple[str, ...]) -> None:
    jieba.setLogLevel(logging.ERROR)
    systems = {name: make() for name, make in makers(Trained(work), vaporetto).items() if name not in without}
    scores = {name: f1_of(system.cut) for name, system in systems.items()}
    speeds = race({name: system.fastest for name, system in systems.items()}, racing.texts()["novel"], SLOW)
    draw(systems, speeds, scores).savefig(IMAGE, dpi=130)
    rows = [[name, f"{scores[name]:.2f}", f"{speeds[name]:.2f}"] for name in systems]
    print_table(["System", "F1", "M characters/s"], rows)


if __name__ == "__main__":
    main()
