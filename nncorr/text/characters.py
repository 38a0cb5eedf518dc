"""Code points as arrays, and the tables that are indexed by them."""

import codecs
import functools
import unicodedata
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.uint32]

CODE_POINTS = 0x110000

# Rules see each character as one ASCII symbol. Printable ASCII stands for itself, as do its full-width
# forms that have no class. Every other character becomes the code of its first class below.
OTHER = "\x00"
CR, LF, BREAK, SPACE, CONTROL = "\x01\x02\x03\x04\x05"
ZWJ, LINKER, CONJUNCT_MARK, EXTEND, SPACING_MARK, PREPEND = "\x06\x07\x08\x09\x0b\x0c"
FLAG, PICTOGRAPH, CONSONANT = "\x0d\x0e\x0f"
JAMO_L, JAMO_V, JAMO_T, HANGUL_LV, HANGUL_LVT = "\x10\x11\x12\x13\x14"
HAN, LETTER, DIGIT, PUNCTUATION, COLON, APOSTROPHE, ELLIPSIS = "\x15\x16\x17\x18\x19\x1a\x1b"
SOFT_HYPHEN, COMMA, BASE_LINKER, SUPERSCRIPT = "\x1c\x1d\x1e\x20"
WIDE_HYPHEN = "\x0a"
SYMBOLS = 128

# In the syntax of the regex package. After a change, run scripts/build_text_tables.py.
CLASSES = {
    CR: r"\r",
    LF: r"\n",
    BREAK: r"[\t\v\f\x1c-\x1f\x85\u2028\u2029]",
    SPACE: r"\p{Zs}",
    SOFT_HYPHEN: r"\xad",
    CONTROL: r"\p{GCB=Control}",
    ZWJ: r"\u200d",
    LINKER: r"[\p{InCB=Linker}&&\p{GCB=Extend}]",
    BASE_LINKER: r"\p{InCB=Linker}",
    CONJUNCT_MARK: r"\p{InCB=Extend}",
    EXTEND: r"\p{GCB=Extend}",
    SPACING_MARK: r"\p{GCB=SpacingMark}",
    PREPEND: r"\p{GCB=Prepend}",
    FLAG: r"\p{GCB=Regional_Indicator}",
    PICTOGRAPH: r"\p{Extended_Pictographic}",
    CONSONANT: r"\p{InCB=Consonant}",
    JAMO_L: r"\p{GCB=L}",
    JAMO_V: r"\p{GCB=V}",
    JAMO_T: r"\p{GCB=T}",
    HANGUL_LV: r"\p{GCB=LV}",
    HANGUL_LVT: r"\p{GCB=LVT}",
    HAN: r"\p{Han}",
    LETTER: r"[\p{L}&&[\p{Latin}\p{Greek}\p{Cyrillic}\xb5\u02bc]]",
    DIGIT: r"\p{Nd}",
    SUPERSCRIPT: "[⁰¹²³⁴-⁻₀-₋]",  # and subscript
    COLON: "[：∶]",
    COMMA: "，",
    WIDE_HYPHEN: "－",
    APOSTROPHE: "’",
    ELLIPSIS: "…",
    PUNCTUATION: "[。、；！？“”‘（）《》〈〉「」『』【】〔〕〖〗［］｛｝｡､｢｣﹐﹑﹔﹕﹖﹗﹁﹂﹃﹄﹙﹚]",
}
TABLES_FILE = Path(__file__).with_name("tables.npz")


def code_points(text: str) -> Codes:
    """The code points of any string, lone surrogates included."""
    # Naming the codec instead would take longer than encoding a sentence.
    return np.frombuffer(codecs.utf_32_le_encode(text, "surrogatepass")[0], np.uint32)


def from_code_points(codes: Codes) -> str:
    """The inverse of `code_points`."""
    return codecs.utf_32_le_decode(codes, "surrogatepass", True)[0]  # type: ignore[arg-type]


@functools.cache
def normal_table() -> Codes:
    """Each code point's usual form: ASCII for full-width ASCII, full width for half-width kana."""
    table = np.arange(CODE_POINTS, dtype=np.uint32)
    for code in range(0xFF00, 0xFFF0):
        if decomposition := unicodedata.decomposition(chr(code)):
            table[code] = int(decomposition.split()[1], 16)
    table.setflags(write=False)
    return table


def normalise(text: str) -> str:
    """The text as models and word lists see it. The length doesn't change."""
    return from_code_points(normal_table()[code_points(text)])


@functools.lru_cache(2)
def variant_table(variants: str) -> Codes:
    """Each code point as a network reads it. `variants` holds pairs: a character, and what it is read as."""
    table = np.arange(CODE_POINTS, dtype=np.uint32)
    table[code_points(variants[::2])] = code_points(variants[1::2])
    table.setflags(write=False)
    return table


def as_read(text: str, variants: str) -> str:
    """The text as a network with these variants reads it, and as its word lists spell it."""
    return from_code_points(variant_table(variants)[normal_table()[code_points(text)]])


@functools.cache
def symbol_table() -> NDArray[np.uint8]:
    """Each code point's symbol."""
    return stored_table("symbols")


@functools.cache
def stored_table(name: str) -> NDArray[Any]:
    """An array that is too slow to compute at each start, so scripts/build_text_tables.py stores it."""
    with np.load(TABLES_FILE) as tables:
        table = tables[name]
    table.setflags(write=False)
    return table


@functools.lru_cache(2**14)
def symbol(character: str) -> str:
    """One character's symbol."""
    return chr(symbol_table()[ord(character)])


WHITESPACE = CR + LF + BREAK + SPACE
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz" + LETTER
DIGITS = "0123456789" + DIGIT


def is_space(codes: Codes) -> NDArray[np.bool_]:
    """Which characters are whitespace, by the same definition as `str.isspace`."""
    symbols = symbol_table()[codes]
    return (symbols >= ord(CR)) & (symbols <= ord(SPACE))
