"""A list of words on each line, as Python prints it or as a JSON array."""

import ast
import json
import re
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

from nncorr.corpus.formats import Row, excerpt, numbered
from nncorr.errors import NncorrError

LIST = re.compile(r"""\s*\[(?:\[|\(|pair\()*(['"])(?!\s\S).*\1[\])]+,?\s*$""")
_PAIR = re.compile(r"(?<=[\[ ,])pair(?=\(['\"])")


def read_lists(lines: Sequence[str], name: str) -> Iterator[Row]:
    """An item may be a pair of a word and its tag, and a line may be a list of sentences."""
    for number, line in numbered(lines):
        items = _parse(line.strip().removesuffix(","))
        if (words := _words(items)) is not None:
            yield Row(number, words)
            continue
        for sentence in items if isinstance(items, list) else [items]:
            if (words := _words(sentence)) is None:
                raise NncorrError(
                    f"{name}, line {number}: expected a list of words like ['今天', '好'], but found "
                    f"{excerpt(line)}. Mend the line, or name another format with --corpus-format."
                )
            yield Row(number, words)


def _parse(line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        pass
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about unknown escapes, which stay as they are
            return ast.literal_eval(_PAIR.sub("", line))
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return None


def _words(items: Any) -> list[str] | None:
    if not isinstance(items, list):
        return None
    if all(isinstance(item, str) for item in items):
        return items
    return [item[0] for item in items] if all(map(_is_word_and_tag, items)) else None


def _is_word_and_tag(item: Any) -> bool:
    is_pair = isinstance(item, list | tuple) and len(item) == 2
    return is_pair and all(isinstance(part, str) for part in item) and item[1].isascii()
