"""KyTea's partial labels: between each two characters, `|` (boundary), `-` (none) or a space or `?`."""

import logging
import re
from collections.abc import Iterator, Sequence

from nncorr.corpus.formats import Row, numbered
from nncorr.errors import NncorrError
from nncorr.files.lines import list_lines

logger = logging.getLogger(__name__)

_MARKS = frozenset("|- ?")
# KyTea's own spelling: a character, perhaps escaped; perhaps tags, at the end of a word; a mark.
_ESCAPED_UNIT = re.compile(r"(?:\\(.)|([^\\]))(?:/[^|\s]+(?=\||$))?([|\- ?]|$)", re.DOTALL)
# Words such as `1-2` and `a|b` occur in ordinary text. A mark beside a Chinese character hardly does.
_WIDE = r"[^\x00-\u052f\s]"
_SURE_BAR = re.compile(rf"{_WIDE}\|\S|\S\|{_WIDE}")
_SURE_HYPHEN = re.compile(rf"{_WIDE}-{_WIDE}")


def read_partial(lines: Sequence[str], name: str) -> Iterator[Row]:
    """Lines without a mark in every gap are full sentences, with whitespace between the words."""
    doubtful = []
    mixed = False
    has_bars = any("|" in line for line in lines)
    for number, line in numbered(lines):
        if parsed := _parse(line):
            if len(parsed[0]) > 1 and not (has_bars and _has_sure_mark(line)):
                doubtful.append(number)
            yield _row(number, *parsed)
        elif _SURE_BAR.search(line) or (_SURE_HYPHEN.search(line) and _mostly_marked(line)):
            raise NncorrError(
                f"{name}, line {number}: a mark is missing or doubled near column {_first_fault(line)}. "
                "Partial labels need exactly one of '|', '-', '?' or a space between each two characters. "
                "If the file has no partial labels, use --corpus-format words."
            )
        else:
            mixed = True
            yield Row(number, line.split())
    if mixed and doubtful:
        logger.warning(
            "%s, %s: read as partial labels, where a space means unknown, but could be a full sentence. "
            "If it is, put '|' between its words. If the file has no partial labels, "
            "use --corpus-format words.",
            name,
            list_lines(doubtful),
        )


def has_partial_labels(lines: Sequence[str]) -> bool:
    """Whether any line surely has partial labels, or all lines may and one has a mark."""
    marked = [line for line in lines if "|" in line or "-" in line]
    if any(_has_sure_mark(line) and _parse(line) for line in marked):
        return True
    return any("|" in line[1::2] or "-" in line[1::2] for line in marked) and all(map(_parse, lines))


def has_plain_bars(lines: Sequence[str]) -> bool:
    """Whether more lines have bars between whole words than have partial labels, even broken ones."""
    hyphenated = [line for line in lines if _SURE_HYPHEN.search(line) and " | " not in line]
    labelled = [bool(_parse(line)) or _mostly_marked(line) for line in hyphenated]
    plain = ["｜" in line or " | " in line or ("|" in line and not _parse(line)) for line in lines]
    return sum(plain) > sum(labelled)


def _has_sure_mark(line: str) -> bool:
    return bool(_SURE_BAR.search(line) or _SURE_HYPHEN.search(line))


def _parse(line: str) -> tuple[str, str] | None:
    """The characters, and the mark after each. Editors trim whitespace, so a line may end with a mark."""
    line = line.rstrip()
    if "\\" in line and (parsed := _parse_escaped(line)):
        return parsed
    for candidate in (line, line.lstrip()):
        if _MARKS.issuperset(candidate[1::2]) and (len(candidate) % 2 or not candidate.endswith("?")):
            return candidate[::2], candidate[1::2]
    return _parse_escaped(line) if "/" in line and "|" in line else None


def _parse_escaped(line: str) -> tuple[str, str] | None:
    characters, marks = [], []
    position = 0
    while position < len(line):
        unit = _ESCAPED_UNIT.match(line, position)
        if not unit:
            return None
        characters.append(unit[1] or unit[2])
        marks.append(unit[3])
        position = unit.end()
    return "".join(characters), "".join(marks)


def _row(number: int, text: str, marks: str) -> Row:
    words: list[list[str]] = []
    unknown = []
    count = 0
    previous = " "
    for character, mark in zip(text, "|" + marks, strict=False):
        if mark == "|" or previous.isspace() or character.isspace():
            words.append([])
        elif mark in " ?":
            unknown.append(count)
        words[-1].append(character)
        count += not character.isspace()
        previous = character
    start, end = len(text) - len(text.lstrip()), len(words) - (len(text) - len(text.rstrip()))
    return Row(number, ["".join(word) for word in words[start:end]], unknown)


def _mostly_marked(line: str) -> bool:
    return sum(map(line.count, _MARKS)) > 0.45 * len(line)


def _first_fault(line: str) -> int:
    return next((index + 1 for index in range(1, len(line), 2) if line[index] not in _MARKS), len(line))
