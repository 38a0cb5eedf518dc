import functools
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from subprocess import PIPE

import pytest
from click.testing import CliRunner
from tiny_models import tiny_model

import nncorr
from nncorr.cli.main import main
from nncorr.corpus.reading import read_corpus
from nncorr.runtime.model import KEEP_BASE
from nncorr.runtime.model_file import GENERAL_MODEL

posix = pytest.mark.skipif(os.name != "posix", reason="Needs signals, limits or a terminal of POSIX")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nncorr.Segmenter(tiny_model()).save("tiny.nncorr")
    (tmp_path / "in.txt").write_text("a b\n" * 5000)
    (tmp_path / "out.txt").write_text("old")
    return tmp_path


def run(*arguments, input=None):
    return CliRunner().invoke(main, ["segment", *map(str, arguments)], input, catch_exceptions=False)


def start(*arguments, python=(), model="tiny.nncorr", **options):
    command = [sys.executable, *python, "-m", "nncorr", "segment", "-m", model, *arguments]
    return subprocess.Popen(command, **{"stdin": PIPE, "stdout": PIPE, "stderr": PIPE, **options})


@pytest.mark.parametrize("jobs", [1, 3])
def test_files_and_standard_input_give_a_line_for_each_line(folder, example, jobs):
    text = (example / "raw.txt").read_text("utf-8") * 15 + "\n甲\r乙\u2028丙\x0b丁\n \n末行"
    (folder / "in.txt").write_bytes(("\ufeff" + text.replace("\n", "\r\n")).encode())
    result = run("in.txt", "-", "-j", jobs, "-o", "out.txt", input="今天下雨")
    expected = "".join(
        " ".join(words) + "\n" for words in map(nncorr.load(), [*text.split("\n"), "今天下雨"])
    )
    assert (result.exit_code, result.output) == (0, "")
    assert (folder / "out.txt").read_bytes().decode() == expected


def test_search_mode_in_both_formats():
    lines = ["𠮷在清华大学 买iPhone15", "", " ", "North Pine的鞋"]
    segmenter = nncorr.load()
    segmenter.add_word("North Pine")
    segmenter.save("own.nncorr")
    expected = [
        [token for token in tokens if token[0].strip()]
        for tokens in segmenter.tokenize_batch(lines, "utf-16", "search")
    ]
    assert expected[-1][:3] == [("North Pine", 0, 10), ("North", 0, 5), ("Pine", 6, 10)]
    search = functools.partial(run, "-m", "own.nncorr", "--search", input="\n".join(lines))
    assert search().output.splitlines() == [" ".join(word for word, _, _ in row) for row in expected]
    rows = map(json.loads, search("--format", "jsonl", "--offsets", "utf-16").output.splitlines())
    assert [
        [(w, *span) for w, span in zip(row["words"], row["offsets"], strict=True)] for row in rows
    ] == expected
    assert search("--presegmented").exit_code == 2


def test_a_word_with_a_space_has_one_pair_of_offsets(folder):
    (folder / "a.dict").write_text("North Pine")
    result = run("-m", "tiny.nncorr", "--dict", "a.dict", "--format", "jsonl", input="a north pine")
    assert json.loads(result.stdout)["offsets"] == [[0, 1], [2, 12]]


def test_lines_may_end_with_a_carriage_return_alone(folder):
    (folder / "in.txt").write_bytes(b"a b\rc\r")
    assert run("-m", "tiny.nncorr", "in.txt").output == "a b\nc\n"


def test_no_input_gives_no_output():
    result = run("-m", "tiny.nncorr", input="")
    assert (result.exit_code, result.output) == (0, "")


def test_dictionaries_jsonl_and_an_encoding_together(folder):
    (folder / "a.dict").write_text("|天下雨|\n|𠮷野|", "gb18030")
    (folder / "b.dict").write_text("天|下雨", "gb18030")
    options = "--dict a.dict --dict b.dict --encoding gb18030 --format jsonl --offsets utf-16 --confidence"
    result = run(*options.split(), input="𠮷野 天下雨".encode("gb18030"))
    assert json.loads(result.stdout) == {
        "text": "𠮷野 天下雨",
        "words": ["𠮷野", "天", "下雨"],
        "offsets": [[0, 3], [4, 5], [5, 7]],
        "confidence": [1, 1, 1],
    }
    assert "2 forced words from a.dict" in result.stderr


def test_jsonl_reads_back_as_a_corpus(example):
    run(example / "raw.txt", "--format", "jsonl", "-o", "out.jsonl")
    words = [line.split() for line in run(example / "raw.txt").stdout.splitlines()]
    assert [sentence.words() for sentence in read_corpus("out.jsonl").sentences] == words


def test_a_model_of_another_tool_takes_only_presegmented_lines():
    nncorr.Segmenter(tiny_model(base="presegmented", trust=KEEP_BASE)).save("other.nncorr")
    assert (
        run("-m", "other.nncorr", "--presegmented", input="云\t仓配  送\n\nab cd").stdout
        == "云 仓配 送\n\nab cd\n"
    )
    assert "--presegmented" in run("-m", "other.nncorr", input="").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in.txt none.txt", "none.txt"),
        (".", "directory"),
        ("in.txt --dict none.dict", "none.dict: no such file"),
        ("--dict -", "both the text and a dictionary"),
        ("in.txt -m in.txt", "not an nncorr model"),
        ("in.txt --encoding klingon", "known encoding"),
        ("in.txt --confidence", "--format jsonl"),
        ("in.txt --offsets utf-8", "--format jsonl"),
        ("in.txt -j 0", "range"),
        ("out.txt", "same file"),
        ("in.txt --dict out.txt", "same file"),
        ("in.txt -o tiny.nncorr", "same file"),
        ("in.txt -o none/out.txt", "no folder"),
    ],
)
def test_bad_arguments_get_one_message_and_spare_the_output(folder, arguments, message):
    given = arguments.split()
    usual = [option for option in (("-m", "tiny.nncorr"), ("-o", "out.txt")) if option[0] not in given]
    result = run(*sum(usual, ()), *given)
    assert result.exit_code
    assert message in result.stderr
    assert (folder / "out.txt").read_text() == "old"


@pytest.mark.parametrize("jobs", [1, 2])
def test_bad_bytes_stop_the_output_at_their_line(jobs):
    result = run("-m", "tiny.nncorr", "-j", jobs, input=b"a\nb\n" + "今天\nc\n".encode("gbk"))
    assert (result.exit_code, result.stdout) == (1, "a\nb\n")
    assert "standard input, line 3" in result.stderr
    assert "gb18030" in result.stderr


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_co_process_gets_each_answer_and_may_hang_up(jobs):
    with start("-j", jobs, env=os.environ | {"PYTHONUNBUFFERED": "", "LC_ALL": "C"}, bufsize=0) as process:
        for line in ("a。", "", "b"):
            process.stdin.write(f"{line}\n".encode())
            assert process.stdout.readline().decode() == " ".join(line) + "\n"
        process.stdout.close()
        assert process.communicate(b"c\n")[1] == b""
    assert process.returncode == 1


def test_segmenting_imports_no_heavy_package():
    output, report = start(model=GENERAL_MODEL, python=["-X", "importtime"]).communicate(b"a")
    imported = {line.split()[-1] for line in report.decode().splitlines()}
    assert output == b"a\n"
    assert imported & {"numba", "tensorflow", "tqdm", "jinja2", "regex", "matplotlib", "pycrfsuite"} == {
        "numba"
    }


@posix
@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM"])
def test_a_kill_leaves_the_old_file(folder, name):
    with start("-o", "out.txt", "-j", "2", bufsize=0) as process:
        process.stdin.write(b"a\n")
        while not any(map(size, folder.glob(".nncorr-*"))):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(getattr(signal, name))
        assert process.wait()
    assert (folder / "out.txt").read_text() == "old"
    assert name == "SIGKILL" or not list(folder.glob(".nncorr-*"))


def size(path):
    try:
        return path.stat().st_size
    except FileNotFoundError:  # the probe for a writable folder
        return 0


@posix
def test_a_full_disk_leaves_the_old_file(folder):
    import resource

    process = start(
        "in.txt",
        "-o",
        "out.txt",
        "-j",
        "2",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert process.communicate()[1] == b"Error: Can't write out.txt: File too large.\n"
    assert (folder / "out.txt").read_text() == "old"
    assert not list(folder.glob(".nncorr-*"))


@pytest.mark.skipif(sys.platform != "linux", reason="Needs /dev/full")
def test_a_full_standard_output_is_reported_once():
    with Path("/dev/full").open("wb") as full:
        process = start(stdout=full, env=os.environ | {"PYTHONUNBUFFERED": ""})
    assert process.communicate(b"a")[1] == b"Error: Can't write standard output: No space left on device.\n"
    assert process.returncode == 1


@posix
def test_a_terminal_gets_a_progress_bar():
    import fcntl
    import struct
    import termios

    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    output, _ = start("in.txt", stderr=theirs).communicate()
    os.write(theirs, b"end")
    assert b"/20.0k" in os.read(ours, 4096)
    assert output == b"a b\n" * 5000
    os.close(ours)
    os.close(theirs)
