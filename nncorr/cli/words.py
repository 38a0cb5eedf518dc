"""`nncorr words`."""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import click

import nncorr
from nncorr.cli import options
from nncorr.files.atomic import check_output, write_text

FORMATS: dict[str, Callable[[Any], str]] = {
    "jieba": lambda found: f"{found.word} {found.frequency}",
    "plain": lambda found: found.word,
    "jsonl": lambda found: json.dumps(asdict(found), ensure_ascii=False),
}


@click.command("words")
@click.argument("raw")
@options.model
@click.option("-n", type=click.IntRange(1), default=500, show_default=True, help="The most words to list.")
@click.option("-o", "--output", metavar="FILE", default="-", help="By default, standard output.")
@click.option(
    "--format",
    "form",
    type=click.Choice(list(FORMATS)),
    default="jieba",
    show_default=True,
    help="A word and its frequency; the word alone, for IK and Lucene; or JSON with an example.",
)
@options.encoding
def command(raw: str, model: str | None, n: int, output: str, form: str, encoding: str) -> None:
    """List the words of RAW that jieba's dictionary lacks, best first. RAW may be - for standard input."""
    check_output(output, [raw, model])
    found = nncorr.words(raw, n, model, encoding=encoding)
    write_text(output, "".join(f"{FORMATS[form](word)}\n" for word in found))
    if output != "-":
        click.echo(f"Wrote {len(found):,} words to {output}.", err=True)
