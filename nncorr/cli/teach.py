"""`nncorr teach`."""

from pathlib import Path
from typing import Any

import click

import nncorr
from nncorr.cli import options


@click.command("teach")
@click.argument("train", nargs=-1, required=True)
@click.option("--raw", metavar="FILE", required=True, help="Unlabelled text of the domain.")
@click.option("-o", "--output", metavar="SILVER", required=True, help="The segmented file to write.")
@click.option("--dev", metavar="FILE", help="As for `nncorr fit`; give both commands the same.")
@click.option(
    "--teacher",
    metavar="NAME",
    help="An encoder on huggingface.co, or a folder that holds one. By default, bert-base-chinese.",
)
@options.seed
@options.corpus_format
@options.encoding
def command(train: tuple[str, ...], raw: str, output: str, **settings: Any) -> None:
    """Fine-tune a large encoder on the TRAIN files, and label raw text with it for `nncorr fit --silver`.

    If it is interrupted, run the same command again to go on.
    """
    given = {name: value for name, value in settings.items() if value is not None}
    if report := nncorr.teach([Path(name) for name in train], raw, output, **given):
        click.echo(f"The teacher, on held-out sentences:\n{report}")
    click.echo(f"Wrote {output}. Give it to `nncorr fit` as --silver.", err=True)
