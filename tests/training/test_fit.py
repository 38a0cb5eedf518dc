"""`fit` as users call it. Every neural fit costs seconds of tracing, so each test checks several things."""

import json
import logging
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

import nncorr
from nncorr.cli.main import main
from nncorr.corpus.reading import as_corpus, read_corpus
from nncorr.corpus.splits import split_dev
from nncorr.runtime.model import KEEP_BASE
from nncorr.runtime.open_base import NoBase
from nncorr.text.segmentation import UNKNOWN, Segmentation
from nncorr.training.data.inputs import examples_of, usable
from nncorr.training.recipes import RECIPES


@pytest.fixture(scope="module")
def train(example):
    return read_corpus(example / "train.txt").sentences


@pytest.fixture
def neural():
    pytest.importorskip("tensorflow")


@pytest.mark.parametrize(
    ("recipe", "floor"), [("default", 92), ("nnc", 82), ("nnc-pre", 77), ("cc", 88), ("gru", 55)]
)
def test_every_recipe_learns_and_records_how(fitted, example, recipe, floor):
    segmenter = nncorr.load(fitted(recipe))
    assert nncorr.evaluate(example / "test.txt", segmenter).f1 > floor
    assert (segmenter.model.recipe, segmenter.model.base) == (recipe, "none" if recipe == "gru" else "jieba")
    assert segmenter.model.notes["scores"]["f1"] > floor - 5
    assert ("licence" in segmenter.model.notes) == (recipe == "default")


def test_the_command_reports_the_gain_without_noise_and_repeats_exactly(neural, train, tmp_path):
    (tmp_path / "train.txt").write_text("".join(" ".join(s.words()) + "\n" for s in train[:40]), "utf-8")
    command = [sys.executable, "-m", "nncorr", "fit", "train.txt", "-o", "model", "--seed", "3"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stderr.splitlines() == ["Read train.txt as words: 40 sentences", "Wrote model"]
    assert all(text in done.stdout for text in ("cross-validation", "jieba", "OOV recall", "general model"))
    again = nncorr.fit(tmp_path / "train.txt", seed=3)
    again.save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == (tmp_path / "model").read_bytes()
    assert again.report.gain > 5


def test_a_base_that_the_labels_agree_with_is_kept(neural, example, train, caplog):
    test = read_corpus(example / "test.txt").sentences
    answers = {sentence.text: sentence.words() for sentence in train + test}
    segmenter = nncorr.fit(train[:20], base=answers.__getitem__)
    assert segmenter.model.trust == KEEP_BASE
    assert "no clear gain over the base" in caplog.text
    assert nncorr.evaluate(test, segmenter).f1 == 100


def test_partial_labels_alone_teach_without_collapsing(neural, example, train):
    random = np.random.default_rng(0)
    hidden = [
        Segmentation(s.text, np.where(random.random(len(s.gaps)) < 0.6, UNKNOWN, s.gaps).astype(np.uint8))
        for s in train
    ]
    segmenter = nncorr.fit(
        [s.slice(0, len(s.text)) for s in hidden[:300]], recipe=replace(RECIPES["default"], epochs=3)
    )
    assert segmenter.report is None
    assert nncorr.evaluate(example / "test.txt", segmenter).f1 > nncorr.evaluate(example / "test.txt").f1 + 2


def test_silver_lexicon_and_new_characters_reach_a_model_that_starts_from_nothing(
    neural, example, train, caplog
):
    caplog.set_level(logging.INFO, "nncorr")
    gold = [*train[:60], Segmentation.from_words(["𠮷", "来", "了"])]
    segmenter = nncorr.fit(gold, silver=train, lexicon=["龘龘龘"], raw=example / "raw.txt", init="none")
    assert "silver lines that overlap" in caplog.text
    assert "licence" not in segmenter.model.notes
    assert ord("𠮷") in segmenter.model.scorer.alphabet
    assert "龘龘龘" in segmenter.model.scorer.lists[2].words()
    assert nncorr.evaluate(example / "test.txt", segmenter).f1 > 90


def test_init_continues_with_the_recipe_and_base_of_the_model(neural, fitted, example, train):
    start = nncorr.load(fitted("nnc"))
    continued = nncorr.fit(train[:10], init=start)
    assert (continued.model.recipe, continued.model.base) == ("nnc", "jieba")
    assert nncorr.evaluate(example / "test.txt", continued).f1 > 80


def test_a_model_whose_weights_cannot_be_continued_becomes_the_base(neural, fitted, train):
    assert nncorr.fit(train[:2], init=fitted("cc"), recipe="default").model.base_model.recipe == "cc"


def test_extra_text_that_overlaps_dev_is_left_out(train):
    held = examples_of(as_corpus(split_dev(train)[1], "dev"), NoBase())
    lines = ["与此无关的一句话。", "开头" + max((example.gold.text for example in held), key=len)]
    assert list(usable(lines, held, "raw")) == [(0, lines[0])]


def test_a_corpus_on_one_line_still_has_a_dev_set(train):
    words = [word for sentence in train for word in sentence.words()]
    assert nncorr.fit([words], recipe="cc").report.as_dict()["sentences"] > 20


def test_a_contradicted_rule_is_reported_and_can_be_turned_off(train, caplog):
    sentences = [["好，", "走", "吧"], ["好，", "来", "吧"], ["好，", "看", "吧"]] * 3 + train[:20]
    assert nncorr.fit(sentences, recipe="cc").cut("好，走吧")[:2] == ["好", "，"]
    assert "--no-rule punctuation" in caplog.text
    assert nncorr.fit(sentences, recipe="cc", no_rules=["punctuation"]).cut("好，走吧")[0] == "好，"


def test_labels_that_mostly_attach_a_mark_overrule_the_punctuation_rule(train, caplog):
    sentences = [["好、", word, "吧"] for word in "走来看坐停吃"] * 5 + train[:5]
    assert nncorr.fit(sentences, recipe="cc").cut("好、走吧")[0] == "好、"
    assert "mostly makes 、 part of a word" in caplog.text
    assert nncorr.fit(sentences, recipe="cc", keep_rules=True).cut("好、走吧")[:2] == ["好", "、"]


def test_sentences_that_dev_or_test_share_with_train_are_reported(train, caplog):
    segmenter = nncorr.fit(train[:30], dev=train[27:40], recipe="cc")
    assert "3 of its 13 sentences are also in train" in caplog.text
    assert segmenter.report.as_dict()["sentences"] == 10
    nncorr.evaluate(train[25:50], segmenter)
    assert "5 of its 25 sentences are also in train" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--base", "jeiba", "--recipe", "cc"], "The bases are: jieba"),
        (["--base", "jieba", "--presegmented", "train.txt"], "only one"),
        (["--recipe", "gru", "--base", "jieba"], "takes no base"),
        (["--recipe", "cc", "--lexicon", "train.txt"], "can't use --lexicon"),
        (["--no-rule", "urls"], "no rule named"),
        (["--seed", "-1"], "seed must be"),
        (["--init", "train.txt"], "not an nncorr model"),
        (["--recipe", "cc", "--dev", "missing.txt"], "missing.txt"),
        (["--recipe", "cc", "--presegmented", "other.txt"], "train.txt, line 2"),
        (["-o", "train.txt"], "train.txt"),
        (["--init", "model"], "same file as an input"),
        (["--base", "model"], "same file as an input"),
        (["--dev", "train.txt"], "can't judge"),
    ],
)
def test_bad_options_get_one_message_and_leave_the_old_model(options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.txt").write_text("极片 很 薄\n卷芯 很 紧\n", "utf-8")
    (tmp_path / "other.txt").write_text("极 片 很 薄\n", "utf-8")
    (tmp_path / "model").write_text("old")
    output = [] if "-o" in options else ["-o", "model"]
    result = CliRunner().invoke(main, ["fit", "train.txt", *output, *options])
    assert (result.exit_code, type(result.exception)) == (1, SystemExit)
    assert message in result.stderr.splitlines()[-1]
    assert (tmp_path / "model").read_text() == "old"


def test_the_main_job_on_zx(neural, corpora, tmp_path):
    lines = (corpora / "zx" / "train.zhuxian.wordpos").read_bytes().splitlines(keepends=True)
    (tmp_path / "zx200").write_bytes(b"".join(lines[::11][:200]))
    model, test = str(tmp_path / "model"), str(corpora / "zx" / "test.zhuxian.wordpos")
    assert CliRunner().invoke(main, ["fit", str(tmp_path / "zx200"), "-o", model]).exit_code == 0
    scores = json.loads(CliRunner().invoke(main, ["evaluate", test, "-m", model, "--json"]).stdout)
    assert scores["f1"] > 93.8
    assert scores["base"]["f1"] == pytest.approx(77.4, abs=0.1)
