import io
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_models import TEXTS, tiny_model

import nncorr
from nncorr.errors import NncorrError
from nncorr.kernels.dictionary import LONGEST_ENTRY
from nncorr.runtime.model import KEEP_BASE


@pytest.fixture(scope="module", params=["shipped", "default", "cc", "gru"])
def model(request, fitted):
    return nncorr.load(None if request.param == "shipped" else fitted(request.param)).model


def with_dictionary(model, lines):
    segmenter = nncorr.Segmenter(model)
    segmenter.load_userdict(io.StringIO(lines))
    return segmenter


def test_forced_entries(model):
    segmenter = with_dictionary(model, "码垛臂\nA/B实验\n5G模组\nAI\n云仓\n云仓配送中心\n中|将\n一丝")
    for text, word in [
        ("检修码垛臂电机", "码垛臂"),
        ("先做A/B实验再说", "A/B实验"),
        ("采购５Ｇ模组", "５Ｇ模组"),
        ("云仓配送很快", "云仓"),
        ("去云仓配送中心", "云仓配送中心"),
        ("他是中将", "将"),
        ("做事一丝不苟", "一丝"),
    ]:
        assert word in segmenter.cut(text)
    assert any("MAIL" in word for word in segmenter.cut("请查MAIL记录"))
    assert segmenter.cut("云 仓") == ["云", " ", "仓"]


@pytest.mark.parametrize("recipe", [None, "default", "cc"])
def test_a_hint_does_not_cut_across_plain_words(fitted, recipe):
    words = with_dictionary(nncorr.load(recipe and fitted(recipe)).model, "和服 300").cut("产品和服务都好")
    assert {"和", "服务"} <= set(words)


def test_hints_for_unknown_terms_mostly_take_effect():
    terms = {
        "码垛臂": "检修{}电机",
        "冷链周转箱": "请清点{}数量",
        "智选仓": "货在{}里",
        "飞梭分拣机": "{}停了",
    }
    segmenter = with_dictionary(nncorr.load().model, "\n".join(f"{term} 100" for term in terms))
    assert sum(term in segmenter.cut(text.format(term)) for term, text in terms.items()) >= 3


def test_a_hint_joins_words_even_when_the_base_is_fully_trusted():
    model = tiny_model(base="presegmented", trust=KEEP_BASE, temperature=5.0)
    segmenter = with_dictionary(model, "云仓配送 100\n和服 100")
    assert segmenter.correct(["云仓", "配送", "和", "服务"]) == ["云仓配送", "和", "服务"]


@pytest.mark.parametrize(("domain", "terms"), [("med", "medical"), ("fin", "finance")])
def test_a_published_list_does_no_harm(corpora, domain, terms):
    segmenter, gold = nncorr.load(), corpora / domain / "dev.txt"
    before = nncorr.evaluate(gold, segmenter).f1
    segmenter.load_userdict(corpora / f"wordlists/thuocl_{terms}.txt")
    assert nncorr.evaluate(gold, segmenter).f1 >= before - 0.1


@settings(max_examples=60)
@given(words=st.sets(st.text("甲乙", min_size=1, max_size=4)), text=st.text("甲乙", max_size=14))
def test_the_longest_entry_wins_and_then_the_leftmost(words, text):
    segmenter = with_dictionary(tiny_model(), "\n".join(words))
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
        for entry in {word, word[:2], word[-3:], "|".join(word)}:
            segmenter.add_word(entry, frequency)
    assert "".join(segmenter.cut(text)) == text
    assert "".join(word for word, _ in segmenter.confidence(text)) == text


def test_loading_counts_each_kind_and_reports_what_it_skips(caplog):
    counts = nncorr.Segmenter(tiny_model()).load_userdict(
        io.StringIO("甲\n乙 n\n丙 3\n丁|戊\n己 0\nNew York")
    )
    assert counts == (2, 1, 1, 1)
    assert "2 forced words, 1 hints and 1 forced splits" in str(counts)
    assert "New York" in caplog.text


def test_an_entry_belongs_to_one_segmenter_and_can_be_removed():
    first = nncorr.load()
    second, text = nncorr.Segmenter(first.model), "今天下雨了"
    before = first.cut(text)
    first.add_word("天下雨")
    assert first.cut(text) == ["今", "天下雨", "了"]
    assert second.cut(text) == before
    first.del_word("天下雨")
    assert first.cut(text) == before


@pytest.mark.parametrize("frequency", [None, 10**8])
def test_the_longest_entry_works_and_a_longer_one_is_refused(frequency):
    segmenter, word = nncorr.Segmenter(tiny_model()), "甲" * (LONGEST_ENTRY - 1) + "乙"
    segmenter.add_word(word, frequency)
    assert segmenter.cut(word * 3) == [word] * 3
    with pytest.raises(NncorrError, match="line 2: .* limit is 128"):
        segmenter.load_userdict(io.StringIO(f"丙\n{word}丙"))
    assert list(segmenter.entries) == [word]


@pytest.mark.parametrize(("word", "frequency"), [("New York", None), ("", None), ("甲", -1)])
def test_an_entry_that_cannot_work_is_refused(word, frequency):
    with pytest.raises(NncorrError):
        nncorr.Segmenter(tiny_model()).add_word(word, frequency)
