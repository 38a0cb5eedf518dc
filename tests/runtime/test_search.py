import doctest
import io
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import example as also
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_models import TEXTS, tiny_model

import nncorr
from nncorr.errors import NncorrError

PAGE = Path(__file__).parents[2] / "docs" / "search.md"


@pytest.fixture(scope="module")
def general():
    return nncorr.load()


@pytest.fixture(scope="module", params=["plain", "placeholders", "base"])
def tiny(request):
    model = tiny_model(lists=[{"仓配": 1}, {"配送": 1, "一丝": 1, "仓配送": 1}], vocabulary="中心")
    changes = {"plain": {}, "placeholders": {"idioms": model.scorer.lists[0]}, "base": {"base": "jieba"}}
    segmenter = nncorr.Segmenter(replace(model, **changes[request.param]))
    segmenter.load_userdict(io.StringIO("云仓\n心|云\n不苟 0\na 5 a"))
    return segmenter


def index(segmenter, text):
    return [token for token, _, _ in segmenter.tokenize(text, mode="search")]


def forced(*lines):
    """A segmenter that knows a few words, and cuts as these entries demand."""
    known = dict.fromkeys(["配送", "ab", "云仓配送", "书店"], 1)
    model = tiny_model(lists=[{"仓配": 1}, known], vocabulary="中心")
    segmenter = nncorr.Segmenter(replace(model, scorer=replace(model.scorer, variants="書书")))
    segmenter.load_userdict(io.StringIO("\n".join(lines)))
    return segmenter


def test_known_words_inside_a_token():
    segmenter = forced("|云仓配送中心|", "送中心 5", "|abc仓|", "|老書店|")
    found = index(segmenter, "云仓配送中心 abc仓 老書店")
    assert {"云仓配送中心", "云仓配送", "配送", "送中心", "中心", "abc仓", "abc", "書店"} <= set(found)
    assert "ab" not in found


def test_a_known_word_of_several_tokens_and_the_words_in_it():
    segmenter = forced("云|仓配|送", "|配送|", "|仓配|")
    assert index(segmenter, "云仓配送") == ["云仓配送", "云", "仓配", "配送", "送"]


def test_a_removed_word_and_a_forced_split_are_not_indexed():
    found = index(forced("|云仓配送中心|", "配送 0", "送|中心"), "云仓配送中心")
    assert {"配送", "送中心"}.isdisjoint(found)
    assert {"送", "中心"} <= set(found)


@pytest.mark.parametrize(
    ("text", "queries"),
    [
        ("他用支付宝买了5G手机和高铁票", ["高铁", "支付宝", "5G", "手机"]),
        ("我在清华大学读书", ["清华大学", "清华", "大学"]),
        ("愿我们永永远远在一起", ["永远"]),
        ("iPhone15Pro厚0.8cm", ["iPhone", "iPhone15Pro", "15", "0.8", "cm"]),
    ],
)
def test_queries_find_their_sentence(general, text, queries):
    for query in queries:
        assert query in index(general, text)
        assert set(general.cut(query)) <= set(general.cut_for_search(text))


def test_an_accident_of_neighbours_and_a_part_of_an_address_are_not_indexed(general):
    assert "和服" not in index(general, "我们的产品和服务都好")
    assert index(general, "www.example.com/a1") == ["www.example.com/a1"]


def test_a_model_without_word_lists_uses_the_general_models():
    segmenter = nncorr.Segmenter(tiny_model())
    segmenter.add_word("|人民共和国|")
    assert {"人民", "共和国"} <= set(index(segmenter, "人民共和国"))


def test_every_word_of_a_text_finds_it(general, example):
    for text in (example / "raw.txt").read_text("utf-8").splitlines()[:60]:
        found = set(index(general, text))
        assert all(found.issuperset(query) for query in general.cut_batch(general(text)))


@settings(max_examples=50)
@given(text=TEXTS)
def test_tokens_are_slices_in_lucenes_order_and_hold_those_of_cut(tiny, text):
    found = tiny.tokenize(text, mode="search")
    assert all(token and token == text[start:end] for token, start, end in found)
    order = [(start, -end) for _, start, end in found]
    assert order == sorted(set(order))
    assert set(tiny.tokenize(text)) <= set(found)
    data = text.encode("utf-8", "surrogatepass")
    in_bytes = [data[start:end] for _, start, end in tiny.tokenize(text, "utf-8", "search")]
    assert in_bytes == [token.encode("utf-8", "surrogatepass") for token, _, _ in found]
    assert sorted(tiny.cut_for_search(text)) == sorted(token for token, _, _ in found)


@settings(max_examples=40)
@given(texts=st.lists(TEXTS, max_size=4), unit=st.sampled_from(["codepoint", "utf-16"]))
@also(texts=["甲\r", "\n乙", "", "\u0301", "\u0600", "1", ".5"], unit="utf-16")
def test_a_batch_gives_what_single_calls_do(tiny, texts, unit):
    for mode in ("default", "search"):
        assert tiny.tokenize_batch(texts, unit, mode) == [tiny.tokenize(text, unit, mode) for text in texts]


def test_threads_give_the_same_tokens(general, example):
    texts = (example / "raw.txt").read_text("utf-8").splitlines() * 4
    assert general.tokenize_batch(texts, mode="search", threads=3) == general.tokenize_batch(
        texts, mode="search"
    )


def test_cut_for_search_gives_a_word_after_those_in_it():
    segmenter = forced("|配送中心|", "|配送|", "|中心|", "|送中心|")
    assert segmenter.cut_for_search("配送中心 中心") == ["配送", "中心", "送中心", "配送中心", " ", "中心"]


def test_the_mode_may_come_second_as_in_jieba(general):
    assert general.tokenize("清华大学", "search") == general.tokenize("清华大学", mode="search")
    with pytest.raises(NncorrError, match="default or search, not 'full'"):
        general.tokenize("清华大学", mode="full")
    with pytest.raises(NncorrError, match="utf-16"):
        general.tokenize_batch([], "bytes")


@pytest.mark.parametrize("engine", ["sqlite3", "tantivy"])
def test_the_examples_of_the_manual(engine):
    pytest.importorskip(engine)
    shared, *blocks = re.findall(r"```pycon\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    (own,) = (block for block in blocks if f"import {engine}" in block)
    test = doctest.DocTestParser().get_doctest(shared + own, {}, engine, str(PAGE), 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert not failed
    assert attempted > 10
