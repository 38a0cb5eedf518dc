import pytest
from hypothesis import given
from hypothesis import strategies as st

from nncorr.evaluation.scores import score
from nncorr.text.segmentation import UNKNOWN, Segmentation
from nncorr.training.guard import Judge


def cut(*lines):
    return [Segmentation.from_words(line.split("/")) for line in lines]


@given(st.lists(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1), min_size=1))
def test_its_f1_is_the_scorers(sentences):
    gold, found = (
        cut(*("".join("字/" if flags[side] else "字" for flags in gaps) + "完" for gaps in sentences))
        for side in (0, 1)
    )
    assert Judge(gold).f1(found) == pytest.approx(score(gold, found).f1)


def test_fewer_wrong_gaps_are_no_gain_if_more_words_are_wrong():
    gold = cut("一二三四五/六/七/八/九") * 20
    before, after = cut("一/二/三/四/五/六/七/八/九") * 20, cut("一二三四五/六七/八九") * 20
    assert not Judge(gold).is_gain(before, after)
    assert Judge(gold).is_gain(after, before)


def test_any_answer_is_right_at_an_unlabelled_gap():
    (gold,) = cut("甲乙/丙丁")
    gold.gaps[1] = UNKNOWN
    assert Judge([gold]).f1(cut("甲/乙/丙丁")) == Judge([gold]).f1(cut("甲乙/丙丁")) == 100
    assert Judge([gold]).f1(cut("甲乙/丙/丁")) < 100
