import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nncorr.corpus.word_lists import Entry, parse_entry, read_dictionary, read_word_list
from nncorr.errors import NncorrError


@pytest.mark.parametrize(
    ("line", "parts", "frequency"),
    [
        ("码垛臂", ("码垛臂",), None),
        (" 和服 \t 300 ", ("和服",), 300),
        ("和服 0", ("和服",), 0),
        ("云仓 nz", ("云仓",), None),
        ("云仓 5 BRAND", ("云仓",), 5),
        ("c++ 3 nz", ("c++",), 3),
        ("A/B实验", ("A/B实验",), None),
        ("1,000", ("1,000",), None),
        ("中|将", ("中", "将"), None),
        (r"甲\|乙|丙", ("甲|乙", "丙"), None),
        ("North  Pine", ("North Pine",), None),
        ("North Pine 5 nz", ("North Pine",), 5),
        ("||", ("||",), None),
    ],
)
def test_entries(caplog, line, parts, frequency):
    assert read_dictionary(io.StringIO(f"\n{line}")) == [Entry(parts, frequency, 2)]
    assert not caplog.messages


@pytest.mark.parametrize("line", ["云仓,300", "云仓,n"])
def test_lines_that_cannot_work_get_one_warning(caplog, line):
    assert read_dictionary(io.StringIO(f"{line}\n云仓\n水泵")) == [
        Entry(("云仓",), None, 2),
        Entry(("水泵",), None, 3),
    ]
    assert len(caplog.messages) == 1
    assert f"line 1: skipped, because the rest of the file isn't a sheet, as in {line!r}" in caplog.text


PARTS = st.lists(st.text("云仓a1|", min_size=1).map("仓{}云".format), min_size=1, max_size=3).map(tuple)


@given(
    st.lists(st.tuples(PARTS, st.none() | st.integers(0, 10**9)), min_size=1),
    st.sampled_from([" ", "\t", "\u3000"]),
    st.sampled_from(["\n", "\r\n", " n\n\n"]),
    st.sampled_from(["utf-8", "utf-16", "gb18030"]),
)
def test_entries_come_back_however_they_were_saved(entries, gap, end, encoding):
    text = "\ufeff"
    for parts, frequency in entries:
        text += "|".join(part.replace("|", r"\|") for part in parts)
        text += end if frequency is None else f"{gap}{frequency}{end}"
    for file in (io.StringIO(text), io.BytesIO(text.encode(encoding))):
        assert [entry[:2] for entry in read_dictionary(file, encoding)] == entries


@given(st.lists(st.sampled_from([*"云an1²٣|\\ \t\r\n\0,;、/#\"'[]-.", "word", "9" * 30, "\n", "云"])))
def test_any_text_gives_sound_entries_or_a_message(pieces):
    try:
        entries = read_dictionary(io.StringIO("".join(pieces)))
    except NncorrError as error:
        assert str(error).startswith("the dictionary")
        return
    for entry in entries:
        assert all(part and part == " ".join(part.split()) for part in entry.parts)
        assert entry.frequency is None or 0 <= entry.frequency <= 10**18


def test_a_wrong_encoding_or_type_is_named(tmp_path):
    path = tmp_path / "terms.txt"
    path.write_text("AI\n云仓\n", encoding="gbk")
    with path.open("rb") as file, pytest.raises(NncorrError, match="terms.txt, line 2: .*gb18030"):
        read_dictionary(file)
    with path.open(encoding="utf-8") as file, pytest.raises(NncorrError, match="opened as utf-8"):
        read_dictionary(file)
    with pytest.raises(TypeError, match="path or an open file"):
        read_dictionary(["云仓"])


def test_a_word_list_has_each_word_once(tmp_path):
    path = tmp_path / "terms.txt"
    path.write_text("云仓 3\n和服 0\n云仓|配送\n", encoding="utf-8")
    assert read_word_list(path) == ["云仓", "配送"]


@pytest.mark.parametrize(("name", "count"), [("finance", 3830), ("idioms", 8519), ("medical", 18_749)])
def test_published_lists(corpora, name, count):
    entries = read_dictionary(corpora / f"wordlists/thuocl_{name}.txt")
    assert len(entries) == count
    assert all(entry.frequency is not None for entry in entries)


def test_bars_around_a_word_force_it():
    assert read_dictionary(io.StringIO("|码垛臂| 3")) == [Entry(("码垛臂",), 3, 1, forced=True)]


def written(text):
    """The entries as `part|part=frequency`, with commas between them."""
    entries = read_dictionary(io.StringIO(text))
    return ",".join("|".join(e.parts) + f"={e.frequency}" * (e.frequency is not None) for e in entries)


@pytest.mark.parametrize(
    "text",
    [
        "# 设备\n码垛臂\n\n#缺陷\n// 待查\n波浪边",
        "码垛臂\r波浪边\r",
        "词语\n码垛臂\n波浪边",
        "码垛臂、波浪边",
        "码垛臂，波浪边",
        '"码垛臂"\n"波浪边"',
        "码垛臂,,\n波浪边,,",
        "码垛臂,n\n波浪边,n",
        "码垛臂,术语\n波浪边,术语",
        "设备,码垛臂\n设备,波浪边",
        "A01,码垛臂\nA02,波浪边",
        ",word\n0,码垛臂\n1,波浪边",
        ",0\n0,码垛臂\n1,波浪边",
        "词语\t类别\n码垛臂\t设备\n波浪边\t缺陷",
        "序号;名称;价格\n1;码垛臂;0\n2;波浪边;0",
        '车间用语,,\n,,\n编号,术语,备注\n1,码垛臂,"两\n行"\n2,波浪边,',
        "码垛臂 设备\n波浪边 缺陷",
        "码垛臂 NN\n波浪边 NR",
        "码垛臂 DEVICE\n波浪边 DEFECT",
        "码垛臂/DEVICE\n波浪边/n",
        "码垛臂/DEVICE\n波浪边",
        "码垛臂(n)\n波浪边(n)",
        "码垛臂\tma duo bi\t0\n波浪边\tbo lang bian\t1",
        "# Rime\n---\nname: plant\n...\n码垛臂\tma duo bi\n波浪边",
        "码垛臂 ma'duo'bi 1\n波浪边 bo'lang'bian 1",
        "'ma'duo'bi 码垛臂\n'bo'lang'bian 波浪边",
        "```\n码垛臂\n波浪边\n```",
        "sep=;\n设备;其他\n词语;备注\n码垛臂;\n波浪边;",
        "车间用语\n,word\n0,码垛臂\n1,波浪边",
        "1. 码垛臂\n2. 波浪边",
        '[\n "码垛臂",\n "波浪边"\n]',
    ],
)
def test_layouts_without_frequencies(caplog, text):
    assert written(text) == "码垛臂,波浪边"
    assert not caplog.messages


@pytest.mark.parametrize(
    "text",
    [
        "码垛臂 nz 1024\n波浪边 nz 12 n 3",
        "码垛臂\tuserDefine\t1024\n波浪边\tn\t12",
        "码垛臂 userDefine 1024\n波浪边 userDefine 12",
        "码垛臂 1024\n波浪边\t12\tn",
        "码垛臂 1024 设备\n波浪边 11.5 缺陷",
        "word freq tag\n码垛臂 1024 n\n波浪边 12 n",
        "码垛臂/n 1024\n波浪边/n 12",
        "\ufeff词性,词频,词语\nn,1024,码垛臂\nn,12,波浪边",
        '设备名,出现次数\n码垛臂,"1,024"\n波浪边,12.0',
        "码垛臂:1024\n波浪边:12",
    ],
)
def test_layouts_with_frequencies(caplog, text):
    assert written(text) == "码垛臂=1024,波浪边=12"
    assert not caplog.messages


@pytest.mark.parametrize(
    "text",
    [
        "North Pine\nbig data\nPlan b",
        "维生素 C\n维生素 D",
        "卡拉 OK\n北京 大学\n码垛臂",
        "A/B实验\nTCP/IP\n毫克/kg\n维生素A/D",
        "#话题#\n#3\nC#",
        "12:30\n1,000",
        "一寸光阴一寸金，寸金难买寸光阴\n千里之行，始于足下",
    ],
)
def test_terms_that_look_like_fields_stay_whole(caplog, text):
    assert written(text) == text.replace("\n", ",")
    assert not caplog.messages


@pytest.mark.parametrize(
    ("text", "entries", "is_doubtful"),
    [
        ("维生素 d", "维生素 d", True),
        ("码垛臂 300 n\n维生素 d", "码垛臂=300,维生素", True),
        ("水泵 n\n云仓 nz\n非常 d", "水泵,云仓,非常", False),
        ("码垛臂\n水泵\niPhone 15", "码垛臂,水泵,iPhone 15", True),
        ("码垛臂 3\nWindows 10", "码垛臂=3,Windows=10", False),
        ("iPhone 15\t\n维生素 d\t", "iPhone 15,维生素 d", False),
        ("码垛臂\n水泵\n读书 0\nAI 0", "码垛臂,水泵,读书=0,AI=0", False),
        ("春天/SEASON\n花/n 开/v\n落 阳\nTCP/IP", "春天,花|开,落|阳,TCP/IP", False),
    ],
)
def test_the_rest_of_the_file_decides_what_a_last_field_is(caplog, text, entries, is_doubtful):
    assert written(text) == entries
    assert ("may be part of the entry" in caplog.text) == is_doubtful


@pytest.mark.parametrize(
    "text", ["", "\n# 设备\n", "词语,词频", '{"码垛臂": 3}', '<?xml version="1.0"?>\n<a>词</a>']
)
def test_a_file_without_entries_is_an_error(text):
    with pytest.raises(NncorrError, match="has no entries"):
        written(text)


def test_a_frequency_in_a_program_is_rounded_up():
    given = [0, 0.5, "300", float("inf"), 10**400]
    assert [parse_entry("云仓", number).frequency for number in given] == [0, 1, 300, 10**18, 10**18]
    for number in (-1, float("nan"), "many"):
        with pytest.raises(NncorrError, match="must be a number"):
            parse_entry("云仓", number)
