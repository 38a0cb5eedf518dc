"""Dictionaries whose lines are cells: sheets, tab-separated lists, and words run together on a line."""

import re
from collections.abc import Iterator, Sequence

from nncorr.corpus.dictionaries import KNOWN_TAGS, Item, Line, Reading, frequency_of, is_number
from nncorr.corpus.dictionaries.fields import sure_fields
from nncorr.corpus.sheets import DELIMITER_NAMES, TITLE_ROWS, SheetRow, read_rows, sample_of, share

WORD_HEADER = re.compile(
    r"(?:key|stop|new)?[ _]?(?:word|term|token|phrase|entry|vocab)s?|[词詞][语語条條汇彙组組]|[单單][词詞]"
    r"|(?:[专專][业業])?[术術][语語]|(?:[关關][键鍵]|新|停用|自定[义義])[词詞]",
    re.I,
)
_NAME_HEADER = re.compile(r"name|text|title|.{0,4}名[称稱]?|.{0,4}[词詞]|中文", re.I)
_FREQUENCY_HEADER = re.compile(
    r"freq[a-z]*|counts?|weight|[词詞][频頻]|[频頻][率次数數]|.{0,2}次[数數]|[权權]重", re.I
)
_OTHER_HEADER = re.compile(
    "id|index|tag|pos|type|label|category|nature|notes?|pinyin"
    "|[词詞]性|[类類][别別型]|分[类類]|序[号號]|[编編][号號]|[备備][注註]|拼音|[标標][签籤]|[释釋][义義]|[说說]明",
    re.I,
)
_NO_NUMBER = re.compile(r"nan|n/a|null|none|-?inf(?:inity)?|#.*[!?A]|-+", re.I)
_ID = re.compile(r"[A-Za-z_-]{0,4}[\d_.-]+")
_CODE = re.compile(r"[a-z' _]+")
_PINYIN = re.compile(r"'?[a-z]+(?:['\s][a-z]+)+")
_CHINESE_FIELDS = re.compile(r"[^\x00-\x7f\s]+(?:\s+[^\x00-\x7f\s]+)+(?:\s+[!-~]+){0,2}")
_SHORTEST_CLAUSE = 4


def read_table(lines: Sequence[Line]) -> Reading | None:
    """None if no delimiter runs through the file."""
    sample = ["" if is_number(text) else text for _, text in sample_of(lines)]
    for delimiter in "\t,;，；、:：= ":
        # Chinese terms hold no spaces, so where most lines have one between Chinese, it is a delimiter.
        has_it = _CHINESE_FIELDS.fullmatch if delimiter == " " else re.compile(delimiter).search
        found = share(sample, has_it)
        if (found > 0.5 or (found == 0.5 and delimiter in "\t,")) and (
            reading := _read_cells(lines, delimiter)
        ):
            return reading
    return None


def is_header(cells: Sequence[str]) -> bool:
    """Whether a row has a column's usual name, and nothing that only an entry has."""
    return any(map(_is_column_name, cells)) and not any(map(_is_value, cells))


def _read_cells(lines: Sequence[Line], delimiter: str) -> Reading | None:
    texts = [" ".join(text.split()) if delimiter == " " else text for _, text in lines]
    header, rows = _split_header(read_rows(texts, delimiter))
    sample = sample_of(rows)
    columns = [[row.cell(n) for row in sample] for n in range(max((len(r.cells) for r in sample), default=0))]
    between = f"between {DELIMITER_NAMES.get(delimiter, repr(delimiter))}"
    if not header and not _has_delimiter(sample, columns, delimiter):
        return None
    word = _word_column(header, columns)
    if word is None:
        return Reading("a header alone", []) if header and not rows else None
    if not header and _is_list(sample, delimiter):
        cells = [(lines[row.line - 1][0], cell, None) for row in rows for cell in row.cells if cell]
        return Reading(f"words {between}", cells)

    if header:
        counts = [n for n, cell in enumerate(header.cells) if _FREQUENCY_HEADER.fullmatch(cell)]
    elif any(share(column, _PINYIN.fullmatch) > 0.5 for column in columns[:word] + columns[word + 1 :]):
        counts = []  # An input method's numbers rank its candidates.
    else:
        counts = list(range(word + 1, len(columns)))
    title = f" ({header.cell(word)})" if header and header.cell(word) else ""
    items = list(_items(lines, rows, word, counts))
    return Reading(f"a sheet (column {word + 1}{title}, {between})", items)


def _split_header(rows: list[SheetRow]) -> tuple[SheetRow | None, list[SheetRow]]:
    """The header, and the rows below it. Rows above it are titles."""
    top = rows[:TITLE_ROWS]
    first = next((index for index, row in enumerate(top) if sum(map(bool, row.cells)) > 1), len(top))
    for index, row in enumerate(top):
        others = rows[:index] + rows[index + 1 : index + TITLE_ROWS]
        # A name that recurs is a category, such as 术语.
        recurs = any(cell and cell == other.cell(n) for n, cell in enumerate(row.cells) for other in others)
        is_named = len(row.cells) > 1 and is_header(row.cells) and not recurs
        if index <= first and (is_named or _heads_numbers(row, others[index:])):
            return row, rows[index + 1 :]
    if len(top) > first + 1 and all(_is_column_name(cell) for cell in top[first + 1].cells if cell):
        return top[first + 1], rows[first + 2 :]  # The second row of a header with merged cells.
    return None, rows


def _is_column_name(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in (WORD_HEADER, _FREQUENCY_HEADER, _OTHER_HEADER))


def _is_value(cell: str) -> bool:
    """Whether it can be neither a column's name nor a word."""
    return bool(is_number(cell) or cell in KNOWN_TAGS or _NO_NUMBER.fullmatch(cell))


def _heads_numbers(row: SheetRow, below: Sequence[SheetRow]) -> bool:
    """Whether it has a name over a column of numbers, or pandas's blank over its index."""
    if not row.cells[0] and [other.cells[0] for other in below[:1]] in (["0"], ["1"]):
        return True
    if sum(map(bool, row.cells)) < 2 or any(map(_is_value, row.cells)):
        return False
    named = [[other.cell(n) for other in below] for n, cell in enumerate(row.cells) if cell]
    return any(share(column, is_number) == 1 for column in named)


def _has_delimiter(rows: Sequence[SheetRow], columns: list[list[str]], delimiter: str) -> bool:
    """Whether the mark is more than a stray tab in jieba's format, or the comma of a proverb."""
    if delimiter == "\t":
        without_tabs = [row.cells[0] for row in rows if len(row.cells) == 1]
        return not any(map(sure_fields, without_tabs)) and share(columns[0], sure_fields) < 0.5
    if delimiter == " " and len(rows) == 1:
        return len(columns) > 2
    is_proverb = [all(len(c) >= _SHORTEST_CLAUSE and not c.isascii() for c in row.cells) for row in rows]
    return delimiter not in "，；：" or len(columns) > 2 or share(is_proverb, bool) < 0.5


def _word_column(header: SheetRow | None, columns: list[list[str]]) -> int | None:
    """The one that the header names, or else the first that isn't of ids, categories or key strokes."""
    for pattern in (WORD_HEADER, _NAME_HEADER):
        if header and (named := [n for n, cell in enumerate(header.cells) if pattern.fullmatch(cell)]):
            return named[0]
    texts = [n for n, cells in enumerate(columns) if share(cells, _may_be_a_word) >= 0.5]
    most = max((len(set(columns[n])) for n in texts), default=0)
    varied = [n for n in texts if len(set(columns[n])) > 0.6 * most]
    likely = [n for n in varied if share(columns[n], lambda c: _ID.fullmatch(c) or _CODE.fullmatch(c)) < 0.9]
    chinese = [n for n in likely if share(columns[n], str.isascii) < 1]
    return (likely if chinese else varied)[0] if varied else None


def _may_be_a_word(cell: str) -> bool:
    return not all(is_number(field) or field in KNOWN_TAGS for field in cell.split())


def _is_list(rows: Sequence[SheetRow], delimiter: str) -> bool:
    """Whether every cell is a word: there are no numbers or tags, and no columns."""
    if share(rows, lambda row: any(map(_is_value, row.cells))) >= 0.5:
        return False
    if delimiter == "、":
        return True
    cells = [cell for row in rows for cell in row.cells if cell]
    widths = {len(row.cells) for row in rows}
    is_varied = share(cells, str.isascii) < 0.4 and len(set(cells)) > 0.9 * len(cells)
    return is_varied and (len(rows) == 1 or (len(widths) > 1 and max(widths) > 2))


def _items(lines: Sequence[Line], rows: Sequence[SheetRow], word: int, counts: list[int]) -> Iterator[Item]:
    """A row's frequency is the first number in the columns `counts`."""
    for index, cells in rows:
        if word < len(cells) and cells[word]:
            frequency = None
            for column in counts:
                if column < len(cells) and is_number(first := cells[column].partition(" ")[0]):
                    frequency = frequency_of(first)
                    break
            yield lines[index - 1][0], cells[word], frequency
