import io
import os
import subprocess
import sys

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from nncorr.errors import NncorrError
from nncorr.files.lines import MAX_LINE, list_lines, read_batches, read_lines, stream_batches


class Trickle(io.BytesIO):
    """A stream that gives a few bytes at a time, as a pipe may."""

    def __init__(self, data, step):
        super().__init__(data)
        self.step = step

    def read1(self, size):
        return super().read1(self.step)


def trickled(data, step, encoding):
    return (line for batch in stream_batches(Trickle(data, step), "in", encoding) for line in batch)


LINE = st.text("a今𠀀 \r\0\x0b\x85\u2028").filter(lambda line: not line.endswith("\r"))
ENCODING = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gb18030"])


@given(st.lists(LINE), st.sampled_from(["\n", "\r\n"]), st.booleans(), ENCODING, st.integers(1, 9))
def test_lines_come_back_however_the_bytes_arrive(lines, end, last_end, encoding, step):
    text = "".join(line + end for line in lines)
    if lines and lines[-1] and not last_end:
        text = text.removesuffix(end)
    assume("\n" in text or "\r" not in text)
    assert list(trickled(text.encode(encoding), step, encoding)) == lines


@given(st.lists(st.text("a今 ")), ENCODING, st.integers(1, 9))
def test_cr_ends_lines_in_a_file_without_lf(lines, encoding, step):
    assert list(trickled("".join(line + "\r" for line in lines).encode(encoding), step, encoding)) == lines


def test_a_big_file_with_cr_alone_is_streamed():
    stream = io.BytesIO(b"ab\r" * 1_000_000)
    batches = stream_batches(stream, "in", "utf-8")
    first = next(batches)
    assert stream.tell() < 1_500_000
    assert first + sum(batches, []) == ["ab"] * 1_000_000


@given(st.binary(), ENCODING, st.integers(1, 9))
def test_any_bytes_give_lines_or_a_message(data, encoding, step):
    try:
        assert not any("\n" in line for line in trickled(data, step, encoding))
    except NncorrError as error:
        assert "--encoding" in str(error)


@pytest.mark.parametrize("step", [1, 5, 1000])
@pytest.mark.parametrize(
    ("encoding", "bad"), [("utf-8", b"\xbd\xf1"), ("utf-8", b"\xe4\xbb"), ("gb18030", b"\xff\xff")]
)
def test_bad_bytes_are_placed_after_the_good_lines_are_given(encoding, bad, step):
    lines = trickled("今天\n很好\n我".encode(encoding) + bad, step, encoding)
    assert [next(lines), next(lines)] == ["今天", "很好"]
    with pytest.raises(NncorrError, match=r"in, line 3: .*--encoding .*big5 or utf-16"):
        next(lines)


def test_only_the_first_bom_is_dropped_and_bytes_are_counted(tmp_path):
    path = tmp_path / "in"
    path.write_bytes("\ufeff今\n\ufeff天\n".encode() * 30_000)
    sizes = []
    batches = list(read_batches(path, on_bytes=sizes.append))
    assert len(batches) > 1
    assert sum(batches, []) == ["今", "\ufeff天"] + ["\ufeff今", "\ufeff天"] * 29_999
    assert sum(sizes) == path.stat().st_size


def test_the_longest_line_is_read_and_a_longer_one_is_refused_early():
    assert [len(line) for line in trickled(b"a" * MAX_LINE + b"\r\n", 1 << 18, "utf-8")] == [MAX_LINE]
    for end in (b"", b"\n"):
        with pytest.raises(NncorrError, match="line 2: .*20,000,000"):
            list(trickled(b"\n" + b"a" * (MAX_LINE + 1) + end, 1 << 18, "utf-8"))
    stream = io.BytesIO(b"a" * 2 * MAX_LINE)
    with pytest.raises(NncorrError, match="line 1"):
        list(stream_batches(stream, "in", "utf-8"))
    assert stream.tell() < 1.1 * MAX_LINE


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(NncorrError, match="gone: no such file"):
        list(read_lines(tmp_path / "gone"))
    with pytest.raises(NncorrError, match="is a folder"):
        list(read_lines(tmp_path))


def test_a_workbook_is_not_blamed_on_its_encoding(tmp_path):
    (tmp_path / "terms.xlsx").write_bytes(b"PK\x03\x04\xff")
    with pytest.raises(NncorrError, match="isn't a text file. Save the sheet as CSV"):
        list(read_lines(tmp_path / "terms.xlsx"))


@pytest.mark.parametrize("encoding", ["utf-9", "hex", "rot13", ""])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(NncorrError, match="isn't a known encoding"):
        list(read_lines(__file__, encoding))


def test_standard_input_is_answered_line_by_line_in_any_locale():
    code = "from nncorr.files.lines import *\nfor line in read_lines('-'): print(len(line), flush=True)"
    env = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", code], stdin=pipe, stdout=pipe, env=env, bufsize=0) as child:
        for line in ("今天", "好"):
            child.stdin.write(f"{line}\n".encode())
            assert int(child.stdout.readline()) == len(line)


def test_light_modules_leave_numpy_out():
    code = "import sys, nncorr.files.atomic, nncorr.corpus.formats; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_long_lists_of_lines_are_cut_short():
    assert list_lines([3]) == "line 3"
    assert list_lines(range(1, 9)) == "lines 1, 2, 3, 4, 5 and 3 more"
