"""`nncorr export`."""

from pathlib import Path

import click

import nncorr
from nncorr.cli import options


@click.command("export")
@options.model
@click.option(
    "-o", "--output", metavar="FOLDER", required=True, help="Holds the versions, as saved_models/NAME does."
)
@options.dictionaries
@options.encoding
def command(model: str | None, output: str, dictionaries: tuple[str, ...], encoding: str) -> None:
    """Write a neural model as the next version of a SavedModel for TF Serving, and print a request for it."""
    segmenter = nncorr.load(model)
    for path in dictionaries:
        segmenter.load_userdict(path, encoding)
    version = nncorr.export(segmenter, output)

    from nncorr.serving.chain import outside_base
    from nncorr.serving.requests import curl_command

    base = outside_base(segmenter.model)
    takes = f"each text with the words of {base}, joined by spaces" if base else "raw text alone"
    click.echo(f"Wrote {version}. It takes {takes}. With TF Serving running:", err=True)
    click.echo(curl_command(segmenter.model, Path(output).resolve().name))
