"""The kernels that make Python objects count references by hand."""

import gc
import sys

import pytest

import nncorr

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
