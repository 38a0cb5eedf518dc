"""Ids at an end of each line, which aren't part of its sentence."""

import re
from collections import Counter
from collections.abc import Sequence

from nncorr.corpus.formats import Row
from nncorr.corpus.sheets import share

_PEOPLES_DAILY = re.compile(r"\d{8}-\d{2}-\d{3}-\d{3}")
_COUNTER = re.compile(r"[A-Za-z_#(\[（-]*(\d{1,12})[.:)\]）、：]?")
_FEWEST_ROWS = 3


def without_ids(rows: list[Row]) -> list[Row] | None:
    """The rows without the People's Daily's ids or a line counter; None if they have neither."""
    rows = [row for row in rows if row.words]
    for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
        words = [row.words[end] for row in rows]
        if share(words, _PEOPLES_DAILY.fullmatch) > 0.5:
            pattern = _PEOPLES_DAILY
        elif _counts_lines(words) and not has_fixed_neighbour([row.words for row in rows], end):
            pattern = _COUNTER
        else:
            continue
        return [
            Row(row.line, row.words[rest]) if pattern.fullmatch(word) else row
            for row, word in zip(rows, words, strict=True)
        ]
    return None


def has_fixed_neighbour(sentences: Sequence[Sequence[str]], end: int) -> bool:
    """Whether the word next to the first (0) or last (-1) is mostly the same, as in `2031 年` or `3 、`.

    A mark before a last word doesn't count: it ends the sentence.
    """
    neighbours = Counter(words[1 if end == 0 else -2] for words in sentences if len(words) > 1)
    return any(
        2 * count > len(sentences) and (end == 0 or word[-1:].isalnum())
        for word, count in neighbours.most_common(1)
    )


def _counts_lines(words: Sequence[str]) -> bool:
    """Whether nearly all are numbers, which mostly rise by one or else fill their range in any order."""
    numbers = [int(found[1]) for found in map(_COUNTER.fullmatch, words) if found]
    if len(numbers) < max(_FEWEST_ROWS, 0.9 * len(words)):
        return False
    steps = sum(after == before + 1 for before, after in zip(numbers, numbers[1:], strict=False))
    distinct = len(set(numbers))
    return steps >= 0.6 * len(numbers) or distinct >= 0.9 * max(len(numbers), max(numbers) - min(numbers) + 1)
