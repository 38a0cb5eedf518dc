import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from nncorr.kernels.word_table import word_table
from nncorr.runtime.encode import Encoder
from nncorr.text.segmentation import Segmentation
from nncorr.text.word_list import WordList
from nncorr.training.data.batches import word_values
from nncorr.training.data.examples import Example, Sample
from nncorr.training.lexicon.attributes import INHERITED, LABELLED, labelled_value, typical_counts
from nncorr.training.lexicon.counts import count_words, labelled_list

GENERAL = word_table([WordList.of({}), WordList.of({"甲乙丙": 1})])
SENTENCES = st.lists(
    st.lists(st.text("甲乙丙", min_size=1, max_size=4), min_size=1, max_size=4), min_size=2, max_size=5
)


def counted(sentences, earlier=None):
    sample = Sample([Example(Segmentation.from_words(words), None) for words in sentences], Encoder((), None))
    values = word_values(GENERAL, sample.encoded.codes)
    return (
        sample,
        count_words(sample.encoded.codes, sample.gaps, sample.sentence, values, earlier or {}),
        values,
    )


def test_a_string_is_rated_by_how_often_it_is_a_word_and_how_often_it_is_cut():
    _, listed, _ = counted([["甲乙", "丙"], ["甲乙"], ["甲", "乙"], ["丁甲乙"]])
    assert listed["甲乙"] == [4, 2, 1]
    assert listed["甲乙丙"] == [1, 0, 1]
    assert set(listed) == {"甲乙", "乙丙", "丁甲", "甲乙丙", "丁甲乙"}


@given(SENTENCES)
def test_a_sentence_sees_the_list_of_the_other_folds_only(sentences):
    sample, _, values = counted(sentences)
    _, others, _ = counted(sentences[1:])
    own = len(sample.gold[0].text)
    expected = word_values(word_table([labelled_list(others, {})[0]]), sample.encoded.codes[:own])
    np.testing.assert_equal(values[:own, :, LABELLED], expected[..., LABELLED])


@given(SENTENCES)
def test_counts_add_up_over_two_fits(sentences):
    _, whole, _ = counted(sentences)
    _, added, _ = counted(sentences[1:], counted(sentences[:1])[1])
    assert {s: row for s, row in added.items() if len(s) == 2} == {
        s: r for s, r in whole.items() if len(s) == 2
    }


def test_the_counts_of_a_format_1_model_are_estimated_from_its_values():
    values = labelled_value(*np.array([[1, 1, 0], [40, 20, 20], [5, 0, 5]]).T).astype(np.uint32)
    values[2] |= INHERITED
    assert typical_counts(values).tolist() == [[1, 1, 0], [30, 15, 15], [0, 0, 0]]
