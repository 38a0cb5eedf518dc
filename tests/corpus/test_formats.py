import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nncorr.corpus.formats import FORMATS
from nncorr.corpus.reading import as_corpus, read_corpus
from nncorr.errors import NncorrError
from nncorr.text.segmentation import Segmentation


def bmes(word):
    return "S" if len(word) == 1 else "B" + "M" * (len(word) - 2) + "E"


def columns(words, tags):
    return "".join(f"{c}\t{tag}\n" for word in words for c, tag in zip(word, tags(word), strict=True))


def conllu(words):
    return "# a comment\n" + "".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(words, 1))


WRITERS = [
    ("words", " ".join),
    ("words", "\u3000".join),
    ("words", "\t".join),
    ("slashes", " / ".join),
    ("slashes", "/ ".join),
    ("bars", " | ".join),
    ("word(pos)", lambda words: "\u3000".join(f"{word}(Na)" for word in words)),
    ("lists", repr),
    ("lists", json.dumps),
    ("lists", lambda words: repr([(word, "n") for word in words])),
    ("word/pos", lambda words: "  ".join(f"{word}/n" for word in words)),
    ("word_pos", lambda words: " ".join(f"{word}_NN" for word in words)),
    ("columns", lambda words: columns(words, bmes)),
    ("columns", lambda words: columns(words, lambda word: "B" + "I" * (len(word) - 1))),
    ("conllu", conllu),
    ("jsonl", lambda words: json.dumps({"id": 1, "text": "".join(words), "words": words})),
    ("partial", lambda words: "|".join("-".join(word) for word in words)),
]
SENTENCES = [
    ["今天", "先", "做", "A/B实验", "再", "看", "结果", "。"],
    ["请", "把", "user_id", "和", "日期", "发", "给", "New", "York", "的", "同事"],
    ["1", "2", "号", "占", "1/2", "，", "用", "/", "或", "_", "或", "|", "或", "-", "分开", "#"],
]
WORD = st.text("今天气好𠀀、aB1/_|-#", min_size=1, max_size=4).filter(lambda w: w == "/" or w[-1] != "/")


def read(text, **options):
    return as_corpus(text.split("\n"), "in", **options)


def words_of(text, **options):
    return [sentence.words() for sentence in read(text, **options).sentences]


@pytest.mark.parametrize(("format", "write"), WRITERS)
@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n"), ("\n\n", " \n")])
def test_each_format_is_recognised_however_it_was_saved(tmp_path, format, write, start, end):
    path = tmp_path / "in"
    path.write_bytes((start + "\n\n".join(map(write, SENTENCES)).strip().replace("\n", end)).encode())
    corpus = read_corpus(path)
    assert corpus.format == format
    assert corpus.sentences == [Segmentation.from_gold(words) for words in SENTENCES]


def test_every_format_has_a_writer_here():
    assert {format for format, _ in WRITERS} == set(FORMATS) - {
        "sheet",
        "xml",
    }  # those are in test_layouts.py


@given(st.sampled_from(WRITERS), st.lists(st.lists(WORD, max_size=5), max_size=4), st.booleans())
def test_words_survive_every_format(writer, sentences, gold):
    format, write = writer
    sentences = [["我们", "去", "公园", "走走"] * 25, *filter(None, sentences)]
    assert words_of("\n".join(map(write, sentences)), format=format, gold=gold) == sentences


@given(st.sampled_from(WRITERS), st.lists(st.lists(st.text("今天好、", min_size=1, max_size=3), min_size=1)))
def test_chinese_is_recognised_in_every_format(writer, sentences):
    format, write = writer
    corpus = read("\n".join(write(["我们", "去", *words]) for words in sentences) or write(["我们", "去"]))
    assert corpus.format == format


PIECES = [
    *'今天好 \t\n/_|-\\#1BESn[]{}(),;?"\r\0\ufeff\ud800',
    "'",
    "<s>",
    "</s>",
    "text",
    '{"words":',
    "\t_\t_\t_\t_",
]


@given(st.lists(st.sampled_from(PIECES)), st.sampled_from([None, *FORMATS]), st.booleans())
def test_any_text_gives_sound_sentences_or_a_message(pieces, format, gold):
    try:
        corpus = read("".join(pieces), format=format, gold=gold)
    except NncorrError as error:
        assert str(error).startswith("in")
        return
    assert corpus.lines == sorted(corpus.lines)
    for sentence in corpus.sentences:
        assert len(sentence.gaps) == len(sentence.text) + 1
        assert sentence.gaps[0] == sentence.gaps[-1] == 1
        assert "".join(sentence.words()) == "".join(sentence.text.split()) != ""


@pytest.mark.parametrize(
    ("text", "format", "words"),
    [
        ("我们/用/Python", "slashes", "我们 用 Python"),
        ("我们/用///分开/", "slashes", "我们 用 / 分开"),
        ("我们/ 用/  / Python", "slashes", "我们 用 Python"),
        ("TCP/IP A/B 协议", "words", "TCP/IP A/B 协议"),
        ("是 / 否 都 可以", "words", "是 / 否 都 可以"),
        ("我 选 B", "words", "我 选 B"),
        ("1\t号\t线\t从\t东\t到\t西\t开", "words", "1 号 线 从 东 到 西 开"),
        ("[云仓/nz 公司/n]nt 用/v [/w 号/n ]/w", "word/pos", "云仓 公司 用 [ 号 ]"),
        ("今天/t  /x 很/d 好/a ,/,", "word/pos", "今天 很 好 ,"),
        ("今 x B-NT\n天 x E-NT\n\u3000 S\n好 x S-VA", "columns", "今天 好"),
        ("今 b\n天 i\n气 e\n好 s", "columns", "今天气 好"),
        ('{"text": " 𠀀 天", "words": ["𠀀", "天"], "offsets": [[1, 3], [4, 5]]}', "jsonl", "𠀀 天"),
        ('{"words": ["今天", " ", "好"]}', "jsonl", "今天 好"),
        ("今-天/t|\\||好/a", "partial", "今天 | 好"),
        ("今-天|\\|好", "partial", "今天 \\ 好"),
        ("a-b|c", "partial", "ab c"),
    ],
)
def test_awkward_files(text, format, words):
    assert (read(text).format, words_of(text)) == (format, [words.split()])


def test_conllu_keeps_surface_tokens_and_needs_no_blank_lines():
    rows = ["1-2\tdel", "1\tde", "2\tel", "2.1\t是", "3\t好", "1\t今天", "2\t好"]
    corpus = read("\n".join(row + "\t_" * 8 for row in rows))
    assert [sentence.words() for sentence in corpus.sentences] == [["del", "好"], ["今天", "好"]]
    assert corpus.lines == [1, 6]


def test_jsonl_may_leave_gaps_unlabelled_and_loses_no_line():
    corpus = read('{"words": ["检修", "电机"], "unknown": [1]}\n{"words": ["今天天气很好，我们去公园。"]}')
    assert corpus.sentences[0].gaps.tolist() == [1, 2, 1, 0, 1]
    assert corpus.lines == [1, 2]


def test_jsonl_keeps_the_spaces_of_its_text():
    assert read('{"text": "今天\\t好 ", "words": ["今天", "好"]}').sentences[0].text == "今天\t好 "


@pytest.mark.parametrize(
    ("line", "text", "gaps"),
    [
        ("今-天|天 气 好", "今天天气好", "101221"),
        ("  今-天 好  ", "今天好", "1021"),
        ("今-天|天?气 好", "今天天气好", "101221"),
        ("今?天-好|?", "今天好?", "12011"),
        ("今-天|", "今天", "101"),
        ("今 ||- 好", "今|-好", "12121"),
        ("a|b 今-天", "a b今天", "111201"),
        ("今   天 气|好", "今 天气好", "111211"),
        ("今 天 好", "今天好", "1221"),
    ],
)
def test_partial_labels(line, text, gaps):
    sentence = read(f"{line}\n我-们|去").sentences[0]
    assert (sentence.text, "".join(map(str, sentence.gaps))) == (text, gaps)


@given(st.lists(st.tuples(st.sampled_from("-| "), st.sampled_from("今天|-/"))))
def test_partial_labels_come_back_among_full_sentences(cells):
    marks, characters = [mark for mark, _ in cells], [character for _, character in cells]
    corpus = read("我们 去 公园\n" * 9 + "好|的" + "".join(map("".join, cells)))
    assert corpus.sentences[0].words() == ["我们", "去", "公园"]
    assert corpus.sentences[-1].text == "好的" + "".join(characters)
    assert corpus.sentences[-1].gaps.tolist() == [1, 1, *map("-| ".index, marks), 1]


def test_a_hyphen_between_digits_is_not_a_partial_label():
    assert words_of("我们 去 公园\n1-2 天") == [["我们", "去", "公园"], ["1-2", "天"]]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("占/了/1/2/的/地方", "line 1: a slash between"),
        ("今天/t 很/d 好/a\n占/v 1/2", "line 2: words with no /TAG"),
        ("我们 去 公园\n今-天|好\n我 爱 你", "line 3: read as partial"),
        ("我们 去 公园\n京-沪 线", "line 2: read as partial"),
        (
            "我们 去 公园\n" * 9 + "今天天气很好，我们去公园。",
            "line 10: left out, because the text looks unsegmented",
        ),
    ],
)
def test_doubtful_lines_get_one_warning(caplog, text, warning):
    read(text)
    assert len(caplog.messages) == 1
    assert warning in caplog.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("今天/名词 天气/名词 很/副词 好/形容词 啊/助词", "as many slashes as spaces"),
        ("今天 很 好 ， 我们 去 公园\n今天_NT 很_AD 好_VA", "line 2: here the words have tags"),
        ('今天 好\n今天 好\n{"words": ["今天"]}', "line 3: here the text is JSON"),
        ("['今天', '好']\n['今天', '好']\n['今天', 好]", "line 3: expected a list of words"),
        ('{"text": "今天", "label": [[0, 2, "W"]]}', "the keys are .'text', 'label'.. Spans"),
        ('{"words": ["今天"], "unknown": [2]}', "from 1 to 1"),
        ("今0\tO\n天1\tO\n" * 3, "a table"),
        ("今/B 天/E 好/S", "places in a word"),
        ("今天\tNT\n" * 5, "a table"),
        ("B\t今\nE\t天\n" * 3, "a table"),
        ('"今"\t"B"\n"天"\t"E"\n' * 3, "a table"),
        ("今 O\n天 O\n京 B-LOC", "line 1: expected a character"),
        ("今 B\n天 E\n好\n的 S", "line 3: expected a character"),
        ("今 B\n天 B\n好 E", "line 2: B comes before"),
        ("今 S\n天 E", "line 2: E continues"),
        ("今 B\n天 E\n好 B", "line 3: the sentence ends"),
        (conllu(["今天", "很", "好"]) + "啊", "line 5: expected CoNLL-U"),
        ('{"text": "今天好", "words": ["今天", "坏"]}', "line 1: the next word is '坏'"),
        ('{"text": "今天好", "words": ["今天"]}', "no word covers '好'"),
        ('{"text": "今天好"}', 'under "words"'),
        ('{"text": 1, "words": []}', "isn't a string"),
        ('[\n  {\n    "words": ["今天", "好"]\n  }\n]', "line 1: not JSON"),
        pytest.param('{"words": ' + "[" * 100_000, "not JSON", id="deep"),
        ("今-天|好\n今-天|天气|好", "line 2: a mark is missing or doubled near column 6"),
    ],
)
def test_broken_files_are_refused_with_the_cause(text, cause):
    with pytest.raises(NncorrError, match=cause):
        read(text)
