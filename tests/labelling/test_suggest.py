import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import nncorr
from nncorr.cli.main import main
from nncorr.corpus.overlap import Overlap
from nncorr.corpus.reading import read_corpus
from nncorr.labelling.pool import LONGEST_CANDIDATE, candidates
from nncorr.labelling.ranking import ranked
from nncorr.text.segmentation import Segmentation


def order(doubts, vocabulary=(), labelled=(), others=None):
    """Rank texts whose words are separated by spaces, and whose inner gaps all have the given doubt."""
    sentences = [Segmentation.from_words(text.split()) for text in doubts]
    rows = [
        np.array([1, *[doubt] * (len(sentence.text) - 1), 1], np.float32)
        for sentence, doubt in zip(sentences, doubts.values(), strict=True)
    ]
    return [list(doubts)[index] for index in ranked(sentences, rows, vocabulary, labelled, others)]


def texts(suggestions):
    return [sentence.text for sentence in suggestions.sentences]


def run(*arguments, **options):
    return CliRunner().invoke(main, ["suggest", *map(str, arguments)], **options)


def test_paragraphs_are_cut_but_not_inside_numbers_or_addresses():
    line = "他说：“好！” 12：30到，共1,000个。看a.com/?b=1吧。……"
    assert set(candidates([line], False, ())) == {"他说：“好！”", "12：30到，共1,000个。", "看a.com/?b=1吧。"}
    assert set(candidates([line], True, ())) == {
        "他说：",
        "“好！”",
        "12：30到，",
        "共1,000个。",
        "看a.com/?b=1吧。",
    }


@given(st.lists(st.text("电芯好a1。，!” \r\u0301😀", max_size=300), max_size=5), st.booleans())
def test_candidates_are_distinct_short_parts_of_the_lines(lines, clauses):
    found = candidates([line * 3 for line in lines], clauses, ())
    assert len(set(found)) == len(found)
    assert all(
        0 < len(text) <= LONGEST_CANDIDATE and any(text in line * 3 for line in lines) for text in found
    )
    assert set(filter(str.isalnum, "".join(found))) == set(filter(str.isalnum, "".join(lines)))


def test_much_text_is_sampled_from_all_of_it_whatever_its_order():
    lines = [f"第{number:05}批" for number in range(20_000)]
    sample = candidates(lines, False, (), limit=7000)
    assert sample == candidates(lines[::-1] + lines, False, (), limit=7000)
    assert len(sample) == 1000
    assert 400 < sum(text < lines[10_000] for text in sample) < 600


def test_the_parts_of_a_seen_line_or_sentence_are_left_out():
    seen = Overlap(["甲，乙。丙。", "丁，戊。", "己，"])
    assert candidates(["甲，乙。丙。", "丁，戊。己，庚。"], True, seen) == ["庚。"]


def test_doubt_counts_for_each_character():
    assert order({"甲 乙 丙 丁 戊 己 庚 辛 壬 癸": 0.1, "子 丑 寅": 0.4, "天 地 人": 0.001})[0] == "子 丑 寅"


def test_markup_is_not_worth_labelling():
    assert order({"& nbsp ;": 0.5, "天 地 人": 0.01})[0] == "天 地 人"


def test_an_unknown_word_comes_before_a_known_one():
    assert order({"甲乙": 0.001, "丙丁": 0.001}, vocabulary={"甲乙"}) == ["丙丁", "甲乙"]


def test_a_gap_that_another_segmenter_disputes_comes_first():
    others = [Segmentation.from_words(words) for words in (["甲乙"], ["丙", "丁"])]
    assert order({"甲乙": 0.002, "丙丁": 0.001}, others=others) == ["丙丁", "甲乙"]


def test_a_frequent_string_comes_first_and_then_gives_way():
    doubts = dict.fromkeys(["天 地 人", "子 甲 乙", "丑 甲 乙", "寅 甲 乙"], 0.3)
    assert order(doubts)[:2] == ["子 甲 乙", "天 地 人"]
    assert order(doubts, labelled=["卯甲乙"])[0] == "天 地 人"


def test_near_duplicates_are_left_out():
    lines = [
        "第3批电芯在常温下静置了48小时。",
        "第15批电芯在常温下静置了２４小时！",
        "这批电芯在常温下静置了6小时。",
    ]
    assert len(order(dict.fromkeys([*lines, "浆料很稠。"], 0.3))) == 2
    labelled = [lines[0], "静置，再搅拌。"]
    assert order(dict.fromkeys([*lines, "静置，", "浆料很稠。"], 0.3), labelled=labelled) == ["浆料很稠。"]


def test_the_choice_is_segmented_by_the_model_and_a_smaller_one_is_its_start(example):
    chosen = nncorr.suggest(example / "raw.txt", 20)
    assert [sentence.words() for sentence in chosen.sentences] == list(map(nncorr.load(), texts(chosen)))
    assert texts(nncorr.suggest(example / "raw.txt", 5)) == texts(chosen)[:5]


def test_clauses_are_the_default():
    line = "浆料很稠，电芯要静置。"
    assert len(run("-", input=line).stdout.splitlines()) == 2
    assert "".join(run("-", "--sentences", input=line).stdout.split()) == line


def test_a_model_is_not_offered_what_it_was_fitted_on(example, fitted, caplog):
    lines = [sentence.text for sentence in read_corpus(example / "train.txt").sentences]
    assert texts(nncorr.suggest([*lines, "今天天气很好。"], 5, fitted("cc"))) == ["今天天气很好。"]
    assert "only 1 of the 5" in caplog.text


def test_the_command_writes_a_corpus_and_a_page_and_goes_on_from_them(example, tmp_path):
    first, page, raw = tmp_path / "first.txt", tmp_path / "page.html", example / "raw.txt"
    assert run(raw, "-n", 30, "-o", first, "--html", page).exit_code == 0
    chosen = nncorr.suggest(raw, 30, clauses=True)
    assert [s.words() for s in read_corpus(first).sentences] == [s.words() for s in chosen.sentences]
    assert page.read_text("utf-8") == chosen.html()
    second = run("-", "-n", 30, "--clauses", "--labelled", first, input=raw.read_bytes()).stdout.splitlines()
    assert len(second) == 30
    assert not set(second) & set(first.read_text("utf-8").splitlines())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["blank.txt"], "blank.txt has nothing to label"),
        (["raw.txt", "--labelled", "done.txt"], "labelled already"),
        (["raw.txt", "-n", "0"], "1 or more"),
        (["raw.txt", "--html", "raw.txt"], "same file"),
        (["raw.txt", "-o", "out", "--html", "./out"], "its own file"),
        (["missing.txt"], "no such file"),
    ],
)
def test_bad_input_gets_a_message(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"blank.txt": " \n……\n", "raw.txt": "浆料很稠\n", "done.txt": "浆料 很 稠\n"}.items():
        (tmp_path / name).write_text(text, "utf-8")
    result = run(*arguments)
    assert result.exit_code == 1
    assert message in result.stderr
