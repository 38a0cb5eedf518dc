import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from nncorr.corpus.splits import OVERLAP, Overlap, content, split_dev
from nncorr.text.segmentation import Segmentation


def numbered(numbers):
    return [Segmentation.from_words(["第", str(number), "句"]) for number in numbers]


def texts(sentences):
    return {sentence.text for sentence in sentences}


def test_about_a_tenth_is_held_out():
    assert 160 < len(split_dev(numbered(range(2000)))[1]) < 240


@given(st.lists(st.integers(0, 30)))
def test_copies_stay_together_in_any_order_and_both_sides_get_some(numbers):
    train, dev = split_dev(numbered(numbers))
    assert len(train) + len(dev) == len(numbers)
    assert not texts(train) & texts(dev)
    assert texts(split_dev(numbered(sorted(numbers)))[1]) == texts(dev)
    assert (bool(train), bool(dev)) == (bool(numbers), len(set(numbers)) > 1)


def test_partly_labelled_sentences_always_train():
    partial = [Segmentation(chr(0x4E00 + n) + "好", np.array([1, 2, 1], np.uint8)) for n in range(50)]
    assert split_dev(partial) == (partial, [])
    assert split_dev(partial + numbered([1])) == (partial, numbered([1]))


def test_content_ignores_width_spacing_and_punctuation():
    assert content("５Ｇ 模组，好！") == "5G模组好"


def test_overlap_is_a_repeat_or_a_long_shared_stretch():
    text = "今天天气很好我们一起去公园走走"
    overlap = Overlap([text, "好的。"])
    assert "好的！" in overlap
    assert f"他说{text[:4]}，{text[4:OVERLAP]}呀" in overlap
    assert f"他说{text[: OVERLAP - 1]}呀" not in overlap
