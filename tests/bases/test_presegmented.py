import pytest
import rjieba

import nncorr
from nncorr.bases.presegmented import Presegmented
from nncorr.corpus.reading import as_corpus
from nncorr.errors import NncorrError
from nncorr.runtime.open_base import base_segmentations


@pytest.fixture(scope="module")
def gold(example):
    return example / "test.txt"


@pytest.fixture(scope="module")
def output(gold):
    """jieba's words for the gold sentences, last sentence first."""
    sentences = as_corpus(gold, "gold", None, "utf-8").sentences
    return [" ".join(rjieba.cut(sentence.text)).split() for sentence in reversed(sentences)]


def test_lines_are_matched_by_text_whitespace_aside():
    base = Presegmented(
        as_corpus([["新", "款AB"], ["下", "雨了"]], "presegmented", None, "utf-8", gold=False)
    )
    found = base_segmentations(base, ["下雨了", "", "新款A B", "下雨了"])
    assert [line.words() for line in found] == [["下", "雨了"], [], ["新", "款A", "B"], ["下", "雨了"]]


def test_a_tools_output_in_any_order_gives_the_model_that_the_tool_gives(gold, output):
    from_file = nncorr.fit(gold, recipe="cc", presegmented=output)
    from_tool = nncorr.fit(gold, recipe="cc", base=rjieba.cut)
    assert (from_file.model.scorer.weights == from_tool.model.scorer.weights).all()
    found = nncorr.evaluate(gold, from_file, presegmented=output)
    assert found.model_sentences == nncorr.evaluate(gold, from_tool).model_sentences
    with pytest.raises(NncorrError, match="--presegmented"):
        from_file.cut("今天下雨")


def test_a_missing_sentence_is_an_error_that_names_its_line(gold, output, tmp_path):
    path = tmp_path / "tool.txt"
    path.write_text("\n".join(map(" ".join, output[:-2] + output[-1:])), encoding="utf-8")
    with pytest.raises(NncorrError, match=r"test\.txt, line 2: .* is missing from .*tool\.txt"):
        nncorr.fit(gold, recipe="cc", presegmented=path)
