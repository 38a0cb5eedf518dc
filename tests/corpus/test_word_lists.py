import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nncorr.corpus.word_lists import Entry, read_dictionary, read_word_list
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


@pytest.mark.parametrize("line", ["云仓,300"])
def test_lines_that_cannot_work_get_one_warning(caplog, line):
    assert read_dictionary(io.StringIO(f"{line}\n云仓\n{line}")) == [Entry(("云仓",), None, 2)]
    assert len(caplog.messages) == 1
    assert f"lines 1, 3: skipped 2 entries, such as {line!r}" in caplog.text


PARTS = st.lists(st.text("云仓a1/|", min_size=1), min_size=1, max_size=3).map(tuple)


@given(
    st.lists(st.tuples(PARTS, st.none() | st.integers(0, 10**9))),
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


@given(st.text("云a1²٣|\\ \t\n,"))
def test_no_part_is_empty_or_ends_in_a_space(text):
    for entry in read_dictionary(io.StringIO(text)):
        assert all(part and part == part.strip() for part in entry.parts)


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
