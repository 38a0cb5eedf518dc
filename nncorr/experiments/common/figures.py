"""The papers' figures. Each function adds a suffix to `path`, saves there, and returns that path."""

import warnings
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from nncorr.experiments.common.markdown import label
from nncorr.experiments.common.resampling import MEASURES
from nncorr.files.atomic import atomic_write

_LATIN_FONT = "DejaVu Sans"
_MARKERS = "so^D"
_TASKS = {"train": "Training", "predict": "Prediction"}


def draw_oov_words(words: list[dict[str, Any]], domain: str, base: str, path: Path) -> Path:
    """The first paper's figure 4: each word's share of the OOV mentions, and the base's recall of it."""
    names = [word["word"] for word in words]
    shares, recall = (np.array([word[key] for word in words]) for key in ("share", "recall"))
    figure = Figure(figsize=(7.5, 1.5 + 0.25 * len(words)), layout="constrained")
    axes, places = figure.subplots(), range(len(words))
    bars = axes.barh(places, shares, color="#d0d5db", label="Missed")
    axes.barh(places, shares * recall / 100, color="tab:blue", label="Found")
    axes.bar_label(bars, [f"{value:.0f}%" for value in recall], padding=3, fontsize=8)
    axes.set_yticks(places, names)
    axes.invert_yaxis()
    axes.margins(x=0.08, y=0.02)
    axes.set_xlabel("Share of all OOV mentions, %. The figure after a bar is the word's recall")
    axes.set_title(f"The commonest OOV words of {domain}, under {base}")
    axes.legend(loc="lower right")
    return _save(figure, path)


def draw_curve(curve: dict[str, Any], domain: str, path: Path) -> Path:
    """The first paper's figure 5."""
    figure = Figure(figsize=(10, 4), layout="constrained")
    figure.suptitle(f"Correctors over {curve['base']} on {domain}. At 0% is the base alone")
    for axes, measure in zip(figure.subplots(1, 2), MEASURES, strict=True):
        for marker, (recipe, points) in zip(_MARKERS, curve["recipes"].items(), strict=False):
            shares, values = ([point[key] for point in points] for key in ("share", measure))
            axes.plot(shares, np.array(values, float), marker=marker, markersize=4, label=label(recipe))
        axes.set_xscale("function", functions=(np.cbrt, lambda x: x**3))
        axes.set_xticks(shares, map(str, shares))
        axes.set(xlabel="Share of the training set, % (cube-root scale)", ylabel=f"{label(measure)}, %")
        axes.grid(alpha=0.3)
    axes.legend()
    return _save(figure, path)


def draw_times(times: dict[Any, dict[str, dict[str, float]]], task: str, across: str, path: Path) -> Path:
    """The second paper's figures 3 to 6, from `times[corpus or size][cell][task]`."""
    figure = Figure(figsize=(5, 3.4), layout="constrained")
    axes, places = figure.subplots(), np.arange(len(times))
    for shift, cell in ((-0.2, "gru"), (0.2, "lstm")):
        bars = axes.bar(places + shift, [row[cell][task] for row in times.values()], 0.4, label=cell.upper())
        axes.bar_label(bars, fmt="%.2f", fontsize=8)
    axes.set_xticks(places, map(str, times))
    axes.margins(y=0.25)
    axes.set(xlabel=across, ylabel="CPU milliseconds a line", title=f"{_TASKS[task]} time")
    axes.legend(ncols=2, loc="upper left")
    return _save(figure, path)


def _save(figure: Figure, path: Path) -> Path:
    """PNG if the fonts here have every character. If not, SVG, whose text the viewer's fonts will draw."""
    texts = figure.findobj(Text)
    families = _families_for("".join(text.get_text() for text in texts))
    for text in texts:
        text.set(fontfamily=families or "sans-serif", parse_math=False)
    kind = "png" if families else "svg"
    path = path.with_suffix(f".{kind}")
    with (
        matplotlib.rc_context({"svg.fonttype": "none"}),
        warnings.catch_warnings(),
        atomic_write(path) as file,
    ):
        if not families:
            warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        figure.savefig(file, format=kind, dpi=120)
    return path


def _families_for(text: str) -> list[str] | None:
    """Fonts that between them have every character, or None."""
    missing, families = set(map(ord, "".join(text.split()))), []
    names = [name for name in font_manager.get_font_names() if not name.startswith("Last Resort")]
    for name in sorted(names, key=lambda n: (n != _LATIN_FONT, " SC" not in n, "Sans" not in n, n)):
        font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties(family=[name])))
        if found := missing & font.get_charmap().keys():
            missing -= found
            families.append(name)
        if not missing:
            return families
    return None
