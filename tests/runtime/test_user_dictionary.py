import io
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_models import TEXTS, tiny_model

import nncorr
from nncorr.corpus.word_lists import read_dictionary
from nncorr.errors import NncorrError
from nncorr.kernels.dictionary import LONGEST_ENTRY
from nncorr.runtime.entries import Entries
from nncorr.runtime.hints import GENERAL_DICTIONARY
from nncorr.runtime.model import KEEP_BASE


@pytest.fixture(scope="module")
def general():
    return nncorr.load().model


@pytest.fixture(scope="module", params=["shipped", "default", "cc", "gru"])
def model(request, fitted, general):
    return general if request.param == "shipped" else nncorr.load(fitted(request.param)).model


@pytest.fixture(scope="module", params=["shipped", "default"])
def good_model(request, fitted, general):
    return general if request.param == "shipped" else nncorr.load(fitted()).model


def with_dictionary(model, lines):
    segmenter = nncorr.Segmenter(model)
    segmenter.load_userdict(io.StringIO(lines))
    return segmenter


def stubborn(words, *entries, corrections=""):
    """The words of a model that is sure of `words`, once it has these entries."""
    model = tiny_model(base="presegmented", trust=KEEP_BASE)
    if corrections:
        model = replace(model, corrections=Entries.of(read_dictionary(io.StringIO(corrections))))
    return (with_dictionary(model, "\n".join(entries)) if entries else nncorr.Segmenter(model)).correct(words)


def test_forced_entries(model):
    lines = "|码垛臂|\n|A/B实验|\n|5G模组|\n|AI|\n|云仓|\n|云仓配送中心|\n中|将\n|一丝|\nNorth Pine"
    segmenter = with_dictionary(model, lines)
    for text, word in [
        ("检修码垛臂电机", "码垛臂"),
        ("先做a/b实验再说", "a/b实验"),
        ("采购５Ｇ模组", "５Ｇ模组"),
        ("云仓配送很快", "云仓"),
        ("去云仓配送中心", "云仓配送中心"),
        ("他是中将", "将"),
        ("做事一丝不苟", "一丝"),
        ("她买了一双North Pine的鞋", "North Pine"),
    ]:
        assert word in segmenter.cut(text)
    assert any("MAIL" in word for word in segmenter.cut("请查MAIL记录"))
    assert segmenter.cut("云 仓") == ["云", " ", "仓"]


@pytest.mark.parametrize(
    ("lines", "text", "words"),
    [
        ("码垛臂", "检修码垛臂电机", ["码垛臂"]),
        ("码垛臂\n波浪边", "检修码垛臂时极片辊压后出现波浪边", ["码垛臂", "波浪边"]),
        ("A/B实验", "先做A/B实验再说", ["A/B实验"]),
        ("5G模组", "采购５Ｇ模组", ["５Ｇ模组"]),
        ("led灯带", "这批LED灯带已经发货", ["LED灯带"]),
        ("云仓\n云仓配送中心", "云仓配送很快", ["云仓"]),
        ("和服", "产品和服务都好", ["和", "服务"]),
        ("和服 300", "产品和服务都好", ["和", "服务"]),
        ("长春", "市长春节讲话", ["市长", "春节"]),
        ("北京大学", "他在北京大学生活", ["北京大学"]),
        ("电\n机\n水\n泵", "电机和水泵都坏了", ["电机", "水泵"]),
        ("|维生素 d|", "补充维生素 D", ["维生素 D"]),
        ("COVID-19疫苗 100 n", "接种COVID-19疫苗了", ["COVID-19疫苗"]),
        ("读书 0", "他在读书", ["读", "书"]),
        ("《三体》", "我看了《三体》", ["《三体》"]),
    ],
)
def test_the_cases(good_model, lines, text, words):
    segmenter = with_dictionary(good_model, lines)
    assert set(words) <= set(segmenter.cut(text))
    assert segmenter.cut_batch([text]) == [[word for word, _ in segmenter.confidence(text)]]


def test_a_plain_entry_joins_any_run_of_words_but_cuts_none_that_the_model_is_sure_of():
    assert stubborn(["云", "仓", "配送"], "云仓") == ["云仓", "配送"]
    assert stubborn(["云", "仓配", "送"], "云仓") == ["云", "仓配", "送"]
    assert stubborn(["云", "仓", "配送"], "云仓", "云仓配送") == ["云仓配送"]
    assert stubborn(["云", "仓", "配送"], "云仓配送", "|云仓|") == ["云仓", "配送"]


def test_a_general_dictionary_joins_only_the_words_that_the_model_lacks():
    others = [chr(0x4E00 + number) + "乙" for number in range(GENERAL_DICTIONARY)]
    lists = [{}, dict.fromkeys(["云仓", *others], 1)]
    model = tiny_model(lists=lists, temperature=0.002)
    cuts_everywhere = replace(model.scorer, output_bias=np.array([0, 0, 0, 50], np.float32))
    segmenter, text = nncorr.Segmenter(replace(model, scorer=cuts_everywhere)), "云仓 配送中心"
    segmenter.load_userdict(io.StringIO("云仓\n配送中心"))
    assert segmenter.cut(text) == ["云仓", " ", "配送中心"]
    segmenter.load_userdict(io.StringIO("\n".join(others)))
    assert segmenter.cut(text) == ["云", "仓", " ", "配送中心"]


def test_a_hint_joins_words_even_when_the_base_is_fully_trusted():
    model = tiny_model(base="presegmented", trust=KEEP_BASE, temperature=5.0)
    segmenter = with_dictionary(model, "云仓配送 100\n和服 100")
    assert segmenter.correct(["云仓", "配送", "和", "服务"]) == ["云仓配送", "和", "服务"]


def test_hints_for_unknown_terms_mostly_take_effect(general):
    terms = {
        "码垛臂": "检修{}电机",
        "冷链周转箱": "请清点{}数量",
        "智选仓": "货在{}里",
        "飞梭分拣机": "{}停了",
    }
    segmenter = with_dictionary(general, "\n".join(f"{term} 100" for term in terms))
    assert sum(term in segmenter.cut(text.format(term)) for term, text in terms.items()) >= 3


def test_a_token_with_a_space_is_one_word_in_every_call():
    segmenter, text = (
        with_dictionary(tiny_model(), "north  pine\nPine Hill"),
        "North\u3000Pine Hill North Pines",
    )
    assert segmenter(text) == ["North\u3000Pine", "Hill", "North", "Pines"]
    assert segmenter.tokenize(text)[0] == ("North\u3000Pine", 0, 10)
    assert segmenter.confidence(text)[0] == ("North\u3000Pine", pytest.approx(1))
    assert segmenter.cut_batch(["North", "Pine", "North\nPine"]) == [
        ["North"],
        ["Pine"],
        ["North", "\n", "Pine"],
    ]
    segmenter.del_word("North Pine")
    assert segmenter(text)[:2] == ["North", "Pine Hill"]


def test_a_removed_word_is_cut_only_where_it_would_be_a_word():
    assert stubborn(["读书", "读书人", "读", "书"], "读书 0") == ["读", "书", "读书人", "读", "书"]
    assert stubborn(["mail", "书"], "mail 0", "书 0") == ["mail", "书"]
    assert stubborn(["云仓配"], "云仓配 0", "云仓 0", "仓配 0") == ["云", "仓", "配"]


def test_a_removed_word_is_cut_where_the_model_would(general):
    segmenter = nncorr.Segmenter(general)
    segmenter.add_word("北京大学")
    segmenter.del_word("北京大学")
    assert segmenter.cut("他考上了北京大学")[-2:] == ["北京", "大学"]


def test_removing_a_forced_entry_only_takes_it_out():
    assert stubborn(["中将", "云仓"], "中|将", "|云仓|", "中|将 0", "|云仓| 0") == ["中将", "云仓"]


def test_corrections_apply_under_the_users_dictionary():
    words, corrections = ["的云", "仓配", "送"], "|的|云仓|配送|"
    assert stubborn(words, corrections=corrections) == ["的", "云仓", "配送"]
    assert stubborn(words, "云仓配送", corrections=corrections) == ["的", "云仓配送"]
    assert stubborn(words, "云仓 0", corrections=corrections) == ["的", "云", "仓", "配送"]
    assert stubborn(words, "|仓配|", corrections=corrections) == words
    assert stubborn(words, "的云仓|配送", corrections=corrections) == ["的云仓", "配送"]
    assert stubborn(["云", "仓"], corrections="云仓") == ["云仓"]
    assert stubborn(["云", "仓"], "云仓 0", corrections="云仓") == ["云", "仓"]


def test_a_file_and_a_pickle_keep_the_dictionary_and_the_corrections(tmp_path):
    model = tiny_model(corrections=Entries.of(read_dictionary(io.StringIO("心|配\n|送云仓|"))))
    segmenter = with_dictionary(model, "|云仓配|\n中|将\nLED灯\n和服 300\n配送 0\nNorth Pine\n\\|\ud800")
    segmenter.save(tmp_path / "model.nncorr")
    text = "云仓配中将 led灯和服 配送 North Pine 心配送云仓"
    for copy in (nncorr.load(tmp_path / "model.nncorr"), pickle.loads(pickle.dumps(segmenter))):
        assert copy.cut(text) == segmenter.cut(text) != nncorr.Segmenter(model).cut(text)
        copy.add_word("|灯和|")
        assert list(copy.entries) == [*segmenter.entries, "灯和"]
        assert copy.cut(text)[-2:] == ["配", "送云仓"]
        assert "云仓配" in copy.cut(text)


@settings(max_examples=60)
@given(words=st.sets(st.text("甲乙", min_size=1, max_size=4), min_size=1), text=st.text("甲乙", max_size=14))
def test_the_longest_forced_entry_wins_and_then_the_leftmost(words, text):
    segmenter = with_dictionary(tiny_model(), "\n".join(f"|{word}|" for word in words))
    matches = [
        (start, start + len(w)) for w in words for start in range(len(text)) if text.startswith(w, start)
    ]
    found, taken = {(start, end) for _, start, end in segmenter.tokenize(text)}, set()
    for start, end in sorted(matches, key=lambda span: (span[0] - span[1], span[0])):
        if taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            assert (start, end) in found


@settings(max_examples=60)
@given(text=TEXTS, frequency=st.none() | st.integers(0, 10**30), placeholders=st.booleans())
def test_no_entry_loses_text(text, frequency, placeholders):
    model = tiny_model(lists=[{"配送": 1}])
    segmenter = nncorr.Segmenter(replace(model, idioms=model.scorer.lists[0] if placeholders else None))
    for word in text.split():
        for entry in (word, word[:2], word[-3:], "|".join(word), " ".join(text.split())):
            segmenter.add_word(entry, frequency)
    assert "".join(segmenter.cut(text)) == text
    assert "".join(word for word, _ in segmenter.confidence(text)) == text


def test_loading_counts_each_kind():
    lines = "甲\n乙 n\n丙 3\n丁|戊\n己 0\n|庚|\nNew York"
    counts = nncorr.Segmenter(tiny_model()).load_userdict(io.StringIO(lines))
    assert counts == (2, 3, 1, 1)
    assert str(counts) == "3 words, 2 forced words, 1 forced split, 1 removed word"


def test_an_entry_belongs_to_one_segmenter():
    model, text = tiny_model(), "云仓配送中心"
    first, second = nncorr.Segmenter(model), nncorr.Segmenter(model)
    before = first.cut(text)
    first.add_word("|仓配送中|")
    assert first.cut(text) == ["云", "仓配送中", "心"] != before
    assert second.cut(text) == before


@pytest.mark.parametrize("frequency", [0.5, 1, 10**8, 10**400, float("inf")], ids=range(5))
def test_any_positive_frequency_is_a_hint(frequency):
    segmenter = nncorr.Segmenter(tiny_model(base="presegmented", trust=KEEP_BASE, temperature=5.0))
    segmenter.add_word("云仓配送", frequency)
    assert segmenter.correct(["云仓", "配送", "中心"]) == ["云仓配送", "中心"]


@pytest.mark.parametrize("form", ["{}", "|{}|", "{} 100000000"])
def test_the_longest_entry_works_and_a_longer_one_is_refused(form):
    word = "甲" * (LONGEST_ENTRY - 1) + "乙"
    segmenter = with_dictionary(tiny_model(), form.format(word))
    assert segmenter.cut(word * 3) == [word] * 3
    with pytest.raises(NncorrError, match="line 2: .* limit is 128"):
        segmenter.load_userdict(io.StringIO(f"丙\n{word}丙"))
    assert list(segmenter.entries) == [word]


@pytest.mark.parametrize(("word", "frequency"), [(" ", None), ("", None), ("甲", -1)])
def test_an_entry_that_cannot_work_is_refused(word, frequency):
    with pytest.raises(NncorrError):
        nncorr.Segmenter(tiny_model()).add_word(word, frequency)
