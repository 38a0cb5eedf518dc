"""`nncorr fit`."""

from pathlib import Path
from typing import Any

import click

import nncorr
from nncorr.cli import options
from nncorr.files.atomic import check_output
from nncorr.training.recipes import RECIPES

_FILES = ("dev", "presegmented", "lexicon", "raw", "silver", "idioms", "init", "base")


@click.command("fit")
@click.argument("train", nargs=-1)
@click.option("-o", "--output", metavar="MODEL", required=True, help="The model file to write.")
@click.option("--dev", metavar="FILE", help="Labelled sentences to judge by. By default, a part of TRAIN.")
@click.option("--base", metavar="NAME", help="jieba (the default), pkuseg, thulac, none, or a model file.")
@click.option(
    "--presegmented", metavar="FILE", help="Another tool's output for the same sentences, as the base."
)
@click.option(
    "--recipe", type=click.Choice(list(RECIPES)), help="The default, a faster one, or one from the papers."
)
@options.seed
@click.option("--lexicon", metavar="FILE", help="Your domain's words, as evidence for the model.")
@click.option("--raw", metavar="FILE", help="Unlabelled text of the domain.")
@click.option("--silver", metavar="FILE", help="Machine-labelled text, such as `nncorr teach` writes.")
@click.option(
    "--init", metavar="MODEL", help="A model to continue from, or none. By default, the general one."
)
@click.option("--idioms", metavar="FILE", help="For the recipe gru: idioms to read as one placeholder.")
@click.option("--no-rule", "no_rules", metavar="NAME", multiple=True, help="Turn a rule off for this model.")
@click.option("--keep-rules", is_flag=True, help="Keep the punctuation rule even if TRAIN mostly breaks it.")
@options.corpus_format
@options.encoding
def command(train: tuple[str, ...], output: str, **settings: Any) -> None:
    """Learn to correct a segmenter from the labelled sentences in the TRAIN files.

    With --init, add corrected sentences to a model of yours. With no TRAIN, adapt to --raw and --lexicon.
    """
    check_output(output, [*train, *(settings[name] for name in _FILES)])
    segmenter = nncorr.fit([Path(name) for name in train] or None, **settings)
    segmenter.save(output)
    if segmenter.report is not None:
        click.echo(f"On held-out sentences ({segmenter.model.notes['judged by']}):\n{segmenter.report}")
    if (other := segmenter.other_report) and other.base:
        click.echo(f"For comparison, F1 of {other.base_name}: {other.base.f1:.2f} (gain {other.gain:+.2f})")
    click.echo(f"Wrote {output}", err=True)
