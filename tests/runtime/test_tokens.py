"""The kernels that make Python objects count references by hand."""

import gc
import sys
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny_models import TEXTS

import nncorr
from nncorr.runtime.output.tokens import RECENT, tokens, tokens_by_text
from nncorr.text.characters import code_points, from_code_points

TEXT = "𠮷田的 GPU 坏了，换一块要三千元。"


@pytest.fixture(scope="module")
def general():
    return nncorr.load()


@pytest.fixture(params=["cut", "tokenize", "cut_batch"])
def call(request, general):
    method = getattr(general, request.param)
    return (lambda text: method([text, text])[1]) if request.param == "cut_batch" else method


@pytest.mark.parametrize("copies", [1, 100])
def test_nothing_is_leaked_or_freed_twice(call, general, copies):
    text = TEXT * copies
    (shared,) = general.cut("。")

    def counts():
        for _ in range(200):
            call(text)
        gc.collect()
        sys._clear_type_cache()  # it keeps names that NumPy makes anew in each call
        return sys.getallocatedblocks(), sys.getrefcount(text), sys.getrefcount(shared)

    (blocks, *references), (later_blocks, *later_references) = counts(), counts()
    assert later_references == references
    assert later_blocks - blocks < 100


def test_the_garbage_collector_is_left_as_it_was(call):
    gc.disable()
    try:
        call(TEXT)
        assert not gc.isenabled()
    finally:
        gc.enable()
    call(TEXT)
    assert gc.isenabled()


@pytest.mark.parametrize("text", ["", "好", "天气", TEXT])
def test_a_subclass_of_str_gives_plain_strings(call, general, text):
    class Marked(str):
        pass

    assert call(Marked(text)) == call(text)
    assert all(type(word) is str for word in general.cut(Marked(text)))


@given(texts=st.lists(TEXTS), data=st.data())
def test_shared_strings_are_the_slices_themselves(texts, data):
    joined = "\n".join(texts)
    flags = st.lists(st.booleans(), min_size=len(joined) + 1, max_size=len(joined) + 1)
    gaps, start, expected = np.array(data.draw(flags), np.uint8), 0, []
    for text in texts:
        edges = [end for end in range(len(text) + 1) if end in (0, len(text)) or gaps[start + end]]
        expected.append([(text[first:end], first, end) for first, end in pairwise(edges)])
        start += len(text) + 1
    assert tokens_by_text(texts, code_points(joined), gaps, offsets=True) == expected


def test_more_words_than_are_kept_come_out_right_and_are_let_go():
    def blocks_after(seed):
        codes = np.random.default_rng(seed).integers(0x4E00, 0x9FFF, 20 * len(RECENT), np.uint32)
        text = from_code_points(codes)
        assert "".join(tokens(text, (np.arange(len(text) + 1) % 2 == 0).view(np.uint8))) == text
        return sys.getallocatedblocks()

    assert abs(blocks_after(0) - blocks_after(1)) < 1000
