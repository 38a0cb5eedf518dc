"""The rules as data: what two neighbours decide about their gap, and patterns for longer contexts.

Each gap gets one code, `priority * 4 + verdict`, and codes combine by max. The kernel and the SavedModel
both take the code of each pair of symbols, raise it by every match of every pattern, and then set to 0 the
codes whose verdict is FREE. Both ends of a text are TEXT_EDGE.
"""

import functools
import string
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nncorr.errors import NncorrError
from nncorr.text import characters as c

RULES: tuple[str, ...] = ("grapheme", "url", "email", "number", "word", "punctuation")
"""Saved models name their rules, so what a name means never changes. New behaviour gets a new name."""
RULES += ("code", "date", "wide_hyphen", "superscript", "stop")

FREE, FORBID, FORCE = 0, 1, 2

# Priorities, lowest first. An EXCEPTION hands a gap back to the model, which stands in for the lookaround
# that RE2 lacks. An address's inside beats an address's ends, since a URL can hold an e-mail address. A bare
# domain yields to both, since an e-mail address ends in one. Likewise the inside of a code or a date beats
# the ends of one that it holds. DOT settles a dot that could start a code but doesn't link two parts of one.
(
    LABEL,
    PUNCTUATION,
    LOOSE_JOIN,
    EXCEPTION,
    CODE_END,
    DOT,
    CODE,
    NOT_CODE,
    DOMAIN,
    ADDRESS_END,
    ADDRESS,
    USER,
    WORD,
    WHITESPACE,
    GRAPHEME,
    TEXT_END,
) = range(16)


def constraint(priority: int, verdict: int) -> int:
    """The code of a gap. `kernels/constraints.py` reads it back."""
    return priority * 4 + verdict


TEXT_EDGE = constraint(TEXT_END, FORCE)


class Pattern(NamedTuple):
    """A regular expression over symbols, and the codes for the gaps inside a match and at its two ends.

    Each pattern is matched on its own, from the left and without overlap. It never matches LF or fewer than
    two symbols, and is written so that the first match that RE2 prefers is also the longest.
    """

    rule: str
    expression: str
    inner: int
    ends: int = 0


class RuleTables(NamedTuple):
    """The rules in the form that the kernel reads.

    `pairs[left, right]` is the code of a gap, and `codes[p]` holds `inner` and `ends` of `PATTERNS[p]`.
    `linked[left, right]` says whether the gap can be inside a match, and `active` is a mask of the patterns
    that are on.

    `automata` is flat, with STATE_SIZE cells a state, and a state is the offset of its row. The row gives the
    next state for each symbol, and then a mask of the patterns that the state accepts. State 0 is dead. From
    each of the states in `backward`, reading right to left, the mask says which patterns of one group have a
    match that starts here. From state `FORWARD + p * STATE_SIZE`, reading left to right, it says whether a
    match of pattern p ends here.
    """

    pairs: NDArray[np.uint8]
    codes: NDArray[np.uint8]
    linked: NDArray[np.bool_]
    active: int
    automata: NDArray[np.uint32]
    backward: NDArray[np.uint32]


STATE_SIZE = c.SYMBOLS + 1
FORWARD = STATE_SIZE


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
    codes = np.array([(pattern.inner, pattern.ends) for pattern in PATTERNS], np.uint8)
    active = sum(1 << number for number, pattern in enumerate(PATTERNS) if pattern.rule in names)
    pairs.setflags(write=False)
    codes.setflags(write=False)
    linked, automata, backward = map(c.stored_table, ("linked", "automata", "backward"))
    return RuleTables(pairs, codes, linked, active, automata, backward)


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

    yield "code", ".", string.ascii_lowercase, constraint(DOT, FORBID)  # .gitignore
    yield "code", c.DIGITS, string.ascii_uppercase, constraint(LOOSE_JOIN, FORBID)  # 5G

    for mark in ".,:;!?":
        # Beside a digit these may be part of a number: .5, 1,000 and 3:2.
        yield "stop", _all_but(mark + c.DIGITS * (mark in ",:")), mark, apart
        yield "stop", mark, _all_but(mark + c.DIGITS * (mark in ".,:")), apart


def _all_but(symbols: str) -> str:
    return "".join(symbol for symbol in _ALL if symbol not in symbols)


def _any(symbols: str) -> str:
    """A character class that RE2, Python and interegular read alike."""
    return "[" + "".join(s if s.isalnum() else f"\\x{ord(s):02x}" for s in symbols) + "]"


_LETTER, _DIGIT, _MARK = _any(c.LETTERS), _any(c.DIGITS), _any(_MARKS)
_COLON, _APOSTROPHE = _any(":" + c.COLON), _any("'" + c.APOSTROPHE)

_NAME_SYMBOLS = c.LETTERS + c.DIGITS + "_"
_FIRST, _NAME = _any(_NAME_SYMBOLS), _any(_NAME_SYMBOLS + _MARKS)
_HYPHENS = "-" + c.WIDE_HYPHEN
_MORE_HOST = rf"(?:(?:{_any(_HYPHENS)}*|\.){_NAME})*"
_HOST = _FIRST + _MORE_HOST
# A path can hold sentence punctuation but can't end in it, and holds brackets only in pairs.
_PATH_LAST, _PATH_INNER = _NAME_SYMBOLS + _MARKS + _HYPHENS + "/#=&%~+@$", ".,;:!?'*|"
_IN_BRACKETS = _any(_PATH_LAST + _PATH_INNER) + "*"
_PATH_STEP = rf"(?:{_any(_PATH_INNER)}*(?:{_any(_PATH_LAST)}|\({_IN_BRACKETS}\)|\[{_IN_BRACKETS}\]))"
_AFTER_HOST = rf"(?::{_DIGIT}+)?(?:/{_PATH_STEP}*|[?#]{_PATH_STEP}+)?"
_AUTHORITY = rf"(?:{_HOST}(?::{_HOST})?@)?(?:{_HOST}|\[[0-9A-Fa-f:.]+\])"
_URL = rf"(?:[A-Za-z][A-Za-z0-9+]*{_COLON}///?{_AUTHORITY}|[Ww][Ww][Ww]\.{_HOST}){_AFTER_HOST}"
_DOMAIN = rf"{_HOST}\.(?:com|net|org|edu|gov|cn|COM|NET|ORG|EDU|GOV|CN){_MORE_HOST}{_AFTER_HOST}"
_LOCAL_PART = _FIRST + r"(?:\.?" + _any(_NAME_SYMBOLS + _MARKS + _HYPHENS + "+%'") + ")*"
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

_ALNUM = _any(c.LETTERS + c.DIGITS + _MARKS)
_LINK = r"(?:_{0,2}[-.]|_{1,2}|::)"
_EXTENSION = "(?:txt|csv|pdf|doc|xls|ppt|jpg|png|gif|mp[34]|zip|x)"
# Digits alone start a code only where they can't be a range (2-3cm) or the number of an item (1.Python).
_CODE_START = (
    rf"(?:{_DIGIT}*{_LETTER}{_ALNUM}*{_LINK}{_ALNUM}|_{{1,2}}{_LETTER}|\.N(?:ET|et)"
    rf"|{_DIGIT}+(?:-{_LETTER}|_{_ALNUM}|\.{_EXTENSION}|{_DIGIT}{{2}}\.{_LETTER}))"
)
_LINKED_CODE = f"{_CODE_START}(?:{_LINK}?{_ALNUM})*_{{0,2}}"
_LANGUAGE = rf"{_LETTER}+\+\++{_DIGIT}*|[CFJQcf]#"
_PLAIN_CODE = f"{_DIGIT}*{_LETTER}+{_DIGIT}{_ALNUM}*|[A-Z](?:&[A-Z]+)+"
# Standards differ on 128GB, 220V and 2019NBA, but not on 737MAX.
_NUMBER_AND_NAME = (
    f"{_DIGIT}(?:[KMGT][BbHh]|[CKM][GLMWglmw]|Hz|IU|[AP]M|[VW])|(?:19|20){_DIGIT}{{2}}{_LETTER}{{2}}"
)
_RATE = "(?:[mgLlUB]|mol)/(?:[hsdmgLl]|kg)"  # km/h, mmol/L
_UNIT = "(?:[kmc]?[gm]|[mM]?[lL]|[ap]m|[khwKWGMV])"
_RANGE = rf"{_DIGIT}{_UNIT}-{_DIGIT}+(?:\.{_DIGIT}+)?{_UNIT}"
_HASHTAG_END = f"{_LETTER}[CFJQcf]#"

_SIXTY = f"[0-5]{_DIGIT}"
_TIME = rf"{_DIGIT}{{1,2}}{_COLON}{_SIXTY}(?:{_COLON}{_SIXTY}(?:\.{_DIGIT}+)?)?"
_TIME_OF_DATE = f"T{_TIME}(?:Z|[-+]{_DIGIT}{{2}}:?{_SIXTY})?"
_DATE = (
    f"{_DIGIT}+(?:-{_DIGIT}+){{2,}}(?:{_TIME_OF_DATE})?|{_DIGIT}+(?:/{_DIGIT}+){{2,}}"
    f"|0{_DIGIT}{{2,3}}-{_DIGIT}{{7,8}}"
)
# A range never ends in a number with a leading zero, nor runs from a year to a month.
_SHORT_DATE = f"{_DIGIT}(?:/{_DIGIT}|-0{_DIGIT})|(?:19|20){_DIGIT}{{2}}-1[0-2]"
_NOT_A_TIME = f"{_DIGIT}{_COLON}{_DIGIT}{{3}}"

# The full-width hyphen is also Chinese punctuation, which some standards always set apart.
_WIDE_HYPHEN = _any(c.WIDE_HYPHEN)
_WIDE_CODE = f"{_DIGIT}*{_LETTER}{_ALNUM}*(?:{_WIDE_HYPHEN}{_ALNUM}+)+"
_WIDE_DATE = f"{_DIGIT}+(?:{_WIDE_HYPHEN}{_DIGIT}+){{2,}}"

_RAISED = _any(c.SUPERSCRIPT)
_FORMULA = (
    rf"(?:{_LETTER}{_ALNUM}*(?:\({_ALNUM}+\))?{_RAISED}|{_DIGIT}+{_RAISED}|{_RAISED}+{_LETTER})"
    f"(?:{_RAISED}|{_LETTER}{_ALNUM}*)*"
)
_POWER = rf"{_ALNUM}\^-?{_DIGIT}"

_ABBREVIATION = r"(?:[A-Z]\.){2,}|(?:e\.g|i\.e|[ap]\.m|Mrs?|Ms|Dr|Prof|Jr|St|Inc|Ltd|Corp|Co|etc|vs)\."
# 1.5、2.25 is two numbers even in a model whose labels turned the punctuation rule off.
_LISTED_NUMBERS = f"{_DIGIT}(?:{_any(c.PUNCTUATION)}{_DIGIT})+"
_INNER_DOTS = rf"{_ALNUM}(?:\.{_ALNUM}+)+"

_JOINED, _APART = constraint(CODE, FORBID), constraint(CODE_END, FORCE)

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
    Pattern("code", _LINKED_CODE, _JOINED, _APART),
    Pattern("code", _LANGUAGE, _JOINED, _APART),
    Pattern("code", _PLAIN_CODE, _JOINED),
    Pattern("code", _RATE, _JOINED),
    Pattern("code", _NUMBER_AND_NAME, constraint(EXCEPTION, FREE)),
    Pattern("code", f"{_RANGE}|{_HASHTAG_END}", constraint(NOT_CODE, FREE)),
    Pattern("date", f"{_DATE}|{_TIME}", _JOINED, _APART),
    Pattern("date", _SHORT_DATE, _JOINED),
    Pattern("date", _NOT_A_TIME, constraint(NOT_CODE, FREE)),
    Pattern("wide_hyphen", f"{_WIDE_CODE}|{_WIDE_DATE}", _JOINED, _APART),
    Pattern("superscript", _FORMULA, _JOINED, _APART),
    Pattern("superscript", _POWER, _JOINED),
    Pattern("stop", _ABBREVIATION, _JOINED),
    Pattern("stop", _LISTED_NUMBERS, constraint(PUNCTUATION, FORCE)),
    Pattern("stop", _INNER_DOTS, constraint(EXCEPTION, FREE)),
    Pattern("stop", rf"{_DIGIT}\.{_LETTER}", constraint(DOT, FORCE)),
    Pattern("stop", r"\.\.+", _JOINED, constraint(DOT, FORCE)),
)
