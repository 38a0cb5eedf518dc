"""Weekly corrections: they are learnt, nothing is lost, and the printed score is true."""

import random
from pathlib import Path

import numpy as np
import pytest

import nncorr
from nncorr.corpus.reading import read_corpus
from nncorr.text.segmentation import Segmentation

pytest.importorskip("tensorflow")

LESSON = ["他们 把 灰岚桩 运 到 了 东 码头 。", "请 先 给 灰岚桩 上 油 。"]


@pytest.fixture(scope="module")
def held(example):
    return read_corpus(example / "test.txt").sentences


@pytest.fixture(scope="module")
def start(fitted):
    return nncorr.load(fitted())


def f1(segmenter, sentences):
    return nncorr.evaluate(sentences, segmenter).f1


def scrambled(sentences):
    rng = random.Random(0)
    return [
        Segmentation(s.text, np.array([1, *(rng.random() < 0.5 for _ in s.text[1:]), 1], np.uint8))
        for s in sentences
    ]


@pytest.mark.parametrize("first_fit", [True, False])
def test_two_sentences_are_mended_and_their_new_word_is_found_elsewhere(start, held, first_fit):
    taught = nncorr.fit(LESSON, init=None if first_fit else start)
    assert [" ".join(taught(line.replace(" ", ""))) for line in LESSON] == LESSON
    assert "灰岚桩" in taught("这批灰岚桩都生锈了")
    assert f1(taught, held) > f1(nncorr.load() if first_fit else start, held) - 0.2


def test_rounds_of_corrections_keep_the_earlier_ones_and_all_that_the_model_had(
    start, held, tmp_path, caplog
):
    model = nncorr.Segmenter(start.model)
    model.add_word("云雀配送")
    for lines in (LESSON, held[:4], held[4:8]):
        nncorr.fit(lines, init=model).save(tmp_path / "model")
        model = nncorr.load(tmp_path / "model")
    assert f1(model, LESSON + [" ".join(sentence.words()) for sentence in held[:8]]) == 100
    assert "10 of its 10 sentences" in caplog.text
    assert f1(model, held[8:]) > f1(start, held[8:]) - 0.2
    assert set(start.model.vocabulary.split()) < set(model.model.vocabulary.split())
    assert model.model.notes["sentences"] == start.model.notes["sentences"] + 10
    assert "云雀配送" in model("交给云雀配送吧")


def test_a_later_correction_replaces_an_earlier_one():
    changed = LESSON[0].replace("灰岚桩", "灰岚 桩")
    taught = nncorr.fit([changed], init=nncorr.fit(LESSON))
    assert " ".join(taught(changed.replace(" ", ""))) == changed


def test_the_report_is_against_the_starting_model_on_sentences_new_to_it(start, held, example):
    learnt = read_corpus(example / "train.txt").sentences[:30]
    continued = nncorr.fit(learnt + held[:10], init=start)
    assert (continued.report.base_name, continued.other_report.base_name) == ("starting model", "jieba")
    assert {s.text for s in continued.report.gold_sentences} <= {s.text for s in held[:10]}
    assert continued.report.base.f1 == f1(start, list(continued.report.gold_sentences))


def test_bad_labels_that_a_dev_file_exposes_change_nothing(start, held, caplog):
    continued = nncorr.fit(scrambled(held[:70]), dev=held[70:], init=start)
    assert "no clear gain over the starting model" in caplog.text
    assert continued.report.gain == 0
    assert f1(continued, held) == f1(start, held)


@pytest.mark.parametrize("recipe", ["cc", "nnc"])
def test_a_papers_model_is_not_destroyed_either(fitted, held, recipe):
    start = nncorr.load(fitted(recipe))
    taught = nncorr.fit(LESSON, init=start)
    assert [" ".join(taught(line.replace(" ", ""))) for line in LESSON] == LESSON
    assert f1(taught, held) > f1(start, held) - 0.2


def test_a_model_of_format_1_can_be_continued():
    start = nncorr.load(Path(__file__).parents[1] / "runtime" / "format1.nncorr")
    taught = nncorr.fit(LESSON, init=start)
    assert [" ".join(taught(line.replace(" ", ""))) for line in LESSON] == LESSON


def test_near_copies_do_not_inflate_the_score(example):
    lines = [" ".join(s.words()[:-1]) for s in read_corpus(example / "train.txt").sentences[:4]]
    copies = [f"第 {number} 条 {line} {mark}" for number, mark in enumerate("。！？" * 30) for line in lines]
    assert nncorr.fit(copies).report.as_dict()["sentences"] == 4


def test_sentences_picked_for_the_models_errors_do_not_raise_the_trust_in_the_base(start, held):
    texts = [sentence.text for sentence in held]
    as_the_base = [words for text in texts if (words := start.base.cut(text)) != start.cut(text)][:30]
    assert len(as_the_base) == 30
    assert nncorr.fit(as_the_base, init=start).model.trust == start.model.trust
