"""The graph against the runtime, for each kind of model."""

import functools
import io
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nncorr
from nncorr.corpus.reading import read_corpus
from nncorr.kernels.network import STRETCH
from nncorr.runtime.open_base import base_segmentations
from nncorr.runtime.segmenter import Segmenter
from nncorr.serving.check import runtime_answers
from nncorr.serving.graph.graph import Graph
from nncorr.text.segmentation import Segmentation

DICTIONARY = """
哈哈
哈哈哈哈哈
和|服
服|务
服务和
5G
a.b
务 100000000
哈和 100000000
和和 40
天和服 3000
天天哈务天 700
a天 100000
12天 100000
一丝不苟和 100000
不苟
丝不苟天 100000
"""
PIECES = [*"哈和服务天哈和服务天ab５G12., ，\n\u0301", "一丝不苟", "井井有条", "今天", "www.a.cn"]


@pytest.fixture(scope="module")
def build(fitted):
    @functools.cache
    def segmenter_and_signature(kind):
        if kind == "placeholders":
            model = nncorr.load(fitted("gru")).model
        elif kind == "trust":
            model = replace(nncorr.load(fitted("nnc")).model, base="callable", trust=0.7, rules=("number",))
        else:
            inner = replace(nncorr.load().model, base="none", base_model=None, rules=())
            model = replace(nncorr.load(fitted("nnc")).model, base="model", base_model=inner)
        model = replace(model, temperature=0.3)  # weakens hints, so that some lose
        segmenter = Segmenter(model)
        if kind != "chain":
            segmenter.load_userdict(io.StringIO(DICTIONARY))
        graph = Graph(model, segmenter.entries)
        return segmenter, graph.signature(), graph

    return lambda kind: segmenter_and_signature(kind)[:2]


def encodable(cases):
    return [case["text"] for case in cases if not any("\ud800" <= c <= "\udfff" for c in case["text"])]


def spans(answer):
    """Where each word is, whitespace aside."""
    found, end = [], 0
    for word in answer.words():
        start = answer.text.index(word, end)
        end = start + len(word)
        found.append([start, end])
    return found


def assert_equal(ask, segmenter, signature, bases, near_ties=0):
    request = {"text": [base.text for base in bases]}
    if segmenter.model.base in ("jieba", "callable"):
        request["base_words"] = [" ".join(base.words()) for base in bases]
    words, offsets = ask(signature, **request)
    expected = runtime_answers(segmenter, request["text"], bases)
    rows = zip(words, offsets, expected, strict=True)
    differing = [
        (a.decode(), b) for a, b, own in rows if (a.decode(), b) != (" ".join(own.words()), spans(own))
    ]
    assert len(differing) <= near_ties, differing


@pytest.mark.parametrize("kind", ["placeholders", "trust", "chain"])
def test_equals_the_runtime(ask, build, cases, kind):
    rng = random.Random(0)
    rows = [rng.choices(PIECES, k=rng.randrange(25)) for _ in range(600)]
    rows += [[text] for text in encodable(cases)]
    # The runtime rounds its weights, so among these thousands of gaps one near tie may differ.
    assert_equal(ask, *build(kind), list(map(Segmentation.from_words, rows)), near_ties=1)


@pytest.mark.parametrize("kind", ["placeholders", "trust", "chain"])
@pytest.mark.parametrize("texts", [[], [""], ["", "", ""], [" \u3000", "\r"], ["", "天", ""]])
def test_empty_rows(ask, build, kind, texts):
    assert_equal(ask, *build(kind), [Segmentation.from_words([text]) for text in texts])


def test_a_chain_takes_raw_text_and_answers_as_its_segmenter_does(ask, build, example):
    segmenter, signature = build("chain")
    texts = (example / "raw.txt").read_text("utf-8").splitlines()[:50]
    assert [row.decode().split() for row in ask(signature, text=texts)[0]] == list(map(segmenter, texts))


@settings(max_examples=40)
@given(st.lists(st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8")), max_size=4))
def test_any_text(ask, serve, rows):
    assert_equal(ask, general(), serve, list(map(Segmentation.from_words, rows)))


def test_cases(ask, serve, cases):
    texts = encodable(cases)
    assert_equal(ask, general(), serve, base_segmentations(general().base, [*texts, "\ufffe字\uffff\0"]))


def test_a_long_run_among_short_rows(ask, serve, example):
    lines = (example / "raw.txt").read_text("utf-8").split()
    long = ("".join(lines) * 3)[: 2 * STRETCH + 50]
    assert_equal(ask, general(), serve, base_segmentations(general().base, [*lines[:20], long, *lines[20:]]))


def test_zx(ask, serve, corpora):
    texts = [sentence.text for sentence in read_corpus(corpora / "zx" / "test.zhuxian.wordpos").sentences]
    bases = base_segmentations(general().base, texts)
    _, offsets = ask(serve, text=texts, base_words=[" ".join(base.words()) for base in bases])
    served, expected = (
        {(row, end) for row, words in enumerate(rows) for _, end in words}
        for rows in (offsets, map(spans, general().segmentations(texts)))
    )
    assert len(served ^ expected) <= len(expected) / 10_000


@functools.cache
def general():
    segmenter = nncorr.load()
    segmenter.add_word("机检修码")
    return segmenter
