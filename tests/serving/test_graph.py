"""The graph against the runtime, for each kind of model."""

import functools
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_models import tiny_model

import nncorr
from nncorr.corpus.reading import read_corpus
from nncorr.corpus.word_lists import parse_entry
from nncorr.kernels.network import STRETCH
from nncorr.runtime.entries import Entries
from nncorr.runtime.segmenter import Segmenter
from nncorr.serving.check import request_of, runtime_offsets
from nncorr.serving.graph.graph import Graph
from nncorr.text.segmentation import Segmentation
from nncorr.text.word_list import WordList

ENTRIES = {
    **dict.fromkeys(["|哈哈|", "|哈哈哈哈哈|", "和|服", "服|务", "|服务和|", "|5G|", "|a.b|", "|不苟|"]),
    **dict.fromkeys(["天天", "天天和", "和天", "务哈", "哈务哈", "B天", "天，", "苟天"]),
    **dict.fromkeys(["b 天", "天 天", "和|天 1"]),
    **{
        "务": 10**8,
        "哈和": 10**8,
        "和和": 40,
        "天和服": 3000,
        "天天哈务天": 700,
        "a天": 10**5,
        "12天": 10**5,
    },
    **{"一丝不苟和": 10**5, "丝不苟天": 10**5},
    **dict.fromkeys(["天哈", "服服", "天哈天", "ab", "务务"], 0),
}
CORRECTIONS = {"|哈服|": None, "天|服": None, "|，和|": None, "务，": None, "服天": None, "务天": 0}
PIECES = [*"哈和服务天哈和服务天abB５G12., \u3000，\n\u0301", "一丝不苟", "井井有条", "今天", "www.a.cn"]
KINDS = ["placeholders", "trust", "chain"]


def tiny(**options):
    return tiny_model(
        alphabet="哈和服务天", lists=[{"服务": 1, "和服务": 2}, {"服务": 9, "天天": 3}], **options
    )


def with_entries(model):
    corrections = Entries.of(parse_entry(*entry) for entry in CORRECTIONS.items())
    segmenter = Segmenter(replace(model, corrections=corrections, temperature=0.3))  # some hints lose
    for word, frequency in ENTRIES.items():
        segmenter.add_word(word, frequency)
    return segmenter.model


def dense(model):
    network = model.scorer
    units = network.output.shape[0]
    weights = {"kernel": network.kernel[:1, :, :units], "bias": network.bias[:1, :units]}
    recurrent = network.recurrent.reshape(1, units, -1)[..., :0]
    return replace(model, scorer=replace(network, cell="dense", recurrent=recurrent, **weights))


@pytest.fixture(scope="module")
def build():
    yield _build
    _build.cache_clear()  # TensorFlow complains of functions that outlive it


@functools.cache
def _build(kind):
    if kind == "placeholders":
        model = with_entries(tiny(directions=1, idioms=WordList.of({"一丝不苟": 1, "井井有条": 1})))
    elif kind == "trust":
        model = with_entries(tiny(scheme="uid", base="callable", trust=0.7))
    else:
        inner = Segmenter(dense(tiny(rules=())))
        inner.add_word("b 天")
        model = tiny(base="model", base_model=inner.model, rules=("number",))
    graph = Graph(model)
    return model, graph.signature(), graph


def encodable(cases):
    return [case["text"] for case in cases if not any("\ud800" <= c <= "\udfff" for c in case["text"])]


def whole(texts):
    return [Segmentation.from_words([text]) for text in texts]


def assert_equal(ask, model, signature, bases, near_ties=0):
    words, offsets = ask(signature, **request_of(model, bases))
    for base, row, spans in zip(bases, words, offsets, strict=True):
        assert row.decode() == " ".join(base.text[start:end] for start, end in spans)
    rows = zip(bases, offsets, runtime_offsets(model, bases), strict=True)
    differing = [(base.text, served, own) for base, served, own in rows if served != own]
    assert len(differing) <= near_ties, differing[:3]


@pytest.mark.parametrize("kind", KINDS)
def test_equals_the_runtime(ask, build, cases, kind):
    rng = random.Random(0)
    rows = [rng.choices(PIECES, k=rng.randrange(25)) for _ in range(1500)]
    rows += [rng.choices("哈和服务天", k=12) for _ in range(500)] + [["哈"] * 99, ["天"] * 99]
    bases = [*map(Segmentation.from_words, rows), *whole(encodable(cases))]
    # The runtime rounds its weights, so among these 35,000 gaps a few near ties may differ. A chain has most.
    assert_equal(ask, *build(kind)[:2], bases, near_ties=10 if kind == "chain" else 2)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("texts", [[], [""], ["", "", ""], [" \u3000", "\r"], ["", "天", ""]])
def test_empty_rows(ask, build, kind, texts):
    assert_equal(ask, *build(kind)[:2], whole(texts))


def test_an_entry_with_a_space_is_one_word_whatever_its_case(ask, build):
    words, offsets = ask(build("placeholders")[1], text=[" B\u3000天 "])
    assert (words, offsets) == (["B\u3000天".encode()], [[[1, 4]]])


def test_a_chain_takes_raw_text_and_answers_as_its_segmenter_does(ask, build):
    model, signature, _ = build("chain")
    texts = ["".join(random.Random(seed).choices("哈和服务天", k=9)) for seed in range(50)]
    assert [row.decode().split() for row in ask(signature, text=texts)[0]] == list(
        map(Segmenter(model), texts)
    )


@settings(max_examples=15)
@given(st.lists(st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8")), max_size=4))
def test_any_text(ask, build, rows):
    assert_equal(ask, *build("trust")[:2], list(map(Segmentation.from_words, rows)))


def test_cases_and_a_long_run_among_short_rows(ask, serve, cases, example):
    lines = (example / "raw.txt").read_text("utf-8").split()
    long = ("".join(lines) * 3)[: 2 * STRETCH + 50]
    texts = [*encodable(cases), "\ufffe字\uffff\0", long, "".join(filter(str.isalpha, long)), *lines]
    assert_equal(ask, general(), serve, whole(texts), near_ties=1)


def test_zx(ask, serve, corpora):
    sentences = read_corpus(corpora / "zx" / "test.zhuxian.wordpos").sentences
    assert_equal(ask, general(), serve, sentences, near_ties=3)  # of 34,000 boundaries


def general():
    segmenter = nncorr.load()
    segmenter.add_word("|机检修码|")
    return segmenter.model
