import numpy as np

from nncorr.text.rules import RULES
from nncorr.text.segmentation import SPLIT, UNKNOWN, Segmentation
from nncorr.training.rule_check import Contradiction, contradictions


def gold(*lines):
    return [Segmentation.from_gold(line.split(" ")) for line in lines]


def test_each_rule_gets_its_count_and_first_example():
    sentences = gold("涨 了 3 .5 倍", "", "读 《春》 吧", "好 吧。")
    assert contradictions(sentences, RULES) == [
        Contradiction("punctuation", 3, "《春》"),
        Contradiction("number", 1, "3 .5"),
    ]
    assert contradictions(sentences, ("number", "url")) == [Contradiction("number", 1, "3 .5")]


def test_labels_that_agree_give_nothing():
    assert contradictions(gold("New York 有 7 2.5 米 ， 好\r", "\r\n"), RULES) == []
    assert contradictions([], RULES) == []


def test_a_gap_that_a_stronger_rule_puts_right_does_not_count():
    assert contradictions(gold("don’t"), RULES) == []
    assert contradictions(gold("don’t"), ("punctuation",)) == [Contradiction("punctuation", 2, "don’t")]


def test_unlabelled_gaps_do_not_count():
    assert contradictions([Segmentation("好。", np.array([SPLIT, UNKNOWN, SPLIT], np.uint8))], RULES) == []


def test_an_example_is_short():
    (found,) = contradictions(gold("好" * 500 + "，" + "好" * 500), RULES)
    assert found.example == "好" * 20 + "，" + "好" * 19


def test_the_rules_agree_with_the_novel(corpora):
    lines = (corpora / "zx" / "dev.zhuxian.wordpos").read_text("utf-8").splitlines()
    sentences = [Segmentation.from_gold(token.rpartition("_")[0] for token in line.split()) for line in lines]
    assert sentences
    assert contradictions(sentences, RULES) == []
