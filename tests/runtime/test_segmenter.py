import functools

import numpy as np
import pytest
from hypothesis import example as also
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_models import TEXTS, tiny_model

import nncorr
from nncorr.errors import NncorrError
from nncorr.files.lines import MAX_LINE
from nncorr.runtime.model import KEEP_BASE
from nncorr.training.recipes import RECIPES

ASCII = "abxyABXY0189"
WIDEN = {ord(character): ord(character) + 0xFEE0 for character in ASCII}


@pytest.fixture(scope="module")
def opened(fitted):
    return functools.cache(lambda name: nncorr.load(None if name == "shipped" else fitted(name)))


@pytest.fixture(scope="module", params=["shipped", *RECIPES])
def segmenter(request, opened):
    return opened(request.param)


@pytest.fixture(scope="module")
def general(opened):
    return opened("shipped")


@given(text=TEXTS)
@also(text="")
@also(text="\0a\ud800\udc00\r\n \u0301")
def test_any_string_comes_back_whole_with_exact_offsets(segmenter, text):
    tokens = segmenter.cut(text)
    assert "".join(tokens) == text
    assert all(tokens)
    assert segmenter(text) == [token.strip() for token in tokens if token.strip()]
    for unit, codec, size in [
        ("codepoint", "utf-32-le", 4),
        ("utf-16", "utf-16-le", 2),
        ("utf-8", "utf-8", 1),
    ]:
        ends = np.cumsum(
            [0, *(len(token.encode(codec, "surrogatepass")) // size for token in tokens)]
        ).tolist()
        assert segmenter.tokenize(text, unit) == list(zip(tokens, ends, ends[1:], strict=False))
    rated = segmenter.confidence(text)
    assert [token for token, _ in rated] == tokens
    assert all(0 <= chance <= 1.0001 for _, chance in rated)


@settings(max_examples=50)
@given(text=st.text(ASCII + "型号电机的.%", max_size=30), data=st.data())
def test_width_changes_no_boundary(segmenter, text, data):
    mixed = "".join(c.translate(WIDEN) if data.draw(st.booleans()) else c for c in text)
    assert list(map(len, segmenter.cut(mixed))) == list(map(len, segmenter.cut(text)))


def test_the_cases(segmenter, cases):
    for case in cases:
        text, found = case["text"], segmenter.tokenize(case["text"])
        assert "".join(word for word, _, _ in found) == text
        starts = {start for _, start, _ in found}
        assert starts >= set(case["must_split"]), case["id"]
        for whole in case["keep_whole"]:
            for start in (start for start in range(len(text)) if text.startswith(whole, start)):
                assert starts.isdisjoint(range(start + 1, start + len(whole))), case["id"]


@settings(max_examples=50)
@given(texts=st.lists(TEXTS, max_size=5))
@also(texts=["甲\r", "\n乙", "", "\u0301", "\u0600", "1", ".5"])
def test_a_text_does_not_depend_on_its_neighbours(segmenter, texts):
    assert segmenter.cut_batch(texts) == [segmenter.cut(text) for text in texts]
    for text, (sentence, _, probabilities) in zip(texts, segmenter.probabilities(texts), strict=True):
        alone = segmenter.confidence(text)
        assert [text[start:end] for start, end in sentence.spans()] == [token for token, _ in alone]
        assert probabilities == pytest.approx([chance for _, chance in alone], abs=1e-3)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_batch_of_many_chunks_and_a_long_text(general, example, threads):
    lines = (example / "raw.txt").read_text("utf-8").splitlines()
    texts = [*lines * 4, "".join(lines) * 10, *lines]
    assert general.cut_batch(iter(texts), threads) == [general.cut(text) for text in texts]


def test_a_long_run_is_cut_like_its_parts(general):
    sentence = "工程师检查了设备的运行状态"
    words = general.cut(sentence * 1000)
    assert len(set(words)) <= len(set(general.cut(sentence * 3)))
    assert len(words) % 1000 == 0


def test_correct_gives_what_cut_does_over_the_same_base(general, example):
    import rjieba

    advised = nncorr.load(base=rjieba.cut)
    for line in (example / "raw.txt").read_text("utf-8").splitlines()[:50]:
        words = rjieba.cut(line)
        assert general.correct(words) == advised.cut(line)
        assert general.correct([word for word in words if word.strip()], line) == advised.cut(line)


@given(words=st.lists(TEXTS, max_size=5))
def test_correct_keeps_the_characters(general, words):
    assert "".join(general.correct(words)) == "".join(words)


def test_correct_keeps_a_boundary_that_may_have_been_a_space(general):
    assert general.correct(["edge", "proxy"]) == ["edge", "proxy"]
    assert general.correct(["edge", "proxy"], "edgeproxy") == ["edgeproxy"]


def test_full_trust_keeps_the_words_of_the_base():
    segmenter = nncorr.Segmenter(tiny_model(base="presegmented", trust=KEEP_BASE))
    for words in (["云仓", "配送中", "心"], ["云", "仓配", "送", "中心"]):
        assert segmenter.correct(words) == words


def test_a_model_over_a_callable_needs_it_back():
    model = tiny_model(base="callable", trust=KEEP_BASE)
    with pytest.raises(NncorrError, match="base=function"):
        nncorr.Segmenter(model).cut("云仓")
    assert nncorr.Segmenter(model, str.split).cut("云仓 配送") == ["云仓", " ", "配送"]


def test_a_model_without_a_base_takes_a_tools_words_as_advice():
    text = "云仓配送中心云仓"
    unsure, sure = (nncorr.Segmenter(tiny_model(temperature=value)) for value in (100.0, 0.002))
    for words in (list(text), ["云仓配", "送中心", "云仓"]):
        assert unsure.correct(words) == words != unsure.cut(text)
        assert nncorr.Segmenter(unsure.model, lambda _, words=words: words).cut(text) == words
        assert sure.correct(words) == sure.cut(text)
    unsure.add_word("|配送|")
    assert unsure.correct(list(text)) == ["云", "仓", "配送", "中", "心", "云", "仓"]


def test_a_model_that_cannot_take_advice_says_so():
    with pytest.raises(NncorrError, match="without a base"):
        nncorr.Segmenter(tiny_model("uid")).correct(["云仓"])


@settings(max_examples=30)
@given(text=TEXTS)
def test_search_keeps_every_token_in_order(segmenter, text):
    found = segmenter.cut_for_search(text)
    rest = iter(found)
    assert all(token in rest for token in segmenter.cut(text))
    assert all(word and word in text for word in found)


@pytest.mark.parametrize(
    ("method", "argument"),
    [
        *(
            (method, wrong)
            for method in ("cut", "tokenize", "confidence", "cut_for_search", "__call__")
            for wrong in (["甲"], b"a", None)
        ),
        *(
            (method, wrong)
            for method in ("cut_batch", "tokenize_batch", "correct")
            for wrong in ("甲乙", ["甲", None], 3)
        ),
        ("add_word", ["甲"]),
        ("load_userdict", ["甲"]),
    ],
)
def test_a_wrong_type_is_named(general, method, argument):
    with pytest.raises(TypeError, match="must be"):
        getattr(general, method)(argument)


def test_bad_values_are_refused(general):
    with pytest.raises(NncorrError, match="limit is 20,000,000"):
        general.cut("a" * (MAX_LINE + 1))
    with pytest.raises(NncorrError, match="limit is 20,000,000"):
        general.cut_batch(["a", "a" * (MAX_LINE + 1)])
    with pytest.raises(NncorrError, match="threads"):
        general.cut_batch(["a"], threads=0)
    with pytest.raises(NncorrError, match="utf-16"):
        general.tokenize("a", "bytes")
