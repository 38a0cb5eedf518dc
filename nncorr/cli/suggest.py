"""`nncorr suggest`."""

from pathlib import Path
from typing import Any

import click

import nncorr
from nncorr.cli import options
from nncorr.files.atomic import check_output, write_text


@click.command("suggest")
@click.argument("raw")
@options.model
@click.option("-n", type=int, default=200, show_default=True, help="How many sentences or clauses to choose.")
@click.option("-o", "--output", metavar="FILE", help="By default, standard output, unless there is --html.")
@click.option("--html", metavar="FILE", help="Write a page on which to correct them by clicking.")
@click.option("--labelled", metavar="FILE", help="Sentences that you have labelled already.")
@click.option("--clauses", is_flag=True, help="Choose clauses, which teach more for each character.")
@options.corpus_format
@options.encoding
def command(raw: str, output: str | None, html: str | None, **settings: Any) -> None:
    """Choose the sentences of RAW that are most worth labelling, and segment them for you to correct."""
    if output is None and html is None:
        output = "-"
    if output and html and Path(output).resolve() == Path(html).resolve():
        raise nncorr.NncorrError(f"-o and --html both name {html}. Give each its own file.")
    paths = [path for path in (output, html) if path is not None]
    for path in paths:
        check_output(path, [raw, settings["model"], settings["labelled"]])
    chosen = nncorr.suggest(raw, **settings)
    if output is not None:
        write_text(output, f"{chosen}\n")
    if html is not None:
        write_text(html, chosen.html(replaces=html))
    if files := [path for path in paths if path != "-"]:
        size = sum(len(sentence.text) for sentence in chosen.sentences)
        click.echo(f"Wrote {' and '.join(files)}: {size:,} characters to check.", err=True)
