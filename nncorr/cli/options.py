"""Options that several commands share."""

import click

from nncorr.corpus.formats import FORMATS

encoding = click.option(
    "--encoding", default="utf-8", show_default=True, help="Of every text file read. Output is always UTF-8."
)
corpus_format = click.option(
    "--corpus-format", type=click.Choice(FORMATS), help="Of the gold files. By default it is recognised."
)
model = click.option(
    "-m", "--model", metavar="MODEL", help="A model file. By default, the shipped general model."
)
dictionaries = click.option(
    "--dict",
    "dictionaries",
    metavar="FILE",
    multiple=True,
    help="A user dictionary in jieba's format. Repeatable.",
)
seed = click.option(
    "--seed", type=int, default=0, show_default=True, help="The same seed gives the same result."
)
