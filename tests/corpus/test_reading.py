import logging

import pytest

from nncorr.corpus.reading import as_corpus, read_corpus
from nncorr.errors import NncorrError
from nncorr.text.segmentation import Segmentation


def test_a_file_is_named_with_its_format_and_lines(tmp_path, caplog):
    path = tmp_path / "gold.txt"
    path.write_text("今天/t 好/a\n\n\ufeff我们/r 去/v\n", encoding="gb18030")
    with caplog.at_level(logging.INFO):
        corpus = as_corpus(str(path), "unused", encoding="gb18030")
    assert (corpus.name, corpus.lines) == (str(path), [1, 3])
    assert corpus.sentences[1].words() == ["我们", "去"]
    assert caplog.messages == [f"Read {path} as word/pos: 2 sentences"]
    assert read_corpus(path, "words", "gb18030").sentences[0].words() == ["今天/t", "好/a"]
    assert as_corpus(corpus, "unused") is corpus


def test_an_unknown_format_lists_the_known_ones():
    with pytest.raises(NncorrError, match="Choose from: words, slashes"):
        as_corpus(["今天 好"], "train", "csv")


def test_only_gold_gets_spaces_back():
    assert as_corpus(["New York 好"], "train").sentences[0].text == "New York好"
    assert as_corpus(["New York 好"], "output", gold=False).sentences[0].text == "NewYork好"


def test_sentences_in_memory_may_take_any_form():
    sentence = Segmentation.from_words(["今天", "好"])
    corpus = as_corpus(iter([["今天", "好"], [], "今天 好", ("今天", "", "好"), sentence]), "train")
    assert (corpus.name, corpus.sentences, corpus.lines) == ("train", [sentence] * 4, [1, 3, 4, 5])


@pytest.mark.parametrize("source", [None, b"train.txt", [None], [["今天", 1]], [[("今天", "t")]]])
def test_other_types_are_refused(source):
    with pytest.raises(TypeError, match="^train"):
        as_corpus(source, "train")


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([], "is empty"),
        (["", " "], "is empty"),
        (["今天很好", "我们去"], "no line has a boundary"),
        (["今天天气很好，我们带上 iPad 一起去公园里走一走。", "好 的"], "too long to be words"),
        (["ก" * 40 + " " + "ข" * 40], "too long to be words"),
    ],
)
def test_gold_must_be_segmented_but_a_tools_output_need_not(lines, cause):
    with pytest.raises(NncorrError, match=f"^train .*{cause}"):
        as_corpus(lines, "train")
    assert len(as_corpus(lines, "output", gold=False).sentences) == sum(bool(line.strip()) for line in lines)


@pytest.mark.parametrize("line", ["见 https://example.com/" + "a" * 200, "中华人民共和国 成立", "今-天 好"])
def test_long_words_and_few_labels_are_still_gold(line):
    assert len(as_corpus([line], "train").sentences) == 1


@pytest.mark.parametrize(
    ("name", "format", "sentences", "words"),
    [
        ("formats/as_gold_head.utf8", "words", 400, 3198),
        ("formats/cityu_test_gold.utf8", "words", 1492, 40_936),
        ("formats/evahan_head.wordslashpos.txt", "word/pos", 292, 5516),
        ("formats/pku_test_gold.utf8", "words", 1944, 104_372),
        ("formats/zh_cfl-ud-test.conllu", "conllu", 451, 7256),
        ("zx/train.zhuxian.wordpos", "word_pos", 2373, 67_648),
        ("zx/dev.zhuxian.wordpos", "word_pos", 788, 20_393),
        ("zx/test.zhuxian.wordpos", "word_pos", 1394, 34_355),
    ],
)
def test_published_files(corpora, caplog, name, format, sentences, words):
    corpus = read_corpus(corpora / name)
    assert (corpus.format, len(corpus.sentences)) == (format, sentences)
    assert sum(len(sentence.words()) for sentence in corpus.sentences) == words
    assert not caplog.messages


@pytest.mark.parametrize(
    "folder", ["fin", "hkcancor", "med", "msr", "pku", "tibetan", "ud_gsd", "ud_gsdsimp"]
)
def test_plain_corpora_lose_no_word(corpora, caplog, folder):
    paths = [path for part in ("train", "dev", "test") for path in (corpora / folder).glob(f"{part}.txt")]
    assert paths
    for path in paths:
        words = [word for sentence in read_corpus(path).sentences for word in sentence.words()]
        assert words == path.read_text("utf-8").replace("\n\ufeff", "\n").split()
    assert not caplog.messages


def test_other_forms_of_a_corpus_read_the_same(corpora):
    columns = read_corpus(corpora / "formats/amttl_forum_dev.bmes.txt")
    assert columns.sentences == read_corpus(corpora / "med/dev.txt").sentences
    path = corpora / "formats/pku_test_gold.cp936.txt"
    with pytest.raises(NncorrError, match="line 1: .*gb18030"):
        read_corpus(path)
    assert read_corpus(path, encoding="cp936").sentences == read_corpus(corpora / "pku/test.txt").sentences


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("formats/sogou_10.gbk.txt", "gbk"), ("zx/raw.txt", "utf-8"), ("fin/raw.txt", "utf-8")],
)
def test_raw_text_is_refused(corpora, name, encoding):
    with pytest.raises(NncorrError, match="looks unsegmented"):
        read_corpus(corpora / name, encoding=encoding)
