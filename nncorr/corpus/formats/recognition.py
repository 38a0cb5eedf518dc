"""Telling which format a file has."""

import re
from collections.abc import Sequence

from nncorr.corpus.formats import columns, conllu, excerpt, numbered
from nncorr.corpus.formats.lists import LIST
from nncorr.corpus.formats.partial import has_partial_labels, has_plain_bars
from nncorr.corpus.formats.tagged import split_tag
from nncorr.corpus.sheets import sample_of, share
from nncorr.errors import NncorrError
from nncorr.files.lines import list_lines

_SAMPLE_WIDTH = 2000
_TAG = re.compile(r"[A-Za-z][A-Za-z0-9$+_\-\]]{0,23}")
_JSON = re.compile(r'[\s\[{]*"(?:text|words)":|\s*\{"[^"]*":|\s*\["[^"\s]+",')
_SLASH_BY_WIDE = re.compile(r"[^\x00-\x7f]\s*/|/\s*[^\x00-\x7f]")
_PLAIN_GAP = re.compile(r"[^\s/]\s+(?=[^\s/])")
_GAP_WITHOUT_BAR = re.compile(r"[^\s|] (?=[^\s|])")
_LIST_ENTRY = re.compile(r'\s*(?:\S*[^\x00-\x7f]["\d]?(?:\s+[!-~]+){1,2}|[BMESI]\s+\S)\s*')
_SHORT_TAG = r"(?:[/_][A-Za-z]{1,5}|\([A-Z][A-Za-z]{0,4}\))"
_THREE_TAGS = re.compile(rf"{_SHORT_TAG}(?:\s+[^\x00-\x7f\s]{{1,8}}{_SHORT_TAG}){{2}}")


def recognise_structured(lines: Sequence[str]) -> str | None:
    """The format, if it is one whose commas or tabs mustn't be taken for a sheet's."""
    whole = sample_of([line for _, line in numbered(lines)])
    sample = [line[:_SAMPLE_WIDTH] for line in whole]
    if share(whole, LIST.match) > 0.5:
        return "lists"
    if any(map(_JSON.match, sample[:5])) and sample[0].lstrip()[0] in "[{":
        return "jsonl"
    if share([line for line in sample if not line.startswith("#")], _is_conllu) > 0.5:
        return "conllu"
    return "columns" if share(sample, _is_character_and_tag) > 0.5 else None


def recognise(lines: Sequence[str], name: str) -> str:
    """The format that most lines have. Its reader then reports the lines that don't."""
    if format := recognise_structured(lines):
        return format
    filled = [line for _, line in numbered(lines)]
    sample = [line[:_SAMPLE_WIDTH] for line in sample_of(filled)]
    _check_no_json(lines, name)
    tokens = " ".join(sample).split()
    # `TCP/IP` and `user_id` are ordinary words, so ASCII has a vote only if there is nothing else.
    tokens = [token for token in tokens if not token.isascii()] or tokens
    for separator, format in (("/", "word/pos"), ("_", "word_pos"), ("(", "word(pos)")):
        if _are_tagged(tokens, separator):
            return format
    if _has_bars(sample, tokens):
        return "bars"
    if has_partial_labels(filled):
        return "partial"
    if _has_slashes(sample, name):
        return "slashes"
    _check_plain(lines, sample, name)
    return "words"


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
    parts = [split_tag(token, separator) for token in tokens]
    words = [word for word, tag in parts if word and _TAG.fullmatch(tag)]
    # In `我/用/Python` the last word only looks like a tag.
    return 2 * len(words) > len(tokens) and 2 * sum(separator in word for word in words) <= len(words)


def _has_bars(sample: Sequence[str], tokens: Sequence[str]) -> bool:
    """Partial labels have bars too, and so have titles, and tags such as `今天|t`."""
    text = "\n".join(" ".join(line.split()) for line in sample).replace("｜", "|")
    if text.count("|") <= 2 * len(_GAP_WITHOUT_BAR.findall(text)) or _are_tagged(tokens, "|"):
        return False
    return share(text.split("\n"), lambda line: "|" in line or len(line) < 8) > 0.5 and has_plain_bars(sample)


def _has_slashes(sample: Sequence[str], name: str) -> bool:
    squeezed = [" ".join(line.split()) for line in sample]
    slashes = sum(len(_SLASH_BY_WIDE.findall(line)) for line in squeezed)
    gaps = sum(len(_PLAIN_GAP.findall(line)) for line in squeezed)
    if slashes > 2 * gaps:
        return share(sample, lambda line: "/" in line or len(line) < 8) > 0.5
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
    if tagged := [number for number, line in numbered(lines) if _THREE_TAGS.search(line)]:
        raise _mixed_formats(name, tagged, "words have tags")


def _check_no_json(lines: Sequence[str], name: str) -> None:
    if found := [number for number, line in numbered(lines) if _JSON.match(line) or LIST.match(line)]:
        raise _mixed_formats(name, found, "text is JSON or a Python list")


def _mixed_formats(name: str, numbers: Sequence[int], cause: str) -> NncorrError:
    return NncorrError(
        f"{name}, {list_lines(numbers)}: here the {cause}, unlike the rest of the file. A file has one "
        "format, so put these lines in a file of their own, or name the format with --corpus-format."
    )
