"""Numbering characters for a model. One that the model doesn't know is numbered by its class."""

import functools
import string

import numpy as np
from numpy.typing import NDArray

from nncorr.text import characters
from nncorr.text.characters import Codes, symbol_table

PAD_ID, OTHER, HAN, LOWER, UPPER, DIGIT, MARK = range(7)
CLASSES = 7
"""Numbers below this are classes. PAD_ID stands for whatever lies beyond the ends of the text."""

_SYMBOLS = {
    HAN: characters.HAN,
    LOWER: string.ascii_lowercase + characters.LETTER,
    UPPER: string.ascii_uppercase,
    DIGIT: characters.DIGITS,
    MARK: string.punctuation
    + characters.PUNCTUATION
    + characters.COMMA
    + characters.COLON
    + characters.WIDE_HYPHEN
    + characters.APOSTROPHE
    + characters.ELLIPSIS,
    PAD_ID: characters.WHITESPACE,
}


@functools.cache
def class_table() -> NDArray[np.uint8]:
    """Each code point's class. Whitespace is PAD_ID: a model reads each stretch between spaces alone."""
    classes = bytearray([OTHER] * 256)
    for number, symbols in _SYMBOLS.items():
        for symbol in symbols:
            classes[ord(symbol)] = number
    return np.frombuffer(symbol_table().tobytes().translate(classes), np.uint8)


def id_table(alphabet: Codes) -> NDArray[np.int32]:
    """Each normalised code point's number, for a model that knows the characters of `alphabet`."""
    table = class_table().astype(np.int32)
    table[alphabet] = CLASSES + np.arange(len(alphabet))
    return table
