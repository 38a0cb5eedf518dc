"""The result of `compare` as the first paper's tables and figures."""

from pathlib import Path

from nncorr.experiments.common.cache import write_json
from nncorr.experiments.common.figures import draw_curve, draw_oov_words
from nncorr.experiments.common.markdown import beside, escaped, label, made_with, table
from nncorr.experiments.common.resampling import MEASURES
from nncorr.experiments.corrector_paper.comparison import Result
from nncorr.files.atomic import write_text


def write_comparison(result: Result, folder: Path) -> str:
    """Write `results.json`, `results.md` and the figures. Returns the Markdown."""
    write_json(folder / "results.json", result)
    ours, theirs = result["correctors"], result["published"]["correctors"]
    blocks = [
        f"# Correctors on {escaped(result['domain'])}",
        made_with(result["seeds"], result["versions"]),
        *map(escaped, result["notes"]),
        "## Table 1: sizes and OOV rates",
        *_sizes(result),
        "## Table 2: the bases",
        _bases(result),
        "OOV is counted against the source's training words, or the domain's if the base has no source here.",
        "## Table 3: the correctors",
        *(
            _by_base(label(measure), {label(r): (ours[r], theirs.get(r, {}), measure) for r in ours})
            for measure in MEASURES
        ),
        "OOV is counted against the source's and the domain's training words. Scores are means over seeds.",
        *_by_seed(result),
        "## Claims",
        _claims(result),
        "A margin is positive if the claim is right. Its interval resamples the test sentences and seeds.",
    ]
    if words := result["oov_words"]["words"]:
        figure = draw_oov_words(words, result["domain"], result["oov_words"]["base"], folder / "figure4")
        blocks += ["## Figure 4: the commonest OOV words", f"![Their shares and recall]({figure.name})"]
    if result["curve"]:
        figure = draw_curve(result["curve"], result["domain"], folder / "figure5")
        blocks += ["## Figure 5: less training data", f"![Scores by share]({figure.name})", _curve(result)]
    text = "\n\n".join(blocks) + "\n"
    write_text(folder / "results.md", text)
    return text


def _sizes(result: Result) -> list[str]:
    published, rows = result["published"], []
    for name, parts in result["sizes"].items():
        for part, size in parts.items():
            known = [published[key].get(part) for key in ("sentences", "words")]
            lines, words = known if name == result["domain"] else (None, None)
            rows.append([name, part, beside(size["lines"], lines, ","), beside(size["words"], words, ",")])
    rates = result["oov_rates"]
    return [
        table(["Corpus", "Part", "Lines", "Words"], rows, 2),
        f"Of the domain's training lines, {result['dev_lines']:,} are held out as dev.",
        table(
            ["Training words of", *rates],
            [
                [
                    "OOV rate of the test set, %",
                    *(beside(r, published["oov_rates"].get(n)) for n, r in rates.items()),
                ]
            ],
        ),
    ]


def _bases(result: Result) -> str:
    places = {"source": "Source", "target": result["domain"]}
    columns = {
        f"{title} {label(measure)}": (result["bases"][place], result["published"]["bases"][place], measure)
        for place, title in places.items()
        if result["bases"][place]["bases"]
        for measure in MEASURES
    }
    return _by_base("Base", columns)


def _by_base(corner: str, columns: dict[str, tuple[Result, Result, str]]) -> str:
    """Each column is ours, the paper's, and the measure to show. The last one has every row."""
    *_, (last, _, _) = columns.values()
    rows = [
        [
            base,
            *(_cell(ours["bases"], theirs.get("bases", {}), base, m) for ours, theirs, m in columns.values()),
        ]
        for base in last["bases"]
    ]
    for key, title, form in (("mean", "Mean", ".1f"), ("deviation", "Standard deviation", ".2f")):
        if key in last:
            rows.append([title, *(_cell(ours, theirs, key, m, form) for ours, theirs, m in columns.values())])
    return table([corner, *columns], rows)


def _cell(ours: Result, theirs: Result, row: str, measure: str, form: str = ".1f") -> str:
    return beside(ours.get(row, {}).get(measure), theirs.get(row, {}).get(measure), form)


def _by_seed(result: Result) -> list[str]:
    by_seed = {
        label(r): column["by_seed"] for r, column in result["correctors"].items() if "by_seed" in column
    }
    rows = [
        [f"Seed {seed}", *(beside(means[number]["f1"], form=".2f") for means in by_seed.values())]
        for number, seed in enumerate(result["seeds"])
    ]
    return [table(["Mean F1 over the bases", *by_seed], rows)] if len(rows) > 1 else []


def _claims(result: Result) -> str:
    rows: dict[str, dict[str, str]] = {}
    for row in result["claims"]:
        low, high = row["interval"]
        found = f"{row['verdict']}: {row['margin']:+.2f} ({low:+.2f} to {high:+.2f})"
        rows.setdefault(row["claim"], {})[row["measure"]] = found
    header = ["Claim", *(f"{label(measure)} margin (95% interval)" for measure in MEASURES)]
    return table(header, ([claim, *(row.get(m, "-") for m in MEASURES)] for claim, row in rows.items()), 3)


def _curve(result: Result) -> str:
    lines = result["curve"]["recipes"]
    rows = [
        [f"{points[0]['share']}%", *(" / ".join(beside(point[m]) for m in MEASURES) for point in points)]
        for points in zip(*lines.values(), strict=True)
    ]
    return table(["F1 / OOV recall", *map(label, lines)], rows)
