"""Cutting long texts into pieces of bounded length, at punctuation where there is some."""

import re
from collections.abc import Iterator

_UP_TO_LAST_PAUSE = re.compile(r".*[。！？；，、!?;\s]", re.DOTALL)


def pieces(text: str, limit: int) -> Iterator[tuple[int, int]]:
    """The start and end of pieces of at most `limit` characters that cover the text."""
    start = 0
    while start < len(text):
        end = min(start + limit, len(text))
        if end < len(text) and (pause := _UP_TO_LAST_PAUSE.match(text, start, end)):
            end = pause.end()
        yield start, end
        start = end
