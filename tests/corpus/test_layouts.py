"""Labelled files as people have them: inside sheets and XML, with ids, or in layouts that no reader knows."""

import csv
import io
import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nncorr.corpus.reading import as_corpus, read_corpus
from nncorr.errors import NncorrError

SENTENCES = [
    line.split()
    for line in [
        "夜班 发现 两 台 水泵 漏油 。",
        "维修 人员 已经 更换 密封圈 。",
        "明天 上午 继续 观察 压力 变化 。",
        "值班 人员 记录 了 这 次 故障 。",
        "备件 下午 送 到 车间 。",
        "请 通知 质检 部门 复查 。",
    ]
]


def written(line, head="", foot=""):
    """`line` is a template, in which n is the sentence's number and spaced its words."""
    lines = [
        line.format(n=n, raw="".join(words), spaced=" ".join(words), words=words, odd=n % 2, far=n * n * 7)
        if isinstance(line, str)
        else line(words)
        for n, words in enumerate(SENTENCES, 1)
    ]
    return [*head.splitlines(), *lines, *foot.splitlines()]


def each(template, separator=" "):
    return lambda words: separator.join(map(template.format, words))


def words_of(lines, **options):
    return [sentence.words() for sentence in as_corpus(lines, "in", **options).sentences]


@pytest.mark.parametrize(
    ("line", "head", "foot"),
    [
        ("{n},{spaced}", "id,text", ""),
        ("{far},{spaced}", "", ""),
        ("doc-{far}\t{spaced}", "", ""),
        ("{raw}\t{spaced}", "原文\t分词", ""),
        ("{raw}\t{spaced}", "", ""),
        ("{spaced};{raw};好评", "切好的;未切的;情感", ""),
        ("{spaced}\t{odd}", "", ""),
        ("体育\t{spaced}", "", ""),
        ('{n},{raw},"{words}"', "第一批 标注,,\n,,\n,句子,结果", ",,"),
        ("{raw},夜 班 发现,{spaced}", "text,jieba,gold", ""),
        ('"{spaced}"', "", ""),
        ('"{spaced}"', '""', '""'),
        ("{spaced},,", "", ""),
        ("{spaced}", "分词结果", ""),
        ("{n}. {spaced}", "", ""),
        ("{n}\t{spaced}", "", ""),
        ("{spaced} {n}", "", ""),
        ("20310203-02-005-00{odd} {spaced}", "", ""),
        ("<S ID={n}>\n{spaced}\n</S>", "<DOC>\n<DOCID>A1</DOCID>\n<DATE>2031-02-03</DATE>", "</DOC>"),
        ('<seg id="{n}">{spaced}</seg>', '<?xml version="1.0"?>\n<doc>', "</doc>"),
        ("<s> {spaced} </s>", "", ""),
        (each('<w pos="n">{}</w>', ""), "<text>", "</text>"),
        ("{words},", "", ""),
        (lambda words: "[" + each("pair('{}', 'n')", ", ")(words) + "]", "", ""),
        (each("{}", "|"), "", ""),
        (each("{}", "｜"), "", ""),
        (lambda words: "|" + each("{}|", "")(words), "", ""),
        (each("{}(VC2)[+nom]", "\u3000"), "", ""),
        (each("{}{{yin1}}/n"), "", ""),
        (lambda words: "7\t" + each("{}_NN")(words), "", ""),
    ],
)
def test_layouts_that_are_read(caplog, line, head, foot):
    assert words_of("\n".join(written(line, head, foot)).split("\n")) == SENTENCES
    assert not caplog.messages


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{raw} => {spaced}", "their text twice"),
        (each("{}|n"), "tag or mark attached, as in '夜班|n'"),
        (each("{}:NN"), "tag or mark attached"),
        (each("{}（名）"), "tag or mark attached"),
        (each("【{}】"), "tag or mark attached"),
        (each("(NN {})"), "tag or mark attached"),
        (each("{} n"), "words are tags"),
        (lambda words: "".join(words) + " B E" * len(words), "words are tags"),
        (each("{}", "+"), "'\\+' seems to separate"),
        (each("{}", ","), "',' seems to separate"),
        ("__label__{odd} {spaced}", "start with an id, a label or markup"),
        ("[CLS] {spaced} [SEP]", "start with"),
        ("A{far}x {spaced}", "start with"),
        ("{odd} {spaced}", "start with"),
        ("{spaced} pos", "end with"),
    ],
)
def test_other_layouts_are_refused_with_the_first_sentence(line, cause):
    with pytest.raises(NncorrError, match=f"{cause}.*Line 1 was read as .*夜班.*--corpus-format words"):
        words_of(written(line))


def test_naming_the_format_overrides_the_check_and_keeps_every_word():
    for line in ("{odd} {spaced}", "{n} {spaced}", "{far}\t{spaced}"):
        assert words_of(written(line), format="words") == [text.split() for text in written(line)]


@pytest.mark.parametrize(
    "line",
    [
        "203{n} 年 {spaced}",
        "{n} 、 {spaced}",
        "2031-02-0{n} {spaced}",
        "ERROR {spaced}",
        "{spaced} , 好 的",
        "“ {spaced} ”",
        '" {spaced} "',
        "{spaced} We need to check the pump {n} before it fails",
        each("{}", "\t"),
    ],
)
def test_regular_text_is_not_mistaken_for_a_layout(line):
    assert words_of(written(line)) == [text.split() for text in written(line)]


WORDS = st.lists(st.sampled_from(["水泵", "漏", "PLC", ",", '"', ";", "3.5", "。"]), max_size=4)


@given(st.lists(WORDS, min_size=1, max_size=4), st.sampled_from(",;\t"), st.booleans(), st.booleans())
def test_words_survive_a_sheet(endings, delimiter, has_header, quote_all):
    sentences = [["夜班", "发现", "两", "台", *ending] for ending in endings]
    file = io.StringIO()
    writer = csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL)
    writer.writerows([["id", "words"]] * has_header + [[n, " ".join(s)] for n, s in enumerate(sentences)])
    assert words_of(file.getvalue().splitlines()) == sentences


def test_a_sheet_says_what_was_read_and_keeps_its_lines(tmp_path, caplog):
    path = tmp_path / "gold.csv"
    path.write_text('id,words\n1,"今天 好\n我们 去"\n2,\n3,他 说 , 好\n', encoding="utf-8-sig")
    with caplog.at_level(logging.INFO):
        corpus = read_corpus(path)
    assert [sentence.text for sentence in corpus.sentences] == ["今天好我们去", "他说,好"]
    assert corpus.lines == [2, 5]
    assert caplog.messages == [
        f"{path}, line 4: left out, because column 2 is empty.",
        f"Read {path} as sheet (column 2 (words) of 2, between commas; as words): 2 sentences",
    ]


def test_a_header_alone_is_no_sentence():
    with pytest.raises(NncorrError, match="is empty"):
        words_of(["原文\t分词"])


def test_a_sheet_with_two_segmentations_must_say_which_is_gold():
    with pytest.raises(NncorrError, match="columns 1 and 2 each hold segmented text"):
        words_of(written("{spaced}\t{spaced}"))


@pytest.mark.parametrize(
    "raw",
    [["今天还没有人整理，等下周再说。"], ["好的。"], ["今天的巡检记录还没有人整理"], ["红色连衣裙女"] * 3],
)
def test_unsegmented_lines_are_left_out(caplog, raw):
    lines = [*raw, *written("{spaced}")]
    corpus = as_corpus(lines, "in")
    assert [sentence.words() for sentence in corpus.sentences] == SENTENCES
    assert "left out, because the text looks unsegmented" in caplog.text
    assert as_corpus(lines, "output", gold=False).without(corpus.left_out).lines == corpus.lines
    assert as_corpus([line.split() for line in lines], "in").lines == corpus.lines


def test_a_rare_line_of_one_long_name_is_kept():
    lines = ["中华人民共和国财政部", *written("{spaced}") * 10]
    assert len(words_of(lines)) == len(lines)
