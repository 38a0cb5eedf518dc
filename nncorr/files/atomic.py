"""Writing a file so that it is either whole or untouched."""

import os
import secrets
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, BinaryIO

from nncorr.errors import NncorrError
from nncorr.files.lines import name_of

# These name an open descriptor. Replacing the file behind one would undo the shell's `>>`.
_DESCRIPTORS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")
_PREFIX = ".nncorr-"


@contextmanager
def atomic_write(path: str | os.PathLike) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` if the block ends without an error.

    Devices, FIFOs and "-" (standard output) can't be replaced, so they are written directly.
    """
    check_output(path)
    try:
        if path == "-":
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        elif _is_stream(path):
            with Path(path).open("ab") as file:
                yield file
        else:
            with _replacing(Path(path).resolve()) as file:
                yield file
    except OSError as error:
        # A failed write names no file. An error that names another one came from the caller's block.
        foreign = error.filename not in (None, os.fspath(path)) and _PREFIX not in str(error.filename)
        if foreign or isinstance(error, BrokenPipeError):
            raise
        raise _unwritable(path, error.strerror or str(error)) from error


def write_text(path: str | os.PathLike, text: str) -> None:
    """Write UTF-8 atomically, with line ends as they are in `text`."""
    try:
        data = text.encode()
    except UnicodeEncodeError as error:
        raise _unwritable(path, f"UTF-8 can't hold the lone surrogate {text[error.start]!a}") from None
    with atomic_write(path) as file:
        file.write(data)


def check_output(path: str | os.PathLike | None, inputs: Iterable[str | os.PathLike | None] = ()) -> None:
    """Fail now, before any long work, if `path` can't be written or is one of the inputs.

    An output of None or "-" is standard output. An input of "-" is standard input, and None is skipped.
    """
    path = "-" if path is None else path
    if target := _identity(path, sys.stdout):
        for source in filter(None, inputs):
            if _identity(source, sys.stdin) == target:
                raise NncorrError(
                    f"The output ({_output_name(path)}) is the same file as an input ({name_of(source)}), "
                    "and would overwrite it. Write to another file."
                )
    if path != "-":
        try:
            _check_writable(path)
        except OSError as error:
            raise _unwritable(path, error.strerror or str(error)) from error


def _check_writable(path: str | os.PathLike) -> None:
    if Path(path).is_dir() or os.fspath(path).endswith(("/", os.sep)):
        raise _unwritable(path, "it is a folder. Name a file in it")
    if Path(path).exists() and not os.access(path, os.W_OK):
        raise _unwritable(path, "it is read-only. Write to another file")
    if not _is_stream(path):
        target = Path(path).resolve()
        if not target.parent.is_dir():
            raise _unwritable(path, f"there is no folder {target.parent}. Create it first")
        probe = _temporary(target)
        probe.touch(exist_ok=False)
        probe.unlink()


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    temporary = _temporary(target)
    try:
        with temporary.open("xb") as file:
            if target.exists():
                temporary.chmod(stat.S_IMODE(target.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def _temporary(target: Path) -> Path:
    return target.with_name(f"{_PREFIX}{secrets.token_hex(6)}.tmp")


def _is_stream(path: str | os.PathLike) -> bool:
    if str(Path(path).absolute()).startswith(_DESCRIPTORS):
        return True
    try:
        return not stat.S_ISREG(Path(path).stat().st_mode)
    except (FileNotFoundError, NotADirectoryError):
        return False


def _identity(path: str | os.PathLike, standard: IO | None) -> tuple[int, int] | None:
    """The device and inode of a regular file. Anything else can't be overwritten, and gives None."""
    try:
        status = os.fstat(standard.fileno()) if path == "-" and standard else Path(path).stat()
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _output_name(path: str | os.PathLike) -> str:
    return "standard output" if path == "-" else os.fspath(path)


def _unwritable(path: str | os.PathLike, reason: str) -> NncorrError:
    return NncorrError(f"Can't write {_output_name(path)}: {reason}.")
