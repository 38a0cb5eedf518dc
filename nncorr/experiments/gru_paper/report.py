"""The result of `study` as the second paper's tables and figures."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

from nncorr.experiments.common import quoted
from nncorr.experiments.common.cache import write_json
from nncorr.experiments.common.figures import draw_times
from nncorr.experiments.common.markdown import beside, escaped, made_with, table
from nncorr.experiments.gru_paper.study import Result
from nncorr.files.atomic import write_text

_MEASURES = ("precision", "recall", "f1")
_ACROSS = {"corpus": "Corpus", "embedding": "Embedding size"}
_TASKS = ("train", "predict")


def write_study(result: Result, folder: Path) -> str:
    """Write `results.json`, `results.md` and the figures. Returns the Markdown."""
    write_json(folder / "results.json", result)
    blocks = [
        "# The GRU segmenter against the LSTM",
        made_with(result["seeds"], result["versions"]),
        f"Limit on epochs: {result['max_epochs']}. Idioms listed: {result['idioms']:,}.",
        *map(escaped, result["notes"]),
        "## Table 1: sizes",
        _sizes(result),
        "## Table 2: accuracy",
        _accuracy(result, ("lstm", "crf", "gru")),
        "## Table 3: against MMTNN, whose row is quoted",
        _accuracy(result, ("mmtnn", "gru")),
    ]
    if result["times"]:
        blocks += ["## Figures 3 to 6: time", _ratios(result)]
        for number, (key, task) in enumerate(product(_ACROSS, _TASKS), 3):
            times = result["times"][key]["milliseconds"]
            figure = draw_times(times, task, _ACROSS[key], folder / f"figure{number}")
            blocks.append(f"![Figure {number}: time to {task}, by {key}]({figure.name})")
    text = "\n\n".join(blocks) + "\n"
    write_text(folder / "results.md", text)
    return text


def _name(result: Result, corpus: str) -> str:
    return corpus + ", partial" * (corpus in result["partial"])


def _sizes(result: Result) -> str:
    rows = []
    for corpus, parts in result["sizes"].items():
        for part, size in parts.items():
            lines, characters = quoted.LINES_AND_CHARACTERS.get(corpus, {}).get(part, (None, None))
            counts = beside(size["lines"], lines, ","), beside(size["characters"], characters, ",")
            rows.append([_name(result, corpus), part, *counts])
    return table(["Corpus", "Part", "Lines", "Characters"], rows, 2)


def _accuracy(result: Result, models: Sequence[str]) -> str:
    rows = []
    for corpus, model in product(result["scores"], models):
        ours, theirs = result["scores"][corpus].get(model, {}), quoted.SEGMENTERS.get(corpus, {}).get(model)
        if ours or theirs:
            cells = map(beside, map(ours.get, _MEASURES), theirs or [None] * len(_MEASURES))
            kept = f"{ours['epoch']} of {len(ours['dev_f1_by_epoch'])}" if "epoch" in ours else "-"
            rows.append([_name(result, corpus), model.upper(), *cells, kept])
    return table(["Corpus", "Model", "P", "R", "F1", "Epoch kept"], rows, 2)


def _ratios(result: Result) -> str:
    rows = [
        [_ACROSS[key], *(beside(found["ratios"][t], found["published_ratios"][t], ".2f") for t in _TASKS)]
        for key, found in result["times"].items()
    ]
    return table(["LSTM time / GRU time, mean over", "Training", "Prediction"], rows)
