"""The pieces of a Markdown report."""

import re
from collections.abc import Iterable, Sequence

LABELS = {
    "base": "Base alone",
    "cc-paper": "CC",
    "cc": "CC + joined features",
    "nnc": "NNC",
    "nnc-pre": "NNC + pretraining",
    "f1": "F1",
    "oov_recall": "OOV recall",
}


def label(name: str) -> str:
    """How the papers write a recipe or a measure."""
    return LABELS.get(name, name)


def escaped(text: str) -> str:
    """Text that can't become markup, in a table or out of one."""
    return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", " ".join(text.split()))


def table(header: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> str:
    """Padded, to read well in a terminal too. The first ones are text, the rest numbers."""
    cells = [list(map(escaped, row)) for row in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * (width - 1) + "-:"[n >= text_columns] for n, width in enumerate(widths)])

    def line(row: list[str]) -> str:
        padded = (f"{cell:{'<>'[n >= text_columns]}{widths[n]}}" for n, cell in enumerate(row))
        return f"| {' | '.join(padded)} |"

    return "\n".join(map(line, cells))


def beside(ours: float | None, published: float | None = None, form: str = ".1f") -> str:
    """Our figure, and the paper's in brackets.

    >>> beside(93.46, 91.8), beside(None, 94.0), beside(2373, form=",")
    ('93.5 (91.8)', '- (94.0)', '2,373')
    """
    return ("-" if ours is None else format(ours, form)) + (
        "" if published is None else f" ({published:{form}})"
    )


def made_with(seeds: Sequence[int], versions: dict[str, str]) -> str:
    """The line that says how to get the same figures."""
    listed = ", ".join(f"{name} {version}" for name, version in versions.items())
    return f"The paper's figures are in brackets. Seeds: {', '.join(map(str, seeds))}. Versions: {listed}."
