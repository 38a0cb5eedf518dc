import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from nncorr.corpus.splits import fold_numbers, split_dev
from nncorr.text.segmentation import Segmentation


def numbered(numbers):
    return [Segmentation.from_words(["第", chr(0x4E00 + number), "句"]) for number in numbers]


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
    partial = [Segmentation(chr(0x5E00 + n) + "好", np.array([1, 2, 1], np.uint8)) for n in range(50)]
    assert split_dev(partial) == (partial, [])
    assert split_dev(partial + numbered([1])) == (partial, numbered([1]))


def test_near_copies_stay_on_one_side_of_every_split():
    stems = ["".join(chr(0x4E00 + 20 * n + k) for k in range(12)) for n in range(60)]
    lines = [
        f"{n}. {name}{stem}{mark}" for name, mark in ["甲。", "乙！", "丙…"] for n, stem in enumerate(stems)
    ]
    train, dev = split_dev([Segmentation.from_words([line]) for line in lines])
    assert dev
    assert not {s.text[-13:-1] for s in train} & {s.text[-13:-1] for s in dev}
    assert fold_numbers(lines, 5).tolist() == [n // 12 for n in range(60)] * 3
