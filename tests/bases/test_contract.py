"""What every base must do, checked on the real tools."""

import multiprocessing
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pytest
import rjieba
from hypothesis import given, settings
from hypothesis import strategies as st

import nncorr
from nncorr.bases.base import Tokenizer
from nncorr.runtime.open_base import base_segmentations

ODD = (
    "们年月的了吗《》，。…—./:#@%10aＡ１_ \t\n\r\u3000\xa0\x1f\0\u200b\ufeff\uffff\u0301😀𠮷\ud800\U0010ffff"
)


class Subject(NamedTuple):
    name: str
    tool: Tokenizer
    """The same segmenter, called without the adapter."""
    fitted: nncorr.Segmenter
    loaded: nncorr.Segmenter


def without_whitespace(text):
    return " ".join(rjieba.cut(text.replace("\ud800", "\ufffd"))).replace("\ufffd", "\ud800").split()


@pytest.fixture(scope="module", params=["jieba", "pkuseg", "thulac", "model", "callable"])
def subject(request, example, fitted, tmp_path_factory):
    name = base = request.param
    if name == "jieba":
        tool = rjieba.cut
    elif name == "pkuseg":
        request.getfixturevalue("pkuseg_home")
        tool = pytest.importorskip("spacy_pkuseg").pkuseg().cut
    elif name == "thulac":
        thulac = pytest.importorskip("thulac").thulac(seg_only=True)
        tool = lambda text: thulac.cut(text, text=True).split()  # noqa: E731
    elif name == "model":
        base = fitted("cc")
        tool = nncorr.load(base)
    else:
        base = tool = without_whitespace
    path = tmp_path_factory.mktemp(name) / "model.nncorr"
    segmenter = nncorr.fit(example / "test.txt", recipe="cc", base=base)
    segmenter.save(path)
    return Subject(name, tool, segmenter, nncorr.load(path, base=base if name == "callable" else None))


@pytest.fixture(scope="module")
def texts(example):
    return (example / "raw.txt").read_text(encoding="utf-8").splitlines()


def words(subject, texts):
    return [sentence.words() for sentence in base_segmentations(subject.loaded.base, texts)]


def test_the_adapter_gives_the_tools_own_words(subject, texts):
    runs = [run for text in texts for run in text.split()]
    assert words(subject, runs) == [subject.tool(run) for run in runs]


def test_a_saved_model_names_its_base_and_answers_the_same(subject, texts):
    assert subject.loaded.model.base == subject.name
    assert subject.loaded.cut_batch(texts) == subject.fitted.cut_batch(texts)
    assert subject.loaded.model.base_version == subject.loaded.base.version


def test_the_awkward_cases_come_back_whole(subject, cases):
    texts = [case["text"] for case in cases]
    assert ["".join(row) for row in subject.loaded.cut_batch(texts)] == texts


@settings(max_examples=60)
@given(st.lists(st.text(st.sampled_from(ODD), max_size=12), min_size=1, max_size=4))
def test_tokens_cover_any_texts_whatever_their_neighbours(subject, texts):
    assert subject.loaded.base.lengths(texts).sum() == len("\n".join(texts))
    assert words(subject, texts) == [words(subject, [text])[0] for text in texts]


def test_a_text_longer_than_the_tool_takes_is_covered(subject):
    text = "设备运行正常" * 9000
    lengths = subject.loaded.base.lengths([text])
    assert lengths.sum() == len(text)


def test_both_widths_get_the_same_boundaries(subject):
    if subject.name == "callable":
        pytest.skip("a user's function sees the text as it is")
    narrow, wide = words(subject, ["用GPU跑了3.5小时", "用ＧＰＵ跑了３．５小时"])
    assert list(map(len, narrow)) == list(map(len, wide))


def test_threads_agree_with_one_thread(subject, texts):
    expected = subject.loaded.cut_batch(texts)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(subject.loaded.cut, texts)) == expected
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_a_forked_child_agrees(subject, texts):
    expected = subject.loaded.cut_batch(texts)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(subject.loaded.cut_batch(texts) != expected), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_a_pickled_copy_agrees_and_prints_nothing(subject, texts, capsys):
    assert pickle.loads(pickle.dumps(subject.loaded)).cut_batch(texts) == subject.loaded.cut_batch(texts)
    assert capsys.readouterr().out == ""
