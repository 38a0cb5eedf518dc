"""The layouts of dictionary files. Each is decided for a whole file, and gives its words and frequencies."""

import math
import re
import string
from collections.abc import Sequence
from typing import NamedTuple

MAX_FREQUENCY = 10**18

TAG = "[A-Za-z][A-Za-z0-9_-]*"
NUMBER = r"[-+]?(?:\d{1,3}(?:,\d{3})+|\d{1,18})(?:\.\d+)?(?:[eE][-+]?\d{1,2})?"
is_number = re.compile(NUMBER).fullmatch

# Those of jieba and LAC, and the Chinese Treebank's for open classes.
KNOWN_TAGS = frozenset(
    [*string.ascii_lowercase, "ad", "ag", "an", "bg", "df", "dg", "eng", "mg", "mq", "ng", "nr", "nrfg"]
    + ["nrt", "ns", "nt", "nw", "nx", "nz", "qg", "rg", "rr", "rz", "tg", "ud", "ug", "uj", "ul", "uv", "uz"]
    + ["vd", "vg", "vi", "vn", "vq", "xc", "yg", "zg", "PER", "LOC", "ORG", "TIME", "NN", "NR", "VV", "JJ"]
)
SURE_TAGS = KNOWN_TAGS - set(string.ascii_lowercase) | {"n", "v"}
"""Other letters may end a term, as in `维生素 d`."""

Line = tuple[int, str]
"""A line's number and its text, which is stripped of spaces and isn't blank or a comment."""
Item = tuple[int, str, int | None]
"""A line's number, a word as it is written there, and its frequency."""


class Reading(NamedTuple):
    """A file's items, and a description of its layout."""

    layout: str
    items: Sequence[Item]


def frequency_of(text: str) -> int | None:
    """Rounded up, so that only 0 means "not a word". A negative number is no frequency."""
    if text.isdecimal():
        return min(int(text), MAX_FREQUENCY)
    number = float(text.replace(",", ""))
    return None if number < 0 else math.ceil(min(number, MAX_FREQUENCY))
