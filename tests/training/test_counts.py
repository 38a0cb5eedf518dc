import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from nncorr.kernels.word_table import word_table
from nncorr.runtime.encode import Encoder
from nncorr.text.segmentation import Segmentation
from nncorr.text.word_list import WordList
from nncorr.training.data.batches import word_values
from nncorr.training.data.examples import Example, Sample
from nncorr.training.lexicon.attributes import LABELLED, labelled_value
from nncorr.training.lexicon.counts import count_words

GENERAL = word_table([WordList.of({}), WordList.of({"甲乙丙": 1})])
SENTENCES = st.lists(
    st.lists(st.text("甲乙丙", min_size=1, max_size=4), min_size=1, max_size=4), min_size=2, max_size=5
)


def counted(sentences):
    sample = Sample([Example(Segmentation.from_words(words), None) for words in sentences], Encoder((), None))
    values = word_values(GENERAL, sample.encoded.codes)
    return sample, count_words(sample, sample.sentence, values), values


def test_a_string_is_rated_by_how_often_it_is_a_word_and_how_often_it_is_cut():
    _, listed, _ = counted([["甲乙", "丙"], ["甲乙"], ["甲", "乙"], ["丁甲乙"]])
    assert listed["甲乙"] == labelled_value(*map(np.array, (4, 2, 1)))
    assert listed["甲乙丙"] == labelled_value(*map(np.array, (1, 0, 1)))
    assert set(listed) == {"甲乙", "乙丙", "丁甲", "甲乙丙", "丁甲乙"}


@given(SENTENCES)
def test_a_sentence_sees_the_list_of_the_other_folds_only(sentences):
    sample, _, values = counted(sentences)
    _, others, _ = counted(sentences[1:])
    own = len(sample.gold[0].text)
    expected = word_values(word_table([WordList.of(others)]), sample.encoded.codes[:own])
    np.testing.assert_equal(values[:own, :, LABELLED], expected[..., LABELLED])
