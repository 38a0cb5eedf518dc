import numpy as np
import pytest

from nncorr.errors import NncorrError
from nncorr.evaluation.bootstrap import gain_interval
from nncorr.evaluation.scores import score
from nncorr.text.segmentation import Segmentation

RIGHT, WRONG = Segmentation.from_words(["下", "雨天"]), Segmentation.from_words(["下雨", "天"])


def scored(right, blanks=0):
    blank = [Segmentation.from_words([])] * blanks
    return score([RIGHT] * len(right) + blank, [RIGHT if flag else WRONG for flag in right] + blank)


def test_agrees_with_the_normal_interval_of_paired_differences():
    base = np.random.default_rng(1).random(2000) < 0.5
    model = base | (np.arange(2000) % 10 == 0)
    differences = 100.0 * model - 100.0 * base
    margin = 1.96 * differences.std() / np.sqrt(2000)
    expected = (differences.mean() - margin, differences.mean() + margin)
    assert gain_interval(scored(base), scored(model)) == pytest.approx(expected, abs=0.12)


def test_the_seed_decides_the_result():
    base, model = (scored(flags) for flags in np.random.default_rng(2).random((2, 500)) < 0.5)
    assert gain_interval(base, model, 3) == gain_interval(base, model, 3) != gain_interval(base, model, 4)


def test_blank_sentences_are_not_drawn():
    assert gain_interval(scored([False], blanks=3), scored([True], blanks=3)) == (100, 100)


def test_scores_of_different_gold_are_refused():
    with pytest.raises(NncorrError, match="different gold"):
        gain_interval(scored([True]), scored([True, True]))
