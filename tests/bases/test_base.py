import multiprocessing
import sys
import threading

import pytest
import rjieba
from hypothesis import given
from hypothesis import strategies as st

import nncorr
from nncorr.bases.base import CallableBase, align
from nncorr.errors import NncorrError

WORDS = st.lists(st.text("甲乙a1。", min_size=1, max_size=3), max_size=6)


@given(WORDS, st.data())
def test_dropped_whitespace_is_put_back(words, data):
    text = "".join(word + data.draw(st.text(" \t\n\u3000", max_size=2)) for word in words)
    aligned = align(words, text)
    assert (aligned.text, aligned.words()) == (text, words)


@pytest.mark.parametrize("words", [["新款", "A", "B"], ["新款", "AB"], ["新款 ", "", "A B"]])
def test_whitespace_in_the_text_is_a_boundary_whatever_the_base_says(words):
    assert align(words, "新款A B").words() == ["新款", "A", "B"]


@pytest.mark.parametrize(
    ("words", "theirs", "ours"),
    [
        (["买", "gpu", "吗"], "gpu吗", "GPU吗"),
        (["买", "吗"], "吗", "GPU吗"),
        (["买", "GPU"], "", "吗"),
        (["买", "GPU", "吗", "？"], "？", ""),
    ],
)
def test_changed_characters_are_an_error_that_shows_them(words, theirs, ours):
    with pytest.raises(NncorrError, match=f"they have '{theirs}' where it has '{ours}'"):
        align(words, "买GPU吗")


@pytest.mark.parametrize("answer", ["买 书", None, [("买", "v"), ("书", "n")], [["买", "书"]]])
def test_an_answer_that_is_not_a_list_of_words_is_refused(answer):
    with pytest.raises(TypeError, match="must be a list of strings"):
        CallableBase(lambda text: answer).lengths(["买书"])


def test_a_function_may_be_a_generator_and_never_sees_blank_text():
    seen = []

    def characters(text):
        seen.append(text)
        yield from text

    assert CallableBase(characters).lengths(["", " ", "买书"]).tolist() == [1] * 5
    assert seen == ["买书"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_a_child_forked_during_another_threads_call_does_not_hang():
    inside, finish = threading.Event(), threading.Event()

    def tool(text):
        if text == "等":
            inside.set()
            finish.wait()
        return [text]

    base = CallableBase(tool)
    threading.Thread(target=base.lengths, args=[["等"]]).start()
    inside.wait()
    child = multiprocessing.get_context("fork").Process(target=base.lengths, args=[["好"]], daemon=True)
    child.start()
    finish.set()
    child.join(60)
    assert child.exitcode == 0


def test_a_model_fitted_over_a_function_needs_it_again(example, tmp_path):
    fitted = nncorr.fit(example / "test.txt", recipe="cc", base=rjieba.cut)
    fitted.save(tmp_path / "model.nncorr")
    text = "今天下午重启了三台服务器"
    alone = nncorr.load(tmp_path / "model.nncorr")
    with pytest.raises(NncorrError, match="base=function"):
        alone.cut(text)
    assert alone.correct(rjieba.cut(text)) == fitted.cut(text)
    assert nncorr.load(tmp_path / "model.nncorr", base=rjieba.cut).cut(text) == fitted.cut(text)
