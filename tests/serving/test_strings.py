"""Odd and bad requests."""

import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st

from nncorr.serving.graph.strings import MAX_BYTES

BYTES = [
    b"\xff",
    b"\xe4\xbb",
    b"\x80",
    b"\xed\xa0\x80",
    b"\xc0\xaf",
    b"\xf0\x9f",
    b" ",
    b"a",
    "今天".encode(),
]


@settings(max_examples=40)
@given(st.lists(st.lists(st.sampled_from(BYTES)).map(b"".join), max_size=3))
def test_invalid_utf8_reads_as_replacement_characters_and_comes_back_unchanged(ask, serve_over_base, rows):
    words, offsets = ask(serve_over_base, text=rows, base_words=rows)
    mended = [row.decode(errors="replace") for row in rows]
    expected = ask(serve_over_base, text=mended, base_words=mended)
    assert ([row.decode(errors="replace").encode() for row in words], offsets) == expected
    assert [row.replace(b" ", b"") for row in words] == [row.replace(b" ", b"") for row in rows]


def test_base_words_may_differ_in_width_and_whitespace(ask, serve_over_base):
    text = ["买 ５Ｇ手机"]
    answer = ask(serve_over_base, text=text, base_words=["买 ５Ｇ 手机"])
    assert ask(serve_over_base, text=text, base_words=[" 买\u30005G   手机\n"]) == answer
    assert "５" in answer[0][0].decode()


@pytest.mark.parametrize(
    ("base_words", "message"),
    [
        (["今天", "下 雪"], "Row 1 of base_words does not spell"),
        (["今天 下", "雨"], "Row 0 of base_words"),
        (["今天", "下雨 了"], "Row 1 of base_words"),
        (["今天", ""], "Row 1 of base_words"),
        (["", ""], "Row 0 of base_words"),
        (["今天"], "text has 2 rows and base_words has 1"),
        (["今天", "下雨" + " " * 2 * MAX_BYTES], "base_words has 6000014 bytes, and the limit"),
    ],
    ids=range(7),
)
def test_bad_base_words_are_refused(ask, serve_over_base, base_words, message):
    with pytest.raises(tf.errors.InvalidArgumentError, match=message):
        ask(serve_over_base, text=["今天", "下雨"], base_words=base_words)


def test_too_much_text_is_refused(ask, serve_over_base):
    with pytest.raises(
        tf.errors.InvalidArgumentError, match=f"text has {MAX_BYTES + 2} bytes, and the limit"
    ):
        ask(serve_over_base, text=["a" * (MAX_BYTES // 2)] * 2, base_words=["", ""])
