"""Tables as spreadsheets and pandas save them, for labelled files and dictionaries alike."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple, TypeVar

_Item = TypeVar("_Item")

TITLE_ROWS = 6
"""A header is looked for in this many rows."""
DELIMITER_NAMES = {"\t": "tabs", ",": "commas", ";": "semicolons", " ": "spaces"}

_SAMPLE = 500
_LONE_QUOTE = re.compile(r'(?:^|\s)"(?:\s|$)')
_QUOTED = re.compile(r'"(?!\s)(?:[^"]|"")*(?<!\s)"')


class SheetRow(NamedTuple):
    """The cells of a row, without the whitespace around them, and the line where it starts."""

    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        """Rows may stop short of their last, empty cells."""
        return self.cells[column] if column < len(self.cells) else ""


def read_rows(lines: Sequence[str], delimiter: str) -> list[SheetRow]:
    """The rows that aren't empty. If the quotes don't follow CSV's rules, they are text."""
    has_text_quotes = delimiter == "\t" and any(_LONE_QUOTE.search(line) for line in lines if '"' in line)
    quoting: Literal[0, 3] = csv.QUOTE_NONE if has_text_quotes else csv.QUOTE_MINIMAL
    reader = csv.reader((line + "\n" for line in lines), delimiter=delimiter, quoting=quoting, strict=True)
    rows, start = [], 1
    try:
        for cells in reader:
            rows.append(SheetRow(start, list(map(str.strip, cells))))
            start = reader.line_num + 1
    except csv.Error:
        rows = [SheetRow(number, _split(line, delimiter)) for number, line in enumerate(lines, 1)]
    return [row for row in rows if any(row.cells)]


def unquoted(cell: str) -> str:
    """A cell's text, if it is in CSV's quotes."""
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def is_one_quoted_column(lines: Sequence[str]) -> bool:
    """Whether the lines are CSV's cells: either most are in quotes, or just those that need them."""
    quoted = [line.strip() for line in lines if '"' in line]
    cells = [line for line in quoted if _QUOTED.fullmatch(line)]
    if not cells or len(cells) < 0.8 * len(quoted):
        return False
    return 2 * len(cells) >= len(lines) or all("," in cell or '""' in cell for cell in cells)


def sample_of(items: Sequence[_Item]) -> Sequence[_Item]:
    """Evenly spaced items. The step is odd, so that a file whose lines alternate shows both kinds."""
    return items[:: len(items) // _SAMPLE | 1]


def share(items: Iterable[_Item], test: Callable[[_Item], object]) -> float:
    """The share of the items that pass the test; 0 if there is none."""
    results = [bool(test(item)) for item in items]
    return sum(results) / max(len(results), 1)


def _split(line: str, delimiter: str) -> list[str]:
    """One line's cells, so that a stray quote on another line doesn't spoil it."""
    try:
        cells = next(csv.reader([line], delimiter=delimiter, strict=True), [])
    except csv.Error:
        cells = line.split(delimiter)
    return list(map(str.strip, cells))
