import json

import numpy as np
import pytest
from browser import chromium, page  # noqa: F401
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from nncorr.cli.main import main
from nncorr.corpus.reading import as_corpus, read_corpus
from nncorr.evaluation.conflicts import conflicting_copies
from nncorr.labelling.audit import Audit
from nncorr.labelling.mistakes import find_mistakes
from nncorr.text.segmentation import UNKNOWN, Segmentation

# ruff: noqa: F811


def cut(line):
    return Segmentation.from_words(line.split("|"))


def audited(*pairs):
    """Each pair is a labelled sentence, and how a sure model cuts it; None for a model with no opinion."""
    sentences = [cut(line) if isinstance(line, str) else line for line, _ in pairs]
    probabilities = [
        cut(answer).gaps.clip(0.001, 0.999) if answer else np.where(sentence.gaps == 1, 0.55, 0.45)
        for sentence, (_, answer) in zip(sentences, pairs, strict=True)
    ]
    return Audit(
        as_corpus(sentences, "train", gold=False), probabilities, find_mistakes(sentences, probabilities)
    )


def changes(result):
    return [(found.line, found.kind, found.words, found.proposal) for found in result.mistakes]


def run(*arguments):
    return CliRunner().invoke(main, ["audit", *map(str, arguments)], catch_exceptions=False)


def test_copies_come_first_and_the_majority_beats_the_model():
    answer = "第5|批|货|到|了"
    result = audited(
        ("天|气|很|好", "天气|很|好"),
        ("第5|批|货到|了", answer),
        ("第５|批|货到|了", answer),
        (answer, answer),
    )
    assert changes(result)[:2] == [(4, "copy", ["货", "到"], ["货到"]), (1, "model", ["天", "气"], ["天气"])]
    assert str(result.mistakes[0]) == "train:4: 第5批[货 到 → 货到]了 (the copy at train:2 is cut so)"
    assert len(result.mistakes) == 2


def test_the_model_decides_between_two_copies():
    result = audited(("下|雨|了", "下雨|了"), ("下雨|了", "下雨|了"))
    assert changes(result) == [(1, "copy", ["下", "雨"], ["下雨"])]


def test_a_string_that_is_cut_another_way_elsewhere():
    result = audited(*[(f"{name}|见|陆雪琪", None) for name in "甲乙丙丁戊己"], ("a |陆雪|琪|走", None))
    (found,) = result.mistakes
    assert (found.line, found.start, found.end, found.spot, found.proposal) == (7, 2, 5, "陆雪琪", ["陆雪琪"])
    assert found.reason == "cut so in 6 other places, such as train:1, and as here in none"


def test_two_places_are_not_told_to_swap_their_cuts():
    result = audited(("她|巧笑|嫣然", "她|巧笑嫣然"), ("巧笑嫣然|地", "巧笑|嫣然|地"))
    assert len(result.mistakes) == 1


def test_a_habit_of_the_corpus_is_no_mistake_whatever_the_model_thinks():
    assert changes(audited(*[(f"{name}|不|是", f"{name}|不是") for name in "甲乙丙丁戊己"])) == []


def test_unlabelled_gaps_are_no_mistakes():
    partial = Segmentation("今天下雨", np.array([1, UNKNOWN, UNKNOWN, 0, 1], np.uint8))
    assert changes(audited((partial, "今天|下雨"), ("今天|下雨", "今天|下雨"))) == []
    assert conflicting_copies([partial, cut("今天|下|雨")]) == [[0, 1]]


@st.composite
def corpora_with_opinions(draw):
    texts = draw(
        st.lists(st.sampled_from(["甲乙丙", "甲乙 丙", "乙丙甲乙", "丙𠮷甲乙丙"]), min_size=1, max_size=6)
    )
    sentences, probabilities = [], []
    for text in texts:
        gaps = cut(text).gaps
        inner = np.flatnonzero(gaps == 0)
        probabilities.append(gaps.astype(np.float32))
        probabilities[-1][inner] = [draw(st.sampled_from([0, 0.4, 0.999])) for _ in inner]
        gaps[inner] = [draw(st.sampled_from([0, 1, 1, 0, UNKNOWN])) for _ in inner]
        sentences.append(Segmentation(text, gaps))
    return sentences, probabilities


@given(corpora_with_opinions())
def test_every_proposal_changes_a_label_and_every_conflict_is_listed(corpus):
    sentences, probabilities = corpus
    findings = find_mistakes(sentences, probabilities)
    for found in findings:
        labels = sentences[found.sentence].squeezed().gaps[found.start + 1 : found.end]
        assert any(label not in (flag, UNKNOWN) for label, flag in zip(labels, found.cut, strict=True))
    listed = {found.sentence for found in findings if found.kind == "copy"}
    assert all(listed.intersection(group) for group in conflicting_copies(sentences))
    for found in Audit(as_corpus(sentences, "train", gold=False), probabilities, findings).mistakes:
        assert "".join(found.proposal) == "".join(found.text[found.start : found.end].split())


def test_the_page_saves_the_whole_corpus_with_what_was_confirmed(page):
    partial = Segmentation("检修 码垛臂", np.array([1, UNKNOWN, 1, 1, 0, 0, 1], np.uint8))
    result = audited(
        ("e\u0301|下|雨|了", "e\u0301|下雨|了"),
        (partial, None),
        ("e\u0301|下雨|了", "e\u0301|下雨|了"),
        ("天|气|好", "天气|好"),
        ("刮风|了", "刮风|了"),
        ("天|气|好", "天气|好"),
        ("打雷了", "打雷|了"),
    )
    page.open(result.html())
    assert page.texts("#list bdi") == ["e\u0301 下 雨 了", "打雷了", "天 气 好"]
    assert page.texts(".cell:has(.doubt)") == ["下"]
    assert page.text("#proposals p") == "train:1: the copy at train:3 is cut so"
    page.one("#proposals button").click()
    page.press("\n", "p")
    page.all("#list li")[2].click()
    page.press("p", "\n")
    saved = page.save()
    expected = [cut("e\u0301|下雨|了"), partial, cut("e\u0301|下雨|了"), cut("天气|好"), cut("刮风|了")]
    assert read_corpus(saved).sentences == [*expected, cut("天气|好"), cut("打雷了")]
    page.forget()
    page.open(result.html())
    page.load(saved)
    assert page.texts("#list .confirmed bdi") == ["e\u0301 下雨 了", "天气 好"]


def test_the_command_finds_planted_mistakes_in_two_files(example, tmp_path):
    pytest.importorskip("tensorflow")
    lines = (example / "train.txt").read_text("utf-8").splitlines()[:120]
    first, second = tmp_path / "first.txt", tmp_path / "second.txt"
    first.write_text("\n".join(lines), "utf-8")
    second.write_text(f"我 们 明天 再 去 仓库 。\n\n{lines[4].replace(' ', '', 1)}\n", "utf-8")
    result = run(first, second, "--json", "--html", tmp_path / "page.html")
    copy, *others = json.loads(result.stdout)
    assert (copy["file"], copy["line"], copy["proposal"]) == (str(second), 3, lines[4].split()[:2])
    assert (str(second), 1, ["我们"]) in [
        (item["file"], item["line"], item["proposal"]) for item in others[:3]
    ]
    assert "page.html to mend them" in result.stderr
    assert "我们明天再去仓库" in (tmp_path / "page.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("none", "no such file"), ("gold --html gold", "same file"), ("gold --seed -1", "The seed must be")],
)
def test_bad_input_gets_a_message(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold").write_text("今天 下雨\n", "utf-8")
    result = run(*arguments.split())
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr
