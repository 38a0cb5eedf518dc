"""`nncorr segment`."""

import gc
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

import nncorr
from nncorr.cli import options
from nncorr.files.atomic import atomic_write, check_output
from nncorr.files.lines import read_batches


@click.command("segment")
@click.argument(
    "files", nargs=-1, metavar="[FILE]...", type=click.Path(exists=True, dir_okay=False, allow_dash=True)
)
@options.model
@click.option("-o", "--output", metavar="FILE", default="-", help="By default, standard output.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "jsonl"]),
    default="text",
    show_default=True,
    help="Words joined by spaces, or JSON with offsets.",
)
@click.option(
    "--offsets",
    type=click.Choice(["codepoint", "utf-16", "utf-8"]),
    help="What JSONL offsets count. By default, code points.",
)
@click.option("--confidence", is_flag=True, help="Add each word's probability to JSONL.")
@click.option("--search", is_flag=True, help="Give the overlapping tokens for a search index.")
@options.dictionaries
@click.option("--presegmented", is_flag=True, help="The input is another tool's words, separated by spaces.")
@click.option(
    "-j", "--jobs", metavar="N", type=click.IntRange(1, 256), default=1, show_default=True, help="Threads."
)
@options.encoding
def command(
    files: tuple[str, ...],
    model: str | None,
    output: str,
    form: str,
    offsets: str | None,
    confidence: bool,
    search: bool,
    dictionaries: tuple[str, ...],
    presegmented: bool,
    jobs: int,
    encoding: str,
) -> None:
    """Cut each line of the FILEs, or of standard input, into words."""
    files = files or ("-",)
    if form != "jsonl" and (offsets or confidence):
        raise click.UsageError("--offsets and --confidence need --format jsonl.")
    if search and (confidence or presegmented):
        raise click.UsageError("--search can't go with --confidence or --presegmented. Leave one out.")
    if "-" in files and "-" in dictionaries:
        raise click.UsageError("Standard input can't be both the text and a dictionary. Name a file for one.")
    if output == "-" and sys.stdout is None:
        raise click.UsageError("Standard output is closed. Name a file with -o.")
    check_output(output, [*files, *dictionaries, model])

    with _starting():
        from nncorr.runtime.output.index_lines import IndexFormatter
        from nncorr.runtime.output.streaming import LineFormatter, write_batches

        segmenter = nncorr.load(model)
        for dictionary in dictionaries:
            segmenter.load_userdict(dictionary, encoding)
        jsonl, unit = form == "jsonl", offsets or "codepoint"
        formatter = (
            IndexFormatter(segmenter, jsonl, unit)
            if search
            else LineFormatter(segmenter, jsonl, presegmented, unit, confidence)
        )
        formatter([""])  # opens the base and loads the kernels, or fails, before any input is awaited

    with (
        _tidy_on_termination(output),
        atomic_write(output) as file,
        _progress(files, file.isatty()) as advance,
    ):
        batches = (batch for path in files for batch in read_batches(path, encoding, advance))
        write_batches(formatter, batches, file, jobs)


@contextmanager
def _starting() -> Iterator[None]:
    """Start-up makes many objects and no garbage, so the collector is spared them, now and at exit."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def _tidy_on_termination(output: str) -> Iterator[None]:
    """Let SIGTERM unwind the stack, which deletes a half-written temporary file."""
    previous = signal.getsignal(signal.SIGTERM)
    if output != "-":
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


@contextmanager
def _progress(files: tuple[str, ...], to_terminal: bool) -> Iterator[Callable[[int], object] | None]:
    """A bar, on a terminal that shows neither the input nor the output."""
    typed = "-" in files and sys.stdin and sys.stdin.isatty()
    if to_terminal or typed or not (sys.stderr and sys.stderr.isatty()):
        yield None
        return
    from nncorr.progress import progress

    sized = all(path != "-" and Path(path).is_file() for path in files)
    total = sum(Path(path).stat().st_size for path in files) if sized else None
    with progress(None, "Segmenting", total=total, unit="B", unit_scale=True) as bar:
        yield bar.update
