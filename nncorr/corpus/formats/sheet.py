"""A CSV or TSV sheet with the segmented text in one of its columns."""

import logging
import re
from collections import Counter
from collections.abc import Sequence

from nncorr.corpus.formats import Unwrapped, numbered
from nncorr.corpus.sheets import (
    DELIMITER_NAMES,
    TITLE_ROWS,
    SheetRow,
    is_one_quoted_column,
    read_rows,
    sample_of,
    share,
    unquoted,
)
from nncorr.errors import NncorrError
from nncorr.files.lines import list_lines

logger = logging.getLogger(__name__)

# Of several segmented columns, the header picks one: a name for gold first, then any name for words.
_GOLD_NAME = re.compile("gold|correct|answer|reference|标准|標準|正确|正確|答案|人工|修正|校对|校對", re.I)
_WORDS_NAME = re.compile("word|token|seg|cut|分词|分詞|斷詞|切分|标注|標註", re.I)
_HEADER = re.compile(
    r"(?:id|text|raw|sentence|content|words|tokens|seg[a-z]*|gold)(?:[ _][a-z]+)?"
    "|序[号號]|[编編][号號]|原[文句]|句子|文本|[内內]容|(?:分词|分詞|斷詞|切分|标注|標註)(?:[结結]果|[后後])?",
    re.I,
)
_SEPARATED = re.compile(r"""\S\s+\S|[^\x00-\x7f][/|｜]|['"],['"]""")
_NOT_TEXT = re.compile(r"[\x00-\x7f\s｜]+")
# In segmented text, a comma has a space or another separator before it.
_DELIMITED = {"\t": re.compile("\t")} | {
    mark: re.compile(rf'^(?:"(?:[^"]|"")*"|(?!")[^{mark}]*[^\s|/{mark}])?{mark}') for mark in ";,"
}
_FEWEST_UNEXPLAINED_ROWS = 5


def unwrap_sheet(lines: Sequence[str], name: str, sure: bool) -> Unwrapped | None:
    """The column of words, or None if the file isn't a sheet. `sure` means that the user said it is."""
    filled = [line for _, line in numbered(lines)]
    sample = sample_of(filled)
    for delimiter, mark in _DELIMITED.items():
        if share(sample, mark.search) > 0.5 and (column := _column_of_words(lines, delimiter, name, sure)):
            return column
    has_header = len(filled) > 1 and _HEADER.fullmatch(unquoted(filled[0].strip()))
    is_quoted = is_one_quoted_column(filled)
    if not (sure or is_quoted or has_header):
        return None
    cells = [unquoted(line.strip()) if is_quoted else line for line in lines]
    if has_header:
        cells[lines.index(filled[0])] = ""
    return Unwrapped(cells, "one column" + ", under a header" * bool(has_header))


def _column_of_words(lines: Sequence[str], delimiter: str, name: str, sure: bool) -> Unwrapped | None:
    rows = read_rows(lines, delimiter)
    header, rows = _split_header(rows)
    sample = sample_of(rows)
    if not sample:
        return (
            Unwrapped([], "a header alone") if header and all(map(_HEADER.fullmatch, header.cells)) else None
        )
    width = len(header.cells) if header else Counter(len(row.cells) for row in sample).most_common(1)[0][0]
    columns = [column for column in range(width) if _is_segmented([row.cell(column) for row in sample])]
    if not columns:
        return None
    if not (sure or header or _other_columns_fit(sample, width, columns, delimiter)):
        return None
    column = _choose(columns, header, name)
    if not header and _is_unknown_header(rows[0], column):
        header, rows = rows[0], rows[1:]

    cells = [""] * len(lines)
    for row in rows:
        if any(row.cells[width:]):
            cells[row.line - 1] = _overflowing_cell(lines[row.line - 1], row, column, width, delimiter, name)
        else:
            cells[row.line - 1] = row.cell(column).replace("\n", " ")
    if empty := [row.line for row in rows if not cells[row.line - 1]]:
        logger.warning("%s, %s: left out, because column %d is empty.", name, list_lines(empty), column + 1)
    title = f" ({header.cell(column)})" if header and header.cell(column) else ""
    return Unwrapped(cells, f"column {column + 1}{title} of {width}, between {DELIMITER_NAMES[delimiter]}")


def _split_header(rows: list[SheetRow]) -> tuple[SheetRow | None, list[SheetRow]]:
    """A header with a usual name, and the rows below it. Any rows above it are titles."""
    for index, row in enumerate(rows[:TITLE_ROWS]):
        named = any(map(_HEADER.fullmatch, row.cells))
        if named and not any(cell.isdigit() or _is_segmented([cell]) for cell in row.cells):
            return row, rows[index + 1 :]
    return None, rows


def _is_unknown_header(row: SheetRow, column: int) -> bool:
    cell, others = row.cell(column), row.cells[:column] + row.cells[column + 1 :]
    return not _is_segmented([cell]) and not any(other.isdigit() or other == cell for other in others)


def _is_segmented(cells: Sequence[str]) -> bool:
    """Raw text has the odd space too, but not every few characters."""

    def test(cell: str) -> bool:
        return 0 < len(_NOT_TEXT.sub("", cell)) <= 5 * (len(_NOT_TEXT.findall(cell)) + 1)

    return share(filter(None, cells), lambda cell: _SEPARATED.search(cell) and test(cell)) >= 0.5


def _other_columns_fit(rows: Sequence[SheetRow], width: int, columns: list[int], delimiter: str) -> bool:
    """Without a header, whether the rows have columns, and aren't sentences that hold the delimiter."""
    if width < 2 or share(rows, lambda row: len(row.cells) >= width) < 0.7:
        return False

    def is_explained(row: SheetRow) -> bool:
        """Its other cells are ids or the same text again."""
        return len({_NOT_TEXT.sub("", cell) for cell in row.cells[:width]} - {""}) == 1

    if share(rows, is_explained) >= 0.5:
        return delimiter == "\t" or share(rows, lambda row: len(row.cells) == width) > 0.5 or _has_ids(rows)
    regular = share(rows, lambda row: len(row.cells) == width) > 0.9
    return regular and len(columns) == 1 and (delimiter == "\t" or len(rows) >= _FEWEST_UNEXPLAINED_ROWS)


def _has_ids(rows: Sequence[SheetRow]) -> bool:
    return share(rows, lambda row: row.cells[0].isdigit()) > 0.5


def _choose(columns: list[int], header: SheetRow | None, name: str) -> int:
    for pattern in (_GOLD_NAME, _WORDS_NAME):
        if header and (named := [column for column in columns if pattern.search(header.cell(column))]):
            columns = named
    if len(columns) > 1:
        raise NncorrError(
            f"{name}: columns {' and '.join(str(column + 1) for column in columns)} each hold segmented "
            "text. Keep only the right one, or name it `gold` in the header."
        )
    return columns[0]


def _overflowing_cell(line: str, row: SheetRow, column: int, width: int, delimiter: str, name: str) -> str:
    """A script that joins cells itself leaves their commas unquoted. In the last column, that is harmless."""
    cells = line.split(delimiter, column)
    if column == width - 1 and delimiter != "\t" and all(cell.isascii() for cell in cells[:-1]):
        return cells[-1]
    raise NncorrError(
        f"{name}, line {row.line}: the row has {len(row.cells)} cells, and the others have {width}. "
        f"Put quotes around any cell that holds {DELIMITER_NAMES[delimiter]}."
    )
