import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from tiny_models import tiny_model

from nncorr.runtime.encode import Encoder
from nncorr.text.labels import PAD_TAG
from nncorr.text.segmentation import Segmentation
from nncorr.training.data.batches import Rows
from nncorr.training.data.examples import Example, Sample

NETWORK = tiny_model().scorer


@given(
    st.lists(
        st.lists(st.sampled_from(["云仓", "配", "，", " ", "配送中心"]), max_size=30), min_size=1, max_size=3
    )
)
def test_rows_hold_each_character_once_and_cut_no_word(sentences):
    sample = Sample([Example(Segmentation.from_words(words), None) for words in sentences], Encoder((), None))
    rows = Rows(sample, NETWORK, "bmes", 9)
    positions = [position for batch, _ in rows.in_order(4) for position in batch[batch >= 0]]
    assert sorted(positions) == np.flatnonzero(sample.encoded.tags != PAD_TAG).tolist()
    assert sample.gaps[rows.spans].all()
    assert (np.diff(rows.spans) <= 9).all()
