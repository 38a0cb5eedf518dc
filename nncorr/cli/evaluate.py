"""`nncorr evaluate`."""

import json
from typing import Any

import click

import nncorr
from nncorr.cli import options
from nncorr.files.atomic import check_output, write_text


@click.command("evaluate")
@click.argument("gold")
@click.option(
    "-m",
    "--model",
    "models",
    metavar="MODEL",
    multiple=True,
    help="A model file, or `general`, the default. Give two to compare them: -m OLD -m NEW.",
)
@options.dictionaries
@click.option(
    "--presegmented", metavar="FILE", help="Another tool's output for GOLD's sentences, as the base."
)
@click.option(
    "--pred",
    metavar="FILE",
    help="Score this segmented file, a tool's or a second labeller's, instead of a model.",
)
@click.option("--vocab", metavar="FILE", help="The words that are in vocabulary. By default, the model's.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--html", metavar="FILE", help="Also write a report page.")
@options.corpus_format
@options.encoding
def command(gold: str, models: tuple[str, ...], as_json: bool, html: str | None, **settings: Any) -> None:
    """Score a model and its base, or two models, against the labelled sentences in GOLD."""
    if html:
        others = [settings[name] for name in ("presegmented", "pred", "vocab")]
        check_output(html, [gold, *models, *settings["dictionaries"], *others])
    result = nncorr.evaluate(gold, models, **settings)
    if html:
        write_text(html, result.html())
    click.echo(json.dumps(result.as_dict(), ensure_ascii=False) if as_json else str(result))
