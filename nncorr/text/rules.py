"""The rules as data: what two neighbours decide about their gap, and patterns for longer contexts.

Each gap gets one code, `priority * 4 + verdict`, and codes combine by max. The kernel and the SavedModel
both take the code of each pair of symbols, raise it by every match of every pattern, and then set to 0 the
codes whose verdict is FREE. Both ends of a text are TEXT_EDGE.
"""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nncorr.errors import NncorrError
from nncorr.text import characters as c

RULES = ("grapheme", "url", "email", "number", "word", "punctuation")

FREE, FORBID, FORCE = 0, 1, 2

# Priorities, lowest first. An EXCEPTION hands a gap back to the model, which stands in for the lookaround
# that RE2 lacks. An address's inside beats an address's ends, since a URL can hold an e-mail address. A bare
# domain yields to both, since an e-mail address ends in one.
(
    LABEL,
    PUNCTUATION,
    LOOSE_JOIN,
    EXCEPTION,
    DOMAIN,
    ADDRESS_END,
    ADDRESS,
    USER,
    WORD,
    WHITESPACE,
    GRAPHEME,
    TEXT_END,
) = range(12)


def constraint(priority: int, verdict: int) -> int:
    """The code of a gap. `kernels/constraints.py` reads it back."""
    return priority * 4 + verdict


TEXT_EDGE = constraint(TEXT_END, FORCE)


class Pattern(NamedTuple):
    """A regular expression over symbols, and the codes for the gaps inside a match and at its two ends.

    Each pattern is matched on its own, from the left and without overlap. It never matches LF or the empty
    string, and is written so that the first match that RE2 prefers is also the longest.
    """

    rule: str
    expression: str
    inner: int
    ends: int = 0


class RuleTables(NamedTuple):
    """The rules in the form that the kernel reads.

    `pairs[left, right]` is the code of a gap, and `codes[p]` holds `inner` and `ends` of `PATTERNS[p]`.

    `automata` is flat, with STATE_SIZE cells a state, and a state is the offset of its row. The row gives the
    next state for each symbol, and then a mask of the patterns that the state accepts. State 0 is dead. From
    state BACKWARD, reading right to left, the mask says which patterns have a match that starts here. From
    state `FORWARD + p * STATE_SIZE`, reading left to right, it says whether a match of pattern p ends here.
    """

    pairs: NDArray[np.uint8]
    codes: NDArray[np.uint8]
    automata: NDArray[np.uint32]


STATE_SIZE = c.SYMBOLS + 1
BACKWARD, FORWARD = STATE_SIZE, 2 * STATE_SIZE


@functools.cache
def rule_tables(names: tuple[str, ...]) -> RuleTables:
    """The read-only tables of the named rules and of whitespace, which is always on."""
    if unknown := [name for name in names if name not in RULES]:
        raise NncorrError(f"There is no rule named {unknown[0]!r}. The rules are: {', '.join(RULES)}.")
    pairs = np.zeros((c.SYMBOLS, c.SYMBOLS), np.uint8)
    for rule, lefts, rights, code in _neighbours():
        if rule is None or rule in names:
            cells = np.ix_(list(lefts.encode()), list(rights.encode()))
            pairs[cells] = np.maximum(pairs[cells], code)
    codes = np.array([(p.inner, p.ends) if p.rule in names else (0, 0) for p in PATTERNS], np.uint8)
    pairs.setflags(write=False)
    codes.setflags(write=False)
    return RuleTables(pairs, codes, c.stored_table("automata"))


_ALL = bytes(range(c.SYMBOLS)).decode()
_EXTENDERS = c.LINKER + c.CONJUNCT_MARK + c.EXTEND
_MARKS = _EXTENDERS + c.ZWJ + c.SPACING_MARK
_STOPS = c.PUNCTUATION + c.COMMA + c.COLON


def _neighbours() -> Iterator[tuple[str | None, str, str, int]]:
    """The rule, the symbols on the left, those on the right, and the code of the gap between them."""
    cluster, word = constraint(GRAPHEME, FORBID), constraint(WORD, FORBID)
    yield None, c.WHITESPACE, _ALL, constraint(WHITESPACE, FORCE)
    yield None, _ALL, c.WHITESPACE, constraint(WHITESPACE, FORCE)
    yield None, c.CR, c.LF, cluster

    # Rules GB6 to GB9b of Unicode's UAX #29.
    printing = _all_but(c.CR + c.LF + c.BREAK + c.CONTROL + c.SOFT_HYPHEN)
    yield "grapheme", c.JAMO_L, c.JAMO_L + c.JAMO_V + c.HANGUL_LV + c.HANGUL_LVT, cluster
    yield "grapheme", c.HANGUL_LV + c.JAMO_V, c.JAMO_V + c.JAMO_T, cluster
    yield "grapheme", c.HANGUL_LVT + c.JAMO_T, c.JAMO_T, cluster
    yield "grapheme", printing, _MARKS, cluster
    yield "grapheme", c.PREPEND, printing, cluster

    yield "number", c.DIGITS, c.DIGITS, word
    yield "word", c.LETTERS, c.LETTERS, word

    apart = constraint(PUNCTUATION, FORCE)
    yield "punctuation", _ALL, _STOPS + c.APOSTROPHE, apart
    yield "punctuation", _STOPS, _ALL, apart
    yield "punctuation", c.APOSTROPHE, _all_but(c.DIGITS), apart  # Some standards keep ’98 whole.
    yield "punctuation", c.ELLIPSIS, _all_but(c.ELLIPSIS), apart
    yield "punctuation", _all_but(c.ELLIPSIS), c.ELLIPSIS, apart


def _all_but(symbols: str) -> str:
    return "".join(symbol for symbol in _ALL if symbol not in symbols)


def _any(symbols: str) -> str:
    """A character class that RE2, Python and interegular read alike."""
    return "[" + "".join(s if s.isalnum() else f"\\x{ord(s):02x}" for s in symbols) + "]"


_LETTER, _DIGIT, _MARK = _any(c.LETTERS), _any(c.DIGITS), _any(_MARKS)
_COLON, _APOSTROPHE = _any(":" + c.COLON), _any("'" + c.APOSTROPHE)

_NAME_SYMBOLS = c.LETTERS + c.DIGITS + "_"
_FIRST, _NAME = _any(_NAME_SYMBOLS), _any(_NAME_SYMBOLS + _MARKS)
_MORE_HOST = rf"(?:(?:-*|\.){_NAME})*"
_HOST = _FIRST + _MORE_HOST
# A path can hold sentence punctuation but can't end in it, and holds brackets only in pairs.
_PATH_LAST, _PATH_INNER = _NAME_SYMBOLS + _MARKS + "/#=&%~+-@$", ".,;:!?'*|"
_IN_BRACKETS = _any(_PATH_LAST + _PATH_INNER) + "*"
_PATH_STEP = rf"(?:{_any(_PATH_INNER)}*(?:{_any(_PATH_LAST)}|\({_IN_BRACKETS}\)|\[{_IN_BRACKETS}\]))"
_AFTER_HOST = rf"(?::{_DIGIT}+)?(?:/{_PATH_STEP}*|[?#]{_PATH_STEP}+)?"
_AUTHORITY = rf"(?:{_HOST}(?::{_HOST})?@)?(?:{_HOST}|\[[0-9A-Fa-f:.]+\])"
_URL = rf"(?:[A-Za-z][A-Za-z0-9+]*{_COLON}///?{_AUTHORITY}|[Ww][Ww][Ww]\.{_HOST}){_AFTER_HOST}"
_DOMAIN = rf"{_HOST}\.(?:com|net|org|edu|gov|cn|COM|NET|ORG|EDU|GOV|CN){_MORE_HOST}{_AFTER_HOST}"
_LOCAL_PART = _FIRST + r"(?:\.?" + _any(_NAME_SYMBOLS + _MARKS + "-+%'") + ")*"
_EMAIL = rf"{_LOCAL_PART}@{_HOST}\.{_LETTER}{_MORE_HOST}"

# Rules GB9c, GB11 and GB12 of UAX #29, as of Unicode 18.
_CONJUNCT = f"{_any(c.LINKER + c.BASE_LINKER)}{_any(c.CONJUNCT_MARK + c.ZWJ)}*{_any(c.CONSONANT)}"
_PICTOGRAPH = _any(c.PICTOGRAPH)
_EMOJI = f"{_PICTOGRAPH}(?:{_any(_EXTENDERS)}*{_any(c.ZWJ)}{_PICTOGRAPH})+"
_FLAG = _any(c.FLAG) * 2
# The boundaries of a space or a punctuation mark move out to the ends of its grapheme cluster.
_SPACE_CLUSTER = f"{_any(c.PREPEND)}+{_any(c.SPACE)}{_MARK}*|{_any(c.SPACE)}{_MARK}+"
_STOP_CLUSTER = f"{_any(_STOPS)}{_MARK}+"

_DECIMAL = rf"{_DIGIT}(?:\.{_DIGIT}+)+"
_THOUSANDS = f"{_DIGIT}(?:,{_DIGIT}{{3}})+"
# Commas next to four digits or more separate the items of a list, such as telephone numbers.
_LIST = f"(?:{_DIGIT}+,)+{_DIGIT}{{4,}}(?:,{_DIGIT}+)*|{_DIGIT}{{4,}}(?:,{_DIGIT}+)+"
_PUNCTUATED_NUMBER = f"{_DIGIT}(?:{_any(c.COLON)}{_DIGIT}+|{_any(c.COMMA)}{_DIGIT}{{3}})+"

_MARKED_WORD = f"{_LETTER}(?:{_any(_MARKS + c.SOFT_HYPHEN)}+{_LETTER})+"
_ELISION = f"{_LETTER}(?:{_MARK}*{_APOSTROPHE}{_LETTER})+"

# After a change to an expression or to their order, run scripts/build_text_tables.py.
PATTERNS = (
    Pattern("grapheme", f"{_CONJUNCT}|{_EMOJI}|{_FLAG}", constraint(GRAPHEME, FORBID)),
    Pattern("grapheme", _SPACE_CLUSTER, 0, constraint(WHITESPACE, FORCE)),
    Pattern("url", _URL, constraint(ADDRESS, FORBID), constraint(ADDRESS_END, FORCE)),
    Pattern("url", _DOMAIN, constraint(DOMAIN, FORBID), constraint(DOMAIN, FORCE)),
    Pattern("email", _EMAIL, constraint(ADDRESS, FORBID), constraint(ADDRESS_END, FORCE)),
    Pattern("number", _DECIMAL, constraint(WORD, FORBID)),
    Pattern("number", _THOUSANDS, constraint(LOOSE_JOIN, FORBID)),
    Pattern("number", _LIST, constraint(EXCEPTION, FREE)),
    Pattern("word", _MARKED_WORD, constraint(WORD, FORBID)),
    Pattern("word", _ELISION, constraint(LOOSE_JOIN, FORBID)),
    Pattern("punctuation", _STOP_CLUSTER, 0, constraint(PUNCTUATION, FORCE)),
    Pattern("punctuation", _PUNCTUATED_NUMBER, constraint(EXCEPTION, FREE)),
)
