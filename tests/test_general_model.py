"""The shipped model, on text as people type it."""

import re
from pathlib import Path

import nncorr
from nncorr.runtime.model_file import GENERAL_MODEL
from nncorr.training.options import FAST_START


def everyday_failures(cut):
    lines = (Path(__file__).parent / "everyday.txt").read_text("utf-8").splitlines()
    marked = [line for line in lines if not line.startswith("#")]
    return [line for line in marked if not passes(line, cut)], len(marked)


def passes(line, cut):
    def offset(position):
        return len(re.sub(r"[][|]", "", line[:position]))

    words = cut(re.sub(r"[][|]", "", line))
    ends = {len("".join(words[:count])) for count in range(len(words))}
    inside = [range(offset(word.start()) + 1, offset(word.end())) for word in re.finditer(r"\[.+?]", line)]
    splits = {offset(bar.start()) for bar in re.finditer(r"\|", line)}
    return splits <= ends and all(ends.isdisjoint(gaps) for gaps in inside)


def test_most_everyday_sentences_come_out_right():
    failures, total = everyday_failures(nncorr.load().cut)
    assert len(failures) < 0.2 * total, failures


def test_both_scripts_get_the_same_words():
    segmenter = nncorr.load()
    simplified, traditional = "他看着窗外，发现图书馆已经关门了。", "他看著窗外，發現圖書館已經關門了。"
    assert list(map(len, segmenter(simplified))) == list(map(len, segmenter(traditional)))
    assert "圖書館" in segmenter(traditional)


def test_it_needs_no_base_and_is_small():
    assert nncorr.load().model.base == "none"
    assert GENERAL_MODEL.stat().st_size + FAST_START.stat().st_size < 12e6
