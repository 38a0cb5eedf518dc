from itertools import accumulate, pairwise

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from nncorr.corpus.reading import read_corpus
from nncorr.errors import NncorrError
from nncorr.evaluation.matching import match_by_text
from nncorr.evaluation.scores import score
from nncorr.text.segmentation import UNKNOWN, Segmentation


def cut(*lines):
    return [Segmentation.from_words(line.split("|")) for line in lines]


def test_measures_of_a_worked_example():
    scores = score(cut("今天|天气|很|好", "下|雨"), cut("今天|天气|很好", "下|雨"), ["今天", "很", "好"])
    assert scores.gold.tolist() == [4, 2]
    assert scores.predicted.tolist() == [3, 2]
    assert scores.correct.tolist() == [2, 2]
    assert (scores.precision, scores.recall, scores.f1) == pytest.approx((80, 400 / 6, 800 / 11))
    assert (scores.oov_rate, scores.oov_recall, scores.iv_recall) == pytest.approx((50, 100, 100 / 3))


def test_the_same_word_in_another_place_is_wrong():
    assert score(cut("哈|哈哈"), cut("哈哈|哈")).f1 == 0


@pytest.mark.parametrize(
    ("vocabulary", "expected"), [(None, (None, None, None)), ([], (100, 100, None)), (["雨"], (0, None, 100))]
)
def test_undefined_measures_are_none(vocabulary, expected):
    scores = score(cut("雨"), cut("雨"), vocabulary)
    assert (scores.oov_rate, scores.oov_recall, scores.iv_recall) == expected


@st.composite
def sentence_pairs(draw):
    text = draw(st.text("天a𠀀\ud800", max_size=8))
    joints = st.sampled_from(["", "", "|", " ", "\u3000\t"])
    return cut(*(draw(joints) + "".join(character + draw(joints) for character in text) for _ in range(2)))


def spans(sentence):
    return set(pairwise(accumulate(map(len, sentence.words()), initial=0)))


@given(st.lists(sentence_pairs(), min_size=1, max_size=5))
def test_counts_equal_those_of_span_sets(pairs):
    gold, predicted = zip(*pairs, strict=True)
    assume(any(sentence.words() for sentence in gold))
    scores = score(gold, predicted, {"天"})
    assert scores.gold.tolist() == [len(spans(sentence)) for sentence in gold]
    assert scores.predicted.tolist() == [len(spans(sentence)) for sentence in predicted]
    assert scores.correct.tolist() == [len(spans(first) & spans(second)) for first, second in pairs]
    assert scores.oov.tolist() == [word != "天" for sentence in gold for word in sentence.words()]


@pytest.mark.parametrize(
    ("gold", "predicted", "message"),
    [
        (["雨", "下|雨"], ["雨", "下|雪"], "Sentence 2 differs at character 2: the gold has '雨' .* '雪'"),
        (["下雨", "了"], ["下", "雨了"], "Sentence 1 differs at character 2: .* has nothing more"),
        (["雨", "雪"], ["雨"], "gold has 2 sentences and the prediction has 1"),
        ([], [], "no words"),
        ([" "], [""], "no words"),
    ],
)
def test_bad_input(gold, predicted, message):
    with pytest.raises(NncorrError, match=message):
        score(cut(*gold), cut(*predicted))


def test_partial_gold_is_refused():
    partial = Segmentation("下雨", np.array([1, UNKNOWN, 1], np.uint8))
    with pytest.raises(NncorrError, match="Sentence 2 of the gold is only partly labelled"):
        score([*cut("雪"), partial], cut("雪", "下雨"))


@pytest.mark.parametrize(
    ("gold", "predicted", "message"),
    [
        (
            "雪\n\n下 雨 了 吗\n",
            "雪\n下雪 了 吗\n",
            "gold.txt, line 3 and .*pred.txt, line 2 differ at character 2",
        ),
        ("下 雪\n", "刮 风\n", "gold.txt and .*pred.txt have no sentence in common"),
        (
            "今-天|下|雨\n明-天|下 雪\n",
            "今天 下 雨\n明天 下 雪\n",
            "gold.txt, line 2 is only partly labelled",
        ),
    ],
)
def test_files_that_differ_name_their_lines(tmp_path, gold, predicted, message):
    (tmp_path / "gold.txt").write_text(gold, encoding="utf-8")
    (tmp_path / "pred.txt").write_text(predicted, encoding="utf-8")
    files = read_corpus(tmp_path / "gold.txt"), read_corpus(tmp_path / "pred.txt", gold=False)
    with pytest.raises(NncorrError, match=message):
        match_by_text(*files)


def test_official_sighan_figures(corpora):
    gold = read_corpus(corpora / "pku/test.txt")
    predicted = read_corpus(corpora / "scorer/pku_test_pred_jieba.utf8", gold=False)
    vocabulary = (corpora / "pku/official_training_words.txt").read_text(encoding="utf-8").split()
    scores = score(gold.sentences, match_by_text(gold, predicted).predicted, vocabulary)
    assert (scores.gold.sum(), scores.predicted.sum()) == (104_372, 96_287)
    names = ["precision", "recall", "f1", "oov_rate", "oov_recall", "iv_recall"]
    assert [round(getattr(scores, name), 1) for name in names] == [85.3, 78.7, 81.8, 5.8, 58.3, 79.9]
