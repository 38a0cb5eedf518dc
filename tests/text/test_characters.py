import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nncorr.text import characters as c

any_text = st.text(st.characters() | st.sampled_from("\x00\ud83d\ude00\ufeff\ufffeＡｶ"))


@given(any_text)
def test_code_points_round_trip(text):
    assert c.code_points(text).tolist() == [ord(character) for character in text]
    assert c.from_code_points(c.code_points(text)) == text


@given(any_text)
def test_normalising_keeps_the_length_and_is_final(text):
    assert len(c.normalise(text)) == len(text)
    assert c.normalise(c.normalise(text)) == c.normalise(text)


def test_normalising_changes_width_only():
    assert c.normalise("Ａｚ９％ｶ臺㎡ﬁ") == "Az9%カ臺㎡ﬁ"


def test_whitespace_is_pythons():
    found = np.flatnonzero(c.is_space(np.arange(c.CODE_POINTS, dtype=np.uint32)))
    assert found.tolist() == [code for code in range(c.CODE_POINTS) if chr(code).isspace()]


@pytest.mark.parametrize(
    ("members", "symbol"),
    [
        ("aａ", "a"),
        ("7７", "7"),
        (".．", "."),
        ("汉〇𠮷𰻝", c.HAN),
        ("éλя", c.LETTER),
        ("٣༣", c.DIGIT),
        ("。！（》", c.PUNCTUATION),
        ("，", c.COMMA),
        ("か—\ud800", c.OTHER),
    ],
)
def test_symbols(members, symbol):
    assert set(map(c.symbol, members)) == {symbol}


def test_symbols_are_ascii():
    assert c.symbol_table().shape == (c.CODE_POINTS,)
    assert c.symbol_table().max() < c.SYMBOLS
