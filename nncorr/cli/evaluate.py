"""`nncorr evaluate`."""

import json
from typing import Any

import click

import nncorr
from nncorr.cli import options
from nncorr.files.atomic import check_output, write_text


@click.command("evaluate")
@click.argument("gold")
@options.model
@click.option(
    "--presegmented", metavar="FILE", help="Another tool's output for GOLD's sentences, as the base."
)
@click.option("--pred", metavar="FILE", help="Score this segmented file instead of a model.")
@click.option("--vocab", metavar="FILE", help="The words that are in vocabulary. By default, the model's.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--html", metavar="FILE", help="Also write a report page.")
@options.corpus_format
@options.encoding
def command(gold: str, model: str | None, as_json: bool, html: str | None, **settings: Any) -> None:
    """Score a model and its base against the labelled sentences in GOLD."""
    if html:
        check_output(html, [gold, model, settings["presegmented"], settings["pred"], settings["vocab"]])
    result = nncorr.evaluate(gold, model, **settings)
    if html:
        write_text(html, result.html())
    click.echo(json.dumps(result.as_dict(), ensure_ascii=False) if as_json else str(result))
