import random

import pytest

from nncorr.corpus.reading import read_corpus
from nncorr.errors import NncorrError
from nncorr.evaluation.gold import read_gold
from nncorr.runtime.segmenter import GENERAL_MODEL


@pytest.fixture
def texts():
    path = GENERAL_MODEL.with_name("example") / "test.txt"
    return [sentence.text for sentence in read_corpus(path).sentences]


def test_each_file_has_its_own_format_and_each_sentence_its_place(tmp_path):
    first, second = tmp_path / "a.txt", tmp_path / "b.csv"
    first.write_text("今天/t 好/a\n", encoding="utf-8")
    second.write_text("id,text\n1,我们 去\n", encoding="utf-8")
    for paths in ([first, second], (str(first), str(second)), iter([first, second])):
        corpus = read_gold(paths)
        assert [sentence.words() for sentence in corpus.sentences] == [["今天", "好"], ["我们", "去"]]
        assert [corpus.place(0), corpus.place(1)] == [f"{first}, line 1", f"{second}, line 2"]
    assert read_gold(corpus) is corpus
    with pytest.raises(NncorrError, match="gone.txt: no such file"):
        read_gold([str(first), "gone.txt"])


def test_sentences_in_memory_are_not_taken_for_paths():
    corpus = read_gold(["今天 好 " * 200, "我们 去\0"], "dev")
    assert (corpus.name, corpus.lines) == ("dev", [1, 2])
    with pytest.raises(NncorrError, match="^dev is empty"):
        read_gold([], "dev")


@pytest.mark.parametrize("chance", [1, 0.6], ids=["single characters", "random"])
def test_boundaries_that_are_not_words_are_refused_unless_the_format_is_named(tmp_path, texts, chance):
    draw = random.Random(0).random
    lines = ["".join(character + " " * (draw() < chance) for character in text) for text in texts]
    path = tmp_path / "gold.txt"
    path.write_text("\n".join(lines), encoding="utf-8")
    with pytest.raises(NncorrError, match="no better than chance. Line 1 was read as"):
        read_gold(path)
    assert len(read_gold(path, format="words").sentences) == len(texts)


@pytest.mark.parametrize(
    "name", ["tibetan/train.txt", "hkcancor/train.txt", "formats/evahan_head.wordslashpos.txt"]
)
def test_other_languages_pass(corpora, caplog, name):
    assert read_gold(corpora / name).sentences
    assert not caplog.messages
