"""`nncorr segment`."""

import click

import nncorr
from nncorr.cli import options
from nncorr.corpus.atomic import atomic_write, check_output
from nncorr.corpus.lines import read_batches


@click.command("segment")
@click.argument("files", nargs=-1, metavar="[FILE]...")
@options.model
@click.option("-o", "--output", metavar="FILE", default="-", help="By default, standard output.")
@options.encoding
def command(files: tuple[str, ...], model: str | None, output: str, encoding: str) -> None:
    """Cut each line of the FILEs, or of standard input, into words."""
    from nncorr.runtime.streaming import LineWriter

    files = files or ("-",)
    check_output(output, [*files, model])
    write = LineWriter(nncorr.load(model))
    with atomic_write(output) as file:
        for path in files:
            for lines in read_batches(path, encoding):
                file.write(write(lines))
                file.flush()
