"""Telling which format a file has."""

import logging
import re
from collections.abc import Callable, Sequence

from nncorr.corpus.formats import columns, conllu, excerpt, numbered
from nncorr.corpus.formats.partial import has_partial_labels
from nncorr.errors import NncorrError
from nncorr.files.lines import list_lines

logger = logging.getLogger(__name__)

_SAMPLE_LINES = 500
_SAMPLE_WIDTH = 2000
_TAG = re.compile(r"[A-Za-z][A-Za-z0-9$+\-\]]{0,15}")
_JSON = re.compile(r'[\s\[{]*"(?:text|words)":|\s*\{"[^"]*":|\s*\["[^"\s]+",')
_SLASH_BY_WIDE = re.compile(r"[^\x00-\x7f]\s*/|/\s*[^\x00-\x7f]")
_PLAIN_GAP = re.compile(r"[^\s/]\s+(?=[^\s/])")
_LIST_ENTRY = re.compile(r'\s*(?:\S*[^\x00-\x7f]"?(?:\s+[!-~]+){1,2}|[BMESI]\s+\S)\s*')
_THREE_TAGS = re.compile(r"[^\x00-\x7f][/_][A-Za-z]{1,5}(?:\s+[^\x00-\x7f\s]{1,8}[/_][A-Za-z]{1,5}){2}")


def recognise(lines: Sequence[str], name: str) -> str:
    """The format that most lines have. Its reader then reports the lines that don't."""
    filled = [line for _, line in numbered(lines)]
    # An odd step, so that a file whose lines alternate shows both kinds.
    sample = [line[:_SAMPLE_WIDTH] for line in filled[:: len(filled) // _SAMPLE_LINES | 1]]
    if any(map(_JSON.match, sample[:5])):
        return "jsonl"
    if _most([line for line in sample if not line.startswith("#")], _is_conllu):
        return "conllu"
    if _most(sample, _is_character_and_tag):
        return "columns"
    tokens = " ".join(sample).split()
    # `TCP/IP` and `user_id` are ordinary words, so ASCII has a vote only if there is nothing else.
    tokens = [token for token in tokens if not token.isascii()] or tokens
    for separator in "/_":
        if _are_tagged(tokens, separator):
            return f"word{separator}pos"
    if has_partial_labels(filled):
        return "partial"
    if _has_slashes(sample, name):
        return "slashes"
    _check_plain(lines, sample, name)
    return "words"


def _most(lines: Sequence[str], test: Callable[[str], object]) -> bool:
    return 2 * sum(bool(test(line)) for line in lines) > len(lines)


def _is_conllu(line: str) -> bool:
    # A sentence of tab-separated words may start with a number, but has no underscore or number as HEAD.
    fields = line.strip().split("\t")
    return bool(conllu.TOKEN.match(line.lstrip())) and 8 <= len(fields) <= 10 and fields[6].isascii()


def _is_character_and_tag(line: str) -> bool:
    fields = line.split()
    # O marks a file of named entities, which the reader then refuses.
    is_tag = fields[-1] == "O" or columns.TAG.fullmatch(fields[-1])
    return len(fields) > 1 and len(fields[0]) == 1 and fields[1].isascii() and bool(is_tag)


def _are_tagged(tokens: Sequence[str], separator: str) -> bool:
    parts = [token.rpartition(separator) for token in tokens]
    words = [word for word, _, tag in parts if word and _TAG.fullmatch(tag)]
    # In `我/用/Python` the last word only looks like a tag.
    return 2 * len(words) > len(tokens) and 2 * sum(separator in word for word in words) <= len(words)


def _has_slashes(sample: Sequence[str], name: str) -> bool:
    squeezed = [" ".join(line.split()) for line in sample]
    slashes = sum(len(_SLASH_BY_WIDE.findall(line)) for line in squeezed)
    gaps = sum(len(_PLAIN_GAP.findall(line)) for line in squeezed)
    if slashes > 2 * gaps:
        return _most(sample, lambda line: "/" in line or len(line) < 8)
    if slashes >= 5 and 2 * slashes > gaps:
        raise NncorrError(
            f"{name} has about as many slashes as spaces, so it is unclear which separates the words. "
            "Say so with --corpus-format: words, slashes or word/pos."
        )
    return False


def _check_plain(lines: Sequence[str], sample: Sequence[str], name: str) -> None:
    """Any file can be read as words between spaces, so look for signs that it was meant otherwise."""
    if len(sample) >= 5 and sum(bool(_LIST_ENTRY.fullmatch(line)) for line in sample) > 0.8 * len(sample):
        raise NncorrError(
            f"{name} seems to be a table of words or characters, as in {excerpt(sample[0])}. Give a sentence "
            "on each line, or a character and then its B/M/E/S tag, without quotes. "
            "If the lines are sentences, use --corpus-format words."
        )
    tagged = [n for n, line in numbered(lines) if ("/" in line or "_" in line) and _THREE_TAGS.search(line)]
    if tagged:
        logger.warning(
            "%s, %s: tags were read as part of the words, because most of the file has none. "
            "Remove them, or use --corpus-format word/pos or word_pos.",
            name,
            list_lines(tagged),
        )
