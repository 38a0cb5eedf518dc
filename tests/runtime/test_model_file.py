import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_models import tiny_model

import nncorr
from nncorr.corpus.word_lists import read_dictionary
from nncorr.errors import NncorrError
from nncorr.runtime.description import describe, lines
from nncorr.runtime.entries import Entries
from nncorr.runtime.learnt import learnt_by
from nncorr.runtime.model import MAX_NESTING
from nncorr.runtime.model_file import FORMAT, model_bytes, read_model, write_model

# A network with word lists, over a CRF, over a one-way network with placeholders. The weights are random.
# Never write these two files again: they stand for the models that users already have.
FORMAT_1 = Path(__file__).with_name("format1.nncorr")
ANSWERS = json.loads(FORMAT_1.with_suffix(".json").read_bytes())
with zipfile.ZipFile(FORMAT_1) as archive:
    MEMBERS_1 = {name: archive.read(name) for name in archive.namelist()}

# The same model in today's format, with entries of every kind.
ENTRIES = Entries.of(read_dictionary(io.StringIO("|云仓|\n配送|中心\n5g\n一丝 3\n不苟 0\n心 5g模组")))
FILE = model_bytes(replace(read_model(FORMAT_1), dictionary=ENTRIES, corrections=ENTRIES))
with zipfile.ZipFile(io.BytesIO(FILE)) as archive:
    MEMBERS = {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged") / "bad.nncorr"


def write(path, members, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, data in members.items():
            archive.writestr(name, data)


def edited(place, value):
    """The members, with one value of the header replaced."""
    header = part = json.loads(MEMBERS["model.json"])
    for key in place[:-1]:
        part = part[key]
    part[place[-1]] = value
    return MEMBERS | {"model.json": json.dumps(header)}


def places(value, place=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*place, key), item
            yield from places(item, (*place, key))


PLACES = dict(places(json.loads(MEMBERS["model.json"])))


def is_refused_or_works(path):
    text = "云仓配送中心 ５G一丝不苟"
    try:
        segmenter = nncorr.load(path)
        words = segmenter.cut(text)
    except NncorrError:
        return
    assert "".join(words) == text
    assert [word for word, _ in segmenter.confidence(text)] == words
    facts = json.loads(json.dumps(describe(segmenter.model)))
    assert all(line.isprintable() for line in lines(facts))


def test_a_format_1_file_gives_the_answers_that_it_always_did():
    model = read_model(FORMAT_1)
    assert learnt_by(model).count(ANSWERS[0]) == 1
    for answers in ANSWERS:
        for text, expected in answers.items():
            assert nncorr.Segmenter(model).confidence(text) == [
                (word, pytest.approx(chance, abs=0.01)) for word, chance in expected
            ]
        model = model.base_model


def test_writing_what_was_read_gives_the_same_contents(path):
    write_model(read_model(FORMAT_1), path)
    with zipfile.ZipFile(path) as archive:
        arrays = {archive.read(name) for name in archive.namelist()}
    assert arrays > {data for name, data in MEMBERS_1.items() if name != "model.json"}
    path.write_bytes(FILE)
    assert model_bytes(read_model(path)) == FILE


@pytest.mark.parametrize("data", [b"", b"PK", "今天 下雨\n".encode(), b"\x80\x04cos\nsystem\n."])
def test_a_foreign_file(path, data):
    path.write_bytes(data)
    with pytest.raises(NncorrError, match="bad.nncorr is not an nncorr model"):
        nncorr.load(path)


def test_a_missing_file_or_a_folder(tmp_path):
    for wrong in (tmp_path, tmp_path / "none"):
        with pytest.raises(NncorrError, match="Give a model written by"):
            nncorr.load(wrong)


@pytest.mark.parametrize(
    "header", ["", "[]", "{}", '{"format": 1}', '{"format": 1, "model": 3}', "[" * 100_000], ids=range(6)
)
def test_a_zip_that_holds_no_model(path, header):
    write(path, {"model.json" if header else "other": header})
    with pytest.raises(NncorrError, match="not an nncorr model"):
        read_model(path)


def test_a_newer_file_says_to_upgrade_whatever_else_it_holds(path):
    write(path, {"model.json": json.dumps({"format": FORMAT + 1})})
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("weights", bytes(100))
    with pytest.raises(NncorrError, match=f"format {FORMAT + 1}.*Upgrade"):
        read_model(path)


def test_compressed_contents_are_never_unpacked(path):
    write(path, MEMBERS, zipfile.ZIP_DEFLATED)
    with pytest.raises(NncorrError, match="compressed"):
        read_model(path)


@given(size=st.integers(0, len(FILE) - 1))
def test_a_cut_off_file(path, size):
    path.write_bytes(FILE[:size])
    with pytest.raises(NncorrError, match="cut off"):
        read_model(path)


@given(position=st.integers(0, len(FILE) - 1), flip=st.integers(1, 255))
def test_a_changed_byte_is_noticed_or_harmless(path, position, flip):
    data = bytearray(FILE)
    data[position] ^= flip
    path.write_bytes(data)
    try:
        write_model(read_model(path), path)
    except NncorrError:
        return
    with zipfile.ZipFile(path) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == MEMBERS


STRANGERS = [
    None,
    True,
    -1,
    0,
    1,
    5,
    2**40,
    10**30,
    0.5,
    float("nan"),
    "",
    "\x1b[2J\x9b",
    "\ud800",
    "none",
    [],
    [[]],
    {},
]
BAD_ENTRIES = ["", "甲\t", " 甲", "甲\r乙", "甲" * 129]
STRANGERS += [{"type": "json", "value": value} for value in ({}, [[["base", 0]]], ["url"], {"url": "\x9b"})]


@settings(max_examples=300)
@given(
    place=st.sampled_from(list(PLACES)),
    value=st.sampled_from(STRANGERS) | st.sampled_from(list(PLACES.values())),
)
def test_any_value_anywhere_in_the_header(path, place, value):
    write(path, edited(place, value))
    is_refused_or_works(path)


@given(
    name=st.sampled_from(list(MEMBERS)),
    position=st.integers(0, 10**4),
    data=st.binary(min_size=1, max_size=4),
)
def test_any_bytes_in_an_array_with_a_right_checksum(path, name, position, data):
    member = MEMBERS[name]
    position %= len(member) + 1
    write(path, MEMBERS | {name: member[:position] + data + member[position + len(data) :]})
    is_refused_or_works(path)


@pytest.mark.parametrize(
    ("place", "value"),
    [
        (("format",), 0),
        (("format",), "1"),
        (("model", "scheme"), "uid"),
        (("model", "rules"), {"type": "json", "value": {"url": 1}}),
        (("model", "base"), "jieba"),
        (("model", "base_model"), 3),
        (("model", "trust"), -1),
        (("model", "temperature"), 0),
        (("model", "notes", "value"), json.loads('{"a":' * 100 + "1" + "}" * 100)),
        (("model", "scorer", "type"), "os.system"),
        (("model", "scorer", "window"), [2, 1]),
        (("model", "scorer", "window"), [-1, 3]),
        (("model", "scorer", "embeddings", "shape"), [2, 13]),
        (("model", "scorer", "embeddings", "shape"), [2**40, 2**20]),
        (("model", "scorer", "embeddings", "type"), "<u4"),
        (("model", "scorer", "embeddings", "type"), "|O"),
        (("model", "base_model", "scorer", "templates"), [[["character", 99]]]),
    ],
)
def test_an_impossible_header(path, place, value):
    write(path, edited(place, value))
    with pytest.raises(NncorrError, match="damaged"):
        read_model(path)


@pytest.mark.parametrize(
    ("place", "data"),
    [
        (("alphabet",), b"\0\0\x11\0" * 6),
        (("output_bias",), b"\xff" * 16),
        (("lists", 0, "codes"), b"ab\nabcdefghi\n"),
        (("lists", 0, "codes"), b"ab\ncd\nef\n"),
        (("lists", 0, "codes"), b"ab\ncd\nef"),
    ],
)
def test_impossible_contents(path, place, data):
    write(path, MEMBERS | {str(PLACES[("model", "scorer", *place, "member")]): data})
    with pytest.raises(NncorrError, match="impossible"):
        read_model(path)


@pytest.mark.parametrize(
    "text", ["甲\n" * 5, "甲\n" * 6 + "乙", *(f"{bad}\n" * 6 for bad in BAD_ENTRIES)], ids=range(7)
)
def test_impossible_entries(path, text):
    write(path, MEMBERS | {str(PLACES["model", "dictionary", "codes", "member"]): text.encode()})
    with pytest.raises(NncorrError, match="impossible dictionary entry"):
        read_model(path)


def test_a_small_model_that_would_be_huge_once_folded():
    with pytest.raises(ValueError, match="total size"):
        tiny_model(window=(2, 2), units=1, alphabet="云" * 200_000)


def test_empty_arrays_cannot_declare_huge_tables(path):
    write_model(tiny_model(), path)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    header = json.loads(members["model.json"])
    network = header["model"]["scorer"]
    network["attributes"]["shape"][2] = network["word_kernel"]["shape"][1] = 500_000
    write(path, members | {"model.json": json.dumps(header)})
    with pytest.raises(NncorrError, match="total size"):
        read_model(path)


def test_bases_count_towards_the_limits():
    large = tiny_model(window=(2, 2), units=1, alphabet="云" * 100_000)
    with pytest.raises(ValueError, match="total size"):
        replace(large, base="model", base_model=large)
    model = tiny_model()
    for _ in range(MAX_NESTING - 1):
        model = replace(model, base="model", base_model=model)
    with pytest.raises(ValueError, match="inside one another"):
        replace(model, base="model", base_model=model)


def test_a_file_cannot_name_code_to_run():
    with pytest.raises(NncorrError, match="'os.system', is not one"):
        nncorr.Segmenter(tiny_model(base="os.system")).cut("云仓")


def test_another_version_of_the_base_gives_one_warning(caplog):
    segmenter = nncorr.Segmenter(tiny_model(base="jieba", base_version="rjieba 0.0"))
    segmenter.cut_batch(["云仓"]), segmenter.cut("云仓")
    nncorr.Segmenter(tiny_model(base="jieba", base_version=segmenter.base.version)).cut("云仓")
    assert len(caplog.messages) == 1
    assert "fitted over rjieba 0.0" in caplog.text
