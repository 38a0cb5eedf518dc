"""`nncorr compare`."""

import json
from pathlib import Path

import click

from nncorr.cli import options
from nncorr.errors import require
from nncorr.experiments.common.quoted import BASES
from nncorr.files.atomic import check_output

_CORRECTORS = ("cc-paper", "cc", "nnc", "nnc-pre", "default")


@click.command("compare")
@click.option(
    "--domain",
    metavar="NAME_OR_FOLDER",
    required=True,
    help="zx, a corpus under NNCORR_DATA, or a folder with train and test files.",
)
@click.option(
    "--base",
    "bases",
    metavar="NAME",
    multiple=True,
    default=BASES,
    help=f"{', '.join(BASES)} (by default, these four), or a base of fit. Repeatable.",
)
@click.option(
    "--recipe",
    "recipes",
    type=click.Choice(_CORRECTORS),
    default=_CORRECTORS,
    multiple=True,
    help="By default, all five. Repeatable.",
)
@click.option(
    "--seed",
    "seeds",
    type=click.IntRange(0, 2**30 - 1),
    metavar="N",
    multiple=True,
    default=[0],
    help="By default, 0. Repeat it to average over seeds.",
)
@click.option("--curve", is_flag=True, help="Also train on 1 to 80% of the training set, for figure 5.")
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="For the tables and figures. By default, comparison-DOMAIN.",
)
@click.option(
    "-j", "--jobs", type=click.IntRange(1), metavar="N", help="Processes. By default, one a core, up to 4."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of Markdown.")
@options.corpus_format
@options.encoding
def command(
    domain: str,
    bases: tuple[str, ...],
    recipes: tuple[str, ...],
    seeds: tuple[int, ...],
    curve: bool,
    output: Path | None,
    jobs: int | None,
    as_json: bool,
    corpus_format: str | None,
    encoding: str,
) -> None:
    """Reproduce the corrector paper's tables and figures on a domain.

    Trained models are cached, so an interrupted run resumes.
    """
    for package in ("joblib", "matplotlib", "pooch"):  # the slim install has none of them
        require(package, "", "compare")
    from nncorr.experiments.corrector_paper.comparison import compare
    from nncorr.experiments.corrector_paper.report import write_comparison
    from nncorr.experiments.corrector_paper.setting import read_dataset

    dataset = read_dataset(domain, encoding, corpus_format)
    output = output or Path(f"comparison-{dataset.name}")
    output.mkdir(parents=True, exist_ok=True)
    check_output(output / "results.json")
    result = compare(dataset, bases, recipes, seeds, curve, jobs)
    text = write_comparison(result, output)
    click.echo(json.dumps(result, ensure_ascii=False) if as_json else text.rstrip())
    click.echo(f"Wrote the tables and figures to {output}", err=True)
