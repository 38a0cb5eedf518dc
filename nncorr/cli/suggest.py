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
@click.option("-n", type=int, default=500, show_default=True, help="How many clauses or sentences to choose.")
@click.option("-o", "--output", metavar="FILE", help="By default, standard output, unless there is --html.")
@click.option("--html", metavar="FILE", help="Write a page on which to correct them by clicking.")
@click.option("--labelled", metavar="FILE", multiple=True, help="What you have labelled already. Repeatable.")
@click.option(
    "--clauses/--sentences", default=True, help="By default clauses, which teach more for each character."
)
@options.corpus_format
@options.encoding
def command(
    raw: str, output: str | None, html: str | None, labelled: tuple[str, ...], **settings: Any
) -> None:
    """Choose the parts of RAW that are most worth labelling, and segment them for you to correct."""
    if output is None and html is None:
        output = "-"
    if output and html and Path(output).resolve() == Path(html).resolve():
        raise nncorr.NncorrError(f"-o and --html both name {html}. Give each its own file.")
    paths = [path for path in (output, html) if path is not None]
    for path in paths:
        check_output(path, [raw, settings["model"], *labelled])
    chosen = nncorr.suggest(raw, labelled=[Path(file) for file in labelled] or None, **settings)
    if output is not None:
        write_text(output, f"{chosen}\n")
    if html is not None:
        write_text(html, chosen.html(replaces=html))
    if files := [path for path in paths if path != "-"]:
        size = sum(len(sentence.text) for sentence in chosen.sentences)
        click.echo(f"Wrote {' and '.join(files)}: {size:,} characters to check.", err=True)
