"""`nncorr audit`."""

import json
from pathlib import Path
from typing import Any

import click

import nncorr
from nncorr.cli import options
from nncorr.files.atomic import check_output, write_text


@click.command("audit")
@click.argument("train", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
@click.option("--html", metavar="FILE", help="Also write a page on which to mend them and save the corpus.")
@options.seed
@options.corpus_format
@options.encoding
def command(train: tuple[str, ...], as_json: bool, html: str | None, **settings: Any) -> None:
    """List the likely mistakes in the labelled files TRAIN, likeliest first."""
    if html:
        check_output(html, train)
    result = nncorr.audit([Path(file) for file in train], **settings)
    count = len(result.mistakes)
    if html and count:
        write_text(html, result.html())
    if as_json or count:
        click.echo(json.dumps(result.as_list(), ensure_ascii=False) if as_json else str(result))
    page = "" if not html else f" Open {html} to mend them." if count else f" {html} wasn't written."
    click.echo(f"Found {count:,} likely mistake{'s' * (count != 1)}.{page}", err=True)
