import pytest
from tiny_models import tiny_model

import nncorr
from nncorr.errors import NncorrError
from nncorr.text.segmentation import Segmentation

GOLD = [["苏如", "微笑", "道"], ["今天", "下雨"]]


def test_a_fitted_model_beats_its_base(fitted, example):
    result = nncorr.evaluate(example / "test.txt", fitted("cc"))
    low, high = result.interval
    assert 0 < low < result.gain < high
    assert (
        result.fixed.total() - result.broken.total() == result.model.correct.sum() - result.base.correct.sum()
    )
    assert result.oov_recall < result.iv_recall


def test_a_model_scores_the_same_as_its_words(fitted, example):
    gold = [line.split() for line in (example / "test.txt").read_text("utf-8").splitlines()]
    segmenter = nncorr.load(fitted("cc"))
    result = nncorr.evaluate(gold, segmenter)
    pred = [segmenter(Segmentation.from_gold(words).text) for words in gold]
    assert nncorr.evaluate(gold, pred=pred).f1 == result.f1


def test_training_sentences_are_reported(fitted, example, caplog):
    model = fitted("cc")
    caplog.clear()
    nncorr.evaluate(example / "test.txt", model)
    assert "also in train" not in caplog.text
    nncorr.evaluate(example / "train.txt", model)
    assert "455 of its 455 sentences are also in train" in caplog.text


def test_the_dictionary_and_the_vocabulary_count():
    segmenter = nncorr.Segmenter(tiny_model(vocabulary="道"))
    for word in (word for sentence in GOLD for word in sentence):
        segmenter.add_word(f"|{word}|")
    result = nncorr.evaluate(GOLD, segmenter)
    assert (result.f1, result.base, result.model.oov_rate) == (100, None, 80)
    assert nncorr.evaluate(GOLD, segmenter, vocab={"道", "今天"}).model.oov_rate == 60


def test_a_dictionary_under_test_is_not_left_in_the_segmenter(tmp_path):
    segmenter, words = nncorr.Segmenter(tiny_model()), tmp_path / "words.txt"
    words.write_text("苏如|微笑|道\n今天|下雨\n", "utf-8")
    assert nncorr.evaluate(GOLD, segmenter, dictionaries=words).f1 == 100
    assert nncorr.evaluate(GOLD, segmenter).f1 < 100


def test_predictions_are_matched_whatever_their_order_spacing_and_width():
    gold = [["第", "５", "批"], ["今天", "下雨"], ["今天", "下", "雨"], ["New", "York"]]
    pred = [["New", "York"], ["今天", " ", "下雨"], ["第", "5", "批"], ["今天", "下", "雨"]]
    result = nncorr.evaluate(gold, pred=pred)
    assert (result.f1, result.unmatched) == (100, (0, 0))


def test_a_model_of_another_tool_needs_its_output_in_any_order():
    segmenter = nncorr.Segmenter(tiny_model(base="presegmented"))
    assert nncorr.evaluate(GOLD, segmenter, presegmented=GOLD[::-1]).base.f1 == 100
    with pytest.raises(NncorrError, match="--presegmented"):
        nncorr.evaluate(GOLD, segmenter)
