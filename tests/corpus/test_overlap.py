import pytest
from hypothesis import given
from hypothesis import strategies as st

from nncorr.corpus.overlap import Overlap, originals

KNOWN = [
    "尊敬的张三，您订购的货物已经送到小区门口。",
    "好的。",
    "the pump must be checked every day by two people",
]


@pytest.mark.parametrize(
    "text",
    [
        "好的！",
        "３１、好 的",
        "尊敬的欧阳修，您订购的货物已经送到小区门口",
        "您订购的货物已经送到",
        "The Pump must be checked every day by two workers.",
    ],
)
def test_numbers_marks_and_a_changed_name_hide_no_copy(text):
    assert text in Overlap(KNOWN)
    assert text in Overlap(stretches=Overlap(KNOWN).stretches())


@pytest.mark.parametrize(
    "text", ["好的呀", "……", "快递员说他把包裹放在了小区门口。", "the valve must be checked"]
)
def test_a_shared_phrase_makes_no_copy(text):
    assert text not in Overlap([*KNOWN, "！"])


def test_a_paragraph_that_quotes_a_sentence_is_found():
    paragraph = (
        "今天早上我收到一条短信，上面写着：您订购的货物已经送到小区门口，可是我从来没有买过那样的东西。"
    )
    assert paragraph not in Overlap(KNOWN)
    assert Overlap(KNOWN).quoted_in(paragraph)


@given(st.lists(st.text("甲乙丙，1a", max_size=12), max_size=8), st.randoms())
def test_groups_do_not_depend_on_the_order(texts, random):
    def together(texts):
        groups = originals(texts)
        pairs = list(zip(texts, groups, strict=True))
        return {(a, b) for a, first in pairs for b, second in pairs if first == second}

    assert together(texts) == together(random.sample(texts, len(texts)))
