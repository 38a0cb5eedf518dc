"""One Segmenter under threads and processes."""

import copy
import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from tiny_models import tiny_model

import nncorr


@pytest.fixture(scope="module")
def lines(example):
    return ["今天下雨了", *(example / "raw.txt").read_text("utf-8").splitlines()]


@pytest.fixture(scope="module")
def segmenter():
    segmenter = nncorr.load()
    segmenter.add_word("|天下雨|")
    return segmenter


def test_threads_share_a_fresh_segmenter_while_its_dictionary_grows(segmenter, lines):
    shared = copy.copy(segmenter)

    def work(number):
        word = chr(0x3400 + number) + "的了"
        shared.add_word(f"|{word}|")
        return word in shared.cut(f"好{word}吗"), [shared.cut(line) for line in lines]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(24))) == [(True, segmenter.cut_batch(lines))] * 24
    assert len(segmenter.entries) == 1


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_child_process_gives_the_same_words(segmenter, lines, method):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"There is no {method} here")
    expected = segmenter.cut_batch(lines * 8, threads=2)
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(segmenter.cut_batch, (lines * 8, 2)).get(300) == expected


def test_a_pickle_keeps_the_dictionary_and_the_base():
    segmenter = nncorr.Segmenter(tiny_model(base="callable"), str.split)
    segmenter.add_word("|仓配送|")
    restored = pickle.loads(pickle.dumps(segmenter))
    assert restored.cut("云仓配送 中心") == segmenter.cut("云仓配送 中心")
    assert "仓配送" in restored.cut("云仓配送 中心")
