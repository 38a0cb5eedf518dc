import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nncorr.text.segmentation import JOIN, SPLIT, UNKNOWN, Segmentation

word_lists = st.lists(st.text(st.sampled_from("甲乙aé1１ \u3000\n\x00\ud800𠮷"), max_size=4))


@given(word_lists)
def test_words_and_spans_give_back_the_input(words):
    sentence = Segmentation.from_words(words)
    assert "".join(sentence.text[start:end] for start, end in sentence.spans()) == "".join(words)
    assert sentence.words() == " ".join(words).split()


@given(word_lists)
def test_squeezing_leaves_the_words_without_whitespace(words):
    expected = Segmentation.from_words(" ".join(words).split())
    assert Segmentation.from_words(words).squeezed() == expected
    assert Segmentation.from_gold(words).squeezed() == expected


@pytest.mark.parametrize(
    ("words", "text"),
    [(["New", "", "York"], "New York"), (["７", "2"], "７ 2"), (["5", "G", "网", "络"], "5G网络")],
)
def test_gold_gets_back_only_the_spaces_that_it_needs(words, text):
    assert Segmentation.from_gold(words).text == text


def test_a_slice_ends_at_boundaries_and_leaves_the_original_alone():
    sentence = Segmentation.from_words(["甲乙", "丙丁"])
    assert sentence.slice(1, 3) == Segmentation.from_words(["乙", "丙"])
    assert sentence.words() == ["甲乙", "丙丁"]


def test_unknown_gaps_make_it_partial_and_survive_squeezing():
    sentence = Segmentation("甲乙 丙丁", np.array([SPLIT, UNKNOWN, UNKNOWN, UNKNOWN, JOIN, SPLIT], np.uint8))
    assert sentence.partial
    assert sentence.squeezed().gaps.tolist() == [SPLIT, UNKNOWN, SPLIT, JOIN, SPLIT]
    assert not Segmentation.from_words(["甲乙"]).partial


def test_equality_counts_the_gaps():
    assert Segmentation.from_words(["甲乙"]) != Segmentation.from_words(["甲", "乙"])
