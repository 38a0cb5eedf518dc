import os
import stat
import subprocess
import sys

import pytest

from nncorr.errors import NncorrError
from nncorr.files.atomic import atomic_write, check_output, write_text

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "out"
    path.write_text("old")
    return path


def run(code, *arguments, **options):
    command = [
        sys.executable,
        "-c",
        f"import os, sys\nfrom nncorr.files.atomic import *\n{code}",
        *arguments,
    ]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, **options)


def test_the_file_changes_only_at_the_end(old):
    with atomic_write(old) as file:
        file.write(b"new")
        file.flush()
        assert old.read_text() == "old"
    assert old.read_text() == "new"
    assert list(old.parent.iterdir()) == [old]


def test_an_interruption_leaves_the_old_file_and_nothing_else(old):
    with pytest.raises(KeyboardInterrupt), atomic_write(old) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert old.read_text() == "old"
    assert list(old.parent.iterdir()) == [old]


@posix
@pytest.mark.parametrize("size", [200, 100_000])
def test_running_out_of_room_leaves_the_old_file(old, size):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert "NncorrError: Can't write" in run(f"{limit}; write_text(sys.argv[1], 'x' * {size})", old).stderr
    assert old.read_text() == "old"
    assert list(old.parent.iterdir()) == [old]


def test_another_files_error_is_not_blamed_on_the_output(old):
    with pytest.raises(FileNotFoundError), atomic_write(old):
        old.with_name("gone").read_text()


def test_text_is_utf8_with_its_own_line_ends_under_a_long_name(tmp_path):
    path = tmp_path / ("n" * 250)
    write_text(path, "今\n")
    assert path.read_bytes() == "今\n".encode()
    with pytest.raises(NncorrError, match="lone surrogate"):
        write_text(path, "\ud800")


@posix
def test_links_modes_and_the_umask_are_kept(old):
    old.chmod(0o604)
    link, new = old.with_name("link"), old.with_name("new")
    link.symlink_to(old)
    write_text(link, "new")
    assert link.is_symlink()
    assert (old.read_text(), stat.S_IMODE(old.stat().st_mode)) == ("new", 0o604)
    run("write_text(sys.argv[1], '')", new, umask=0o027)
    assert stat.S_IMODE(new.stat().st_mode) == 0o640


@posix
def test_a_fifo_is_written_directly_and_its_closing_is_not_an_input_error(tmp_path):
    path = tmp_path / "fifo"
    os.mkfifo(path)
    reader = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    write_text(path, "new")
    assert os.read(reader, 9) == b"new"
    with pytest.raises(BrokenPipeError), atomic_write(path) as file:
        os.close(reader)
        file.write(b"more")
    assert path.is_fifo()


@posix
@pytest.mark.parametrize("path", ["-", "/dev/stdout"])
def test_redirected_standard_output_is_not_replaced(old, path):
    with old.open("ab") as file:
        run("write_text(sys.argv[1], ' new')", path, stdout=file)
    assert old.read_text() == "old new"


@posix
def test_an_input_is_recognised_under_any_name(old):
    old.with_name("soft").symlink_to(old)
    os.link(old, old.with_name("hard"))
    for name in ("out", "soft", "hard"):
        with pytest.raises(NncorrError, match="same file as an input"):
            check_output(old.with_name(name), [None, "-", old])
    with old.open() as file:
        assert "(standard input)" in run("check_output(sys.argv[1], ['-'])", old, stdin=file).stderr
    with old.open("a") as file:
        assert "(standard output)" in run("check_output(None, sys.argv[1:])", old, stdout=file).stderr
    check_output(os.devnull, [os.devnull])


def test_checking_leaves_nothing_behind(old):
    check_output(old.with_name("new"), [old, old.with_name("gone")])
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("", "is a folder"), ("new/", "is a folder"), ("gone/out", "no folder"), ("out/x", "no folder")],
)
def test_an_impossible_path_is_refused(old, name, cause):
    with pytest.raises(NncorrError, match=cause):
        check_output(f"{old.parent}/{name}")
