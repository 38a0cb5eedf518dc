"""The lines of a text file, as a stream."""

import codecs
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from io import BufferedIOBase, IncrementalNewlineDecoder
from itertools import chain
from pathlib import Path
from typing import cast

from nncorr.errors import NncorrError

MAX_LINE = 20_000_000
"""The most characters that a line may hold."""

BOM = "\ufeff"
_CHUNK = 256 * 1024
_LISTED = 5
_NOT_TEXT = (
    dict.fromkeys([".xlsx", ".xls", ".ods"], "Save the sheet as CSV, in UTF-8.")
    | dict.fromkeys([".docx", ".doc", ".pdf", ".scel"], "Export it as plain text, in UTF-8.")
    | dict.fromkeys([".gz", ".bz2", ".xz", ".zip"], "Unpack it first.")
)
_FIRST_LINE_FEED = 1_000_000
"""A text with no LF in this many characters ends its lines with CR, if at all."""


def read_lines(path: str | os.PathLike, encoding: str = "utf-8") -> Iterator[str]:
    """Each line, without its end and without the file's BOM. The path "-" is standard input.

    LF and CRLF end a line. So does CR, but only in a file without LF: a stray one must not shift records.
    """
    return chain.from_iterable(read_batches(path, encoding))


def read_batches(
    path: str | os.PathLike, encoding: str = "utf-8", on_bytes: Callable[[int], object] | None = None
) -> Iterator[list[str]]:
    """Like `read_lines`, but yields all the lines that have arrived, and waits only if there is none.

    `on_bytes` is told the size of each read.
    """
    name = name_of(path)
    if path == "-" and sys.stdin is None:
        raise NncorrError("Standard input is closed. Name a file to read.")
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as stream:
            yield from stream_batches(cast(BufferedIOBase, stream), name, encoding, on_bytes)
    except FileNotFoundError:
        raise NncorrError(f"{name}: no such file. Check the path.") from None
    except IsADirectoryError:
        raise NncorrError(f"{name} is a folder. Name a file in it.") from None
    except OSError as error:
        raise NncorrError(f"{name} can't be read: {error.strerror}.") from error


def stream_batches(
    stream: BufferedIOBase, name: str, encoding: str, on_bytes: Callable[[int], object] | None = None
) -> Iterator[list[str]]:
    """`read_batches` for an open stream, which messages call `name`."""
    number = 1
    pending: list[str] = []
    size = 0
    try:
        for text in _with_line_feeds(_decode(stream, encoding, on_bytes)):
            head, newline, _ = text.partition("\n")
            size += len(head)
            pending.append(text)
            # One character over may turn out to be the CR of a CRLF.
            _check_length(size - 1, name, number)
            if newline:
                *lines, rest = "".join(pending).replace("\r\n", "\n").split("\n")
                _check_length(len(lines[0]), name, number)
                pending, size = [rest], len(rest)
                number += len(lines)
                yield lines
    except UnicodeError as error:
        if remedy := _NOT_TEXT.get(Path(name).suffix.lower()):
            raise NncorrError(f"{name} isn't a text file. {remedy}") from None
        others = [other for other in ("utf-8", "gb18030", "big5", "utf-16") if other != encoding.lower()]
        raise NncorrError(
            f"{name}, line {number}: the bytes aren't valid {encoding} ({getattr(error, 'reason', error)}). "
            f"Give the file's encoding: try --encoding {', '.join(others[:-1])} or {others[-1]}."
        ) from None
    if size:
        _check_length(size, name, number)
        yield ["".join(pending)]


def name_of(path: str | os.PathLike) -> str:
    """What messages call an input."""
    return "standard input" if path == "-" else os.fspath(path)


def list_lines(numbers: Sequence[int]) -> str:
    """Line numbers for a message.

    >>> list_lines([3]), list_lines(range(1, 9))
    ('line 3', 'lines 1, 2, 3, 4, 5 and 3 more')
    """
    more = f" and {len(numbers) - _LISTED:,} more" if len(numbers) > _LISTED else ""
    return f"line{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:_LISTED]))}{more}"


def _with_line_feeds(pieces: Iterator[str]) -> Iterator[str]:
    """The same text, but with LF for each CR if that is how it ends its lines."""
    start: list[str] = []
    size = 0
    try:
        for piece in pieces:
            start.append(piece)
            size += len(piece)
            if "\n" in piece or size >= _FIRST_LINE_FEED:
                break
    except UnicodeError:
        yield "".join(start).replace("\r", "\n")
        raise
    head = "".join(start)
    if "\n" in head[:_FIRST_LINE_FEED] or "\r" not in head[:_FIRST_LINE_FEED]:
        yield from chain([head], pieces)
    else:
        newlines = IncrementalNewlineDecoder(None, translate=True)
        yield from map(newlines.decode, chain([head], pieces))
        yield newlines.decode("", final=True)


def _decode(stream: BufferedIOBase, encoding: str, on_bytes: Callable[[int], object] | None) -> Iterator[str]:
    """The text in pieces, less its BOM. All that precedes a bad byte comes out before the error."""
    decoder = _decoder(encoding)
    mark = BOM
    while True:
        data = stream.read1(_CHUNK)
        if data and on_bytes:
            on_bytes(len(data))
        state = decoder.getstate()
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeError:
            decoder.setstate(state)
            yield _valid_start(decoder, data).removeprefix(mark)
            raise
        if text:
            yield text.removeprefix(mark)
            mark = ""
        if not data:
            return


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # Unlike a look-up, this refuses codecs that aren't for text, such as hex.
    except (LookupError, ValueError):
        raise NncorrError(
            f"{encoding!r} isn't a known encoding. Usual ones are utf-8, gb18030, big5 and utf-16."
        ) from None
    return codecs.getincrementaldecoder(encoding)()


def _valid_start(decoder: codecs.IncrementalDecoder, data: bytes) -> str:
    pieces = []
    for index in range(len(data)):
        try:
            pieces.append(decoder.decode(data[index : index + 1]))
        except UnicodeError:
            break
    return "".join(pieces)


def _check_length(length: int, name: str, number: int) -> None:
    if length > MAX_LINE:
        raise NncorrError(
            f"{name}, line {number}: the line has more than {MAX_LINE:,} characters, which is the limit. "
            "Break it into shorter lines."
        )
