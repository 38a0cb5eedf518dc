"""The model here cuts at the bars of forced entries, so the counts don't depend on the general model."""

import functools
import json
import random
from importlib.resources import files

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from tiny_models import TEXTS, tiny_model

import nncorr
from nncorr.cli.main import main
from nncorr.vocabulary.known import JiebaWords
from nncorr.vocabulary.ranking import ranked
from nncorr.vocabulary.tally import Tally

NEW = ["码垛臂", "极耳", "5G模组", "盐酸左氧氟沙星注射液"]
NOT_NEW = ["电机", "乾隆", "上海联和投资有限公司", "GPU", "2029年", "第七十三章", "三十七台", "North 松"]
PHRASES = ["并不", "特别是"]
COMMON = ["检修", "发现", "今天", "更换", "设备", "已经", "我们", "需要", "特别", "是", "不", "，"]

jieba_words = functools.cache(JiebaWords)


@pytest.fixture(scope="module")
def segmenter():
    segmenter = nncorr.Segmenter(tiny_model())
    for word in [*NEW, *NOT_NEW, *PHRASES, *COMMON[:-1], "垛臂", "電機", "什麼"]:
        segmenter.add_word(f"|{word}|")
    return segmenter


@pytest.fixture(scope="module")
def lines():
    rng = random.Random(0)
    counts = {**dict.fromkeys([*NOT_NEW, *PHRASES], 30), **dict(zip(NEW, (40, 20, 10, 5), strict=True))}
    words = [word for word, count in (counts | {"垛臂": 4}).items() for _ in range(count)]
    return ["".join([*rng.sample(COMMON, 6), f"，{word}，", *rng.sample(COMMON, 6), "。"]) for word in words]


def test_only_new_whole_words_are_listed_and_the_frequent_first(segmenter, lines):
    found = nncorr.words(iter(lines), model=segmenter)
    assert [(each.word, each.count) for each in found] == list(zip(NEW, (40, 20, 10, 5), strict=True))
    for each in found:
        assert each.confidence == 1
        assert each.frequency == 200 * each.count
        assert each.word in each.example
        assert any(each.example in line for line in lines)


def test_a_traditional_spelling_is_listed_only_where_it_is_rare(segmenter, lines):
    def listed(more):
        return {found.word for found in nncorr.words(lines + more, model=segmenter)} - {*NEW}

    assert listed(["，什麼，"] * 3) == {"什麼"}
    assert listed(["，什麼，電機，"] * 200) == set()


def test_the_commands_formats_and_jieba_loads_the_default_one(segmenter, lines, tmp_path):
    segmenter.save(tmp_path / "model")
    (tmp_path / "raw.txt").write_text("\r\n".join(lines), "gbk")

    def run(*options):
        arguments = ["words", tmp_path / "raw.txt", "-m", tmp_path / "model", "--encoding", "gbk", *options]
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    assert run("-n", 2, "--format", "plain") == "码垛臂\n极耳\n"
    row = json.loads(run("-n", 1, "--format", "jsonl"))
    assert (row["word"], row["count"], row["confidence"]) == ("码垛臂", 40, 1)
    assert run("-n", 2, "-o", tmp_path / "words.txt") == ""
    assert (tmp_path / "words.txt").read_text("utf-8") == "码垛臂 8000\n极耳 4000\n"
    tokenizer = pytest.importorskip("jieba").Tokenizer()
    tokenizer.initialized = True  # with no dictionary of its own, which is slow to load
    tokenizer.load_userdict(str(tmp_path / "words.txt"))
    assert tokenizer.lcut("极耳码垛臂", HMM=False) == ["极耳", "码垛臂"]


def test_the_known_words_are_jiebas():
    pytest.importorskip("jieba")
    listed = [line.split()[0] for line in (files("jieba") / "dict.txt").read_text("utf-8").splitlines()]
    assert [word for word in listed if len(word) > 1 and word not in jieba_words()] == []
    assert "高管" not in listed
    assert "高管" not in jieba_words()  # though the general model has it from another list


def test_full_tables_forget_rare_strings_and_keep_the_frequent(segmenter, lines):
    tally, rng = Tally(segmenter, jieba_words(), capacity=200), random.Random(0)
    for _ in range(10):
        tally.add([*lines, "".join(chr(rng.randrange(0x3400, 0x4D00)) for _ in range(2000))])
        assert max(map(len, (tally.tokens, tally.candidates, tally.neighbours))) <= 200
    assert ranked(tally, jieba_words())[: len(NEW)] == NEW
    assert tally.candidates["码垛臂"].count == 400


def test_one_long_line_gives_the_same_counts(segmenter, lines):
    (found,) = nncorr.words(["".join(lines) * 12], 1, segmenter)
    assert (found.word, found.count) == ("码垛臂", 480)


@settings(max_examples=25)
@given(TEXTS)
def test_any_text_is_counted_whole(segmenter, text):
    tally = Tally(segmenter, jieba_words())
    tally.add([text])
    assert tally.total == len(segmenter.cut(text))
    assert all(word in found.example and found.example in text for word, found in tally.candidates.items())


def test_bad_input_is_refused(segmenter, tmp_path):
    with pytest.raises(nncorr.NncorrError, match="is blank"):
        nncorr.words(["", " "], model=segmenter)
    with pytest.raises(nncorr.NncorrError, match="1 or more"):
        nncorr.words(["字"], 0)
    with pytest.raises(TypeError, match="holds a list"):
        nncorr.words([["字"]], model=segmenter)
    (tmp_path / "raw.txt").write_text("字", "utf-8")
    result = CliRunner().invoke(main, ["words", str(tmp_path / "raw.txt"), "-o", str(tmp_path / "raw.txt")])
    assert result.exit_code == 1
    assert "would overwrite it" in result.output
