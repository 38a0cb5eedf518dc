"""Reproduce the GRU paper's tables and figures. See docs/papers-gru.md."""

import logging
from pathlib import Path

import click

from nncorr.cli import options
from nncorr.corpus.word_lists import read_word_list
from nncorr.errors import NncorrError
from nncorr.training.recipes import GRU


@click.command(context_settings={"show_default": True, "max_content_width": 110})
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default="gru-vs-lstm",
    help="The folder for the tables and figures.",
)
@click.option("--idioms", metavar="FILE", help="Idioms to read as one placeholder.")
@click.option(
    "--model",
    "models",
    type=click.Choice(["lstm", "crf", "gru"]),
    multiple=True,
    default=["lstm", "crf", "gru"],
    help="Repeatable.",
)
@click.option(
    "--epochs",
    type=click.IntRange(1),
    default=GRU.epochs,
    help="The most to train for. A higher limit continues a cached run.",
)
@click.option(
    "--embedding",
    "embeddings",
    type=click.IntRange(1),
    multiple=True,
    default=[50, 100, 150, 200],
    help="A size to time, on the first corpus. Repeatable.",
)
@click.option("--timed-lines", type=click.IntRange(0), default=300, help="0 leaves the timing out.")
@click.option("--seed", type=click.IntRange(0), default=0)
@options.corpus_format
@options.encoding
def main(
    corpora: tuple[str, ...],
    output: Path,
    idioms: str | None,
    models: tuple[str, ...],
    epochs: int,
    embeddings: tuple[int, ...],
    timed_lines: int,
    seed: int,
    corpus_format: str | None,
    encoding: str,
) -> None:
    """Train the GRU, the LSTM and a CRF on each CORPUS: pku, msr, a name under NNCORR_DATA, or a folder."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("nncorr").setLevel(logging.INFO)
    try:
        from nncorr.experiments.gru_paper.report import write_study
        from nncorr.experiments.gru_paper.study import read_splits, study

        listed = read_word_list(idioms, encoding) if idioms else []
        splits = [read_splits(corpus, encoding, corpus_format) for corpus in corpora]
        output.mkdir(parents=True, exist_ok=True)
        result = study(splits, models, listed, epochs, seed, embeddings, timed_lines)
        click.echo(write_study(result, output), nl=False)
    except (NncorrError, OSError) as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
