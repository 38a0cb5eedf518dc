"""Section 4 of the first paper: each corrector over each base, on one domain."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress, product
from typing import Any

import numpy as np

from nncorr.corpus.overlap import Overlap
from nncorr.errors import NncorrError
from nncorr.evaluation.scores import Scores, score
from nncorr.experiments.common import quoted
from nncorr.experiments.common.provenance import size_notes, size_of, versions
from nncorr.experiments.common.resampling import MEASURES, Draws, draws, measured, over_seeds
from nncorr.experiments.common.workers import train_missing
from nncorr.experiments.corrector_paper.claims import BASE, curve_claims, deviation, table_claims
from nncorr.experiments.corrector_paper.correctors import CorrectorTraining
from nncorr.experiments.corrector_paper.setting import Dataset, GeneralSegmenter, general_segmenters, texts_of
from nncorr.runtime.segmenter import load
from nncorr.training.data.examples import Example
from nncorr.training.recipes import RECIPES
from nncorr.training.run import require_backend

Result = dict[str, Any]

SHARES = (1, 2, 5, 10, 20, 30, 40, 60, 80, 100)
DEV_SHARE = 0.1
FIGURE_BASE = "msr-strong"
_COMMONEST = 20


def compare(
    domain: Dataset,
    bases: Sequence[str],
    recipes: Sequence[str],
    seeds: Sequence[int],
    curve: bool,
    jobs: int | None,
) -> Result:
    """Train what the cache lacks, and give every figure as JSON data. docs/papers.md lists its keys."""
    bases, recipes, seeds = list(dict.fromkeys(bases)), list(dict.fromkeys(recipes)), sorted(set(seeds))
    for recipe in recipes:
        require_backend(RECIPES[recipe])
    if len(domain.train) < 2:
        raise NncorrError(f"{domain.name} needs at least two training sentences: one is for dev.")
    random = np.random.default_rng(0)
    held = (random.permutation(len(domain.train)) < max(1, round(DEV_SHARE * len(domain.train)))).tolist()
    segmenters = general_segmenters(bases, domain, jobs)
    drawn = FIGURE_BASE if FIGURE_BASE in bases else bases[0]
    cells = list(product(recipes, bases, [100])) + list(product(recipes, [drawn], SHARES)) * curve
    plans = {
        (recipe, base, share): [_plan(recipe, domain, held, segmenters[base], share, seed) for seed in seeds]
        for recipe, base, share in cells
    }
    train_missing((plan for cell in plans.values() for plan in cell), "Correctors", jobs)

    known = {name: _source_words(base) | domain.vocabulary for name, base in segmenters.items()}
    alone = {name: draws(score(domain.test, base.test, known[name])) for name, base in segmenters.items()}
    runs = {
        (recipe, base, share): [_corrected(plan, domain, segmenters[base], known[base]) for plan in cell]
        for (recipe, base, share), cell in plans.items()
    }
    means = {cell: over_seeds(by_seed, random) for cell, by_seed in runs.items()}
    table = {BASE: list(alone.values())} | {r: [means[r, base, 100] for base in bases] for r in recipes}
    sources = {base.source.name: base.source for base in segmenters.values() if base.source}
    sizes = {
        data.name: {"train": size_of(data.train), "test": size_of(data.test)}
        for data in (*sources.values(), domain)
    }
    result: Result = {
        "domain": domain.name,
        "seeds": seeds,
        "versions": versions(),
        "sizes": sizes,
        "dev_lines": sum(held),
        "notes": size_notes(sizes) + _overlap_notes(domain),
        "oov_rates": _oov_rates(domain, sources),
        "bases": _base_table(domain, segmenters),
        "correctors": {
            name: _column(dict(zip(bases, values, strict=True))) for name, values in table.items()
        },
        "runs": [
            {"recipe": recipe, "base": base, "share": share, "seed": seed, **measured(values)}
            for (recipe, base, share), by_seed in runs.items()
            for seed, values in zip(seeds, by_seed, strict=True)
        ],
        "claims": table_claims(table),
        "oov_words": {"base": drawn, "words": _commonest_oov(domain, segmenters[drawn])},
        "curve": None,
        "published": _published(domain.name, bases),
    }
    for recipe in recipes:
        over_bases = np.mean([runs[recipe, base, 100] for base in bases], axis=0)
        result["correctors"][recipe]["by_seed"] = list(map(measured, over_bases))
    if curve:
        lines = {r: {0: alone[drawn]} | {share: means[r, drawn, share] for share in SHARES} for r in recipes}
        points = {r: [{"share": s, **measured(v)} for s, v in line.items()] for r, line in lines.items()}
        result["curve"] = {"base": drawn, "recipes": points}
        result["claims"] = table_claims(table) + curve_claims(
            {BASE: dict.fromkeys(SHARES, alone[drawn])} | lines
        )
    return result


def _plan(
    recipe: str, domain: Dataset, held: list[bool], base: GeneralSegmenter, share: int, seed: int
) -> CorrectorTraining:
    """A smaller share is a part of each larger one. The dev set is the same for all."""
    examples = list(map(Example, domain.train, base.train))
    rest = np.random.default_rng(seed).permutation(np.flatnonzero(np.logical_not(held)))
    train = [examples[number] for number in np.sort(rest[: max(1, round(len(rest) * share / 100))])]
    return CorrectorTraining.plan(RECIPES[recipe], train, list(compress(examples, held)), seed)


def _corrected(plan: CorrectorTraining, domain: Dataset, base: GeneralSegmenter, known: set[str]) -> Draws:
    return draws(score(domain.test, load(plan.path).segmentations(texts_of(domain.test), base.test), known))


def _overlap_notes(domain: Dataset) -> list[str]:
    shared = Overlap(texts_of(domain.train)).count(texts_of(domain.test))
    note = f"{shared:,} of the test lines of {domain.name} are also in train, which flatters every corrector."
    return [note] if shared else []


def _source_words(base: GeneralSegmenter) -> set[str]:
    return base.source.vocabulary if base.source else set()


def _on_target(domain: Dataset, base: GeneralSegmenter) -> Scores:
    """In table 2 and figure 4, a word is OOV when the base never learnt it, if that is known."""
    return score(domain.test, base.test, _source_words(base) or domain.vocabulary)


def _oov_rates(domain: Dataset, sources: dict[str, Dataset]) -> dict[str, float | None]:
    known = {f"{name} + domain": source.vocabulary | domain.vocabulary for name, source in sources.items()}
    known |= {name: source.vocabulary for name, source in sources.items()} | {"domain": domain.vocabulary}
    return {name: score(domain.test, domain.test, words).oov_rate for name, words in known.items()}


def _base_table(domain: Dataset, segmenters: dict[str, GeneralSegmenter]) -> Result:
    return {
        "source": _column({name: draws(b.on_source) for name, b in segmenters.items() if b.on_source}),
        "target": _column({name: draws(_on_target(domain, base)) for name, base in segmenters.items()}),
    }


def _column(by_base: dict[str, Draws]) -> Result:
    column: Result = {"bases": {name: measured(values) for name, values in by_base.items()}}
    if len(by_base) > 1:
        values = list(by_base.values())
        column |= {"mean": measured(np.mean(values, axis=0)), "deviation": measured(deviation(values))}
    return column


def _commonest_oov(domain: Dataset, base: GeneralSegmenter) -> list[Result]:
    scores = _on_target(domain, base)
    assert scores.oov is not None
    words = [word for sentence in domain.test for word in sentence.words()]
    counts, found = Counter(compress(words, scores.oov)), Counter(compress(words, scores.found))
    return [
        {
            "word": word,
            "count": count,
            "share": 100 * count / counts.total(),
            "recall": 100 * found[word] / count,
        }
        for word, count in counts.most_common(_COMMONEST)
    ]


def _published(domain: str, bases: Sequence[str]) -> Result:
    """The paper's figures in the shape of ours. Its means are given only beside means of the same bases."""

    def column(pairs: Sequence[tuple[float, float]]) -> Result:
        rows = [dict(zip(MEASURES, pair, strict=True)) for pair in pairs]
        summary = zip(("mean", "deviation"), rows[len(quoted.BASES) :], strict=False)
        by_base = {name: row for name, row in zip(quoted.BASES, rows, strict=False) if name in bases}
        return {"bases": by_base, **(dict(summary) if set(bases) == set(quoted.BASES) else {})}

    return {
        "sentences": quoted.SENTENCES.get(domain, {}),
        "words": quoted.WORDS.get(domain, {}),
        "oov_rates": quoted.OOV_RATES.get(domain, {}),
        "bases": {"source": column(quoted.ON_SOURCE), "target": column(quoted.ON_TARGET.get(domain, []))},
        "correctors": {recipe: column(pairs) for recipe, pairs in quoted.CORRECTED.get(domain, {}).items()},
    }
