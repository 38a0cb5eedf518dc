"""A character and its tag on each line, and a blank line after each sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from nncorr.corpus.formats import Row, excerpt
from nncorr.errors import NncorrError

TAG = re.compile(r"[BMESI](?:[-_]\S+)?|[bmesi]")


def read_columns(lines: Sequence[str], name: str) -> Iterator[Row]:
    """Read B/M/E/S or B/I tags from the last column. I is the same as M, and `B-NN` the same as B."""
    cells = [_cell(line, name, number) for number, line in enumerate(lines, 1)]
    has_ends = any(cell[1] == "E" for cell in cells if cell)
    for filled, group in groupby(enumerate(cells, 1), lambda item: item[1] is not None):
        if filled:
            yield _row([(number, *cell) for number, cell in group if cell], name, has_ends)


def _cell(line: str, name: str, number: int) -> tuple[str, str] | None:
    fields = line.split()
    if not fields:
        return None
    # A lone tag after a separator labels a whitespace character.
    if not TAG.fullmatch(fields[-1]) or (len(fields) == 1 and not line[0].isspace()):
        raise NncorrError(
            f"{name}, line {number}: expected a character, then one of the tags B, M, E, S or I, "
            f"but found {excerpt(line)}. Mend the line, or name another format with --corpus-format."
        )
    return fields[0] if len(fields) > 1 else " ", fields[-1][0].upper()


def _row(cells: list[tuple[int, str, str]], name: str, has_ends: bool) -> Row:
    words: list[list[str]] = []
    inside = False
    for number, character, tag in cells:
        if tag in "BS":
            if inside and has_ends:
                raise _out_of_order(name, number, f"{tag} comes before the last word has had its E")
            words.append([])
        elif not inside:
            raise _out_of_order(name, number, f"{tag} continues a word that no B has begun")
        words[-1].append(character)
        inside = tag in "BMI"
    if inside and has_ends:
        raise _out_of_order(name, cells[-1][0], "the sentence ends before its last word has had its E")
    return Row(cells[0][0], ["".join(word) for word in words])


def _out_of_order(name: str, number: int, cause: str) -> NncorrError:
    return NncorrError(f"{name}, line {number}: {cause}. Mend the tags; a blank line ends a sentence.")
