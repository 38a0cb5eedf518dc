"""A sentence a line, with a part of speech after each word: `今天/t`, `今天_NT` or `今天(Nd)`."""

import logging
import re
from collections.abc import Iterator, Sequence

from nncorr.corpus.formats import Row, numbered
from nncorr.errors import NncorrError
from nncorr.files.lines import list_lines

logger = logging.getLogger(__name__)

_GROUP_END = re.compile(r"(?<=[A-Za-z])\]/?[A-Za-z]+(?!\S)")
# Sinica's tags may have features, as in `(VC)[+nom]`. The People's Daily gives some words their pinyin.
_BRACKETED_TAG = re.compile(r"\(([A-Za-z][A-Za-z0-9_,]*)(?:\[[^]]*\])?\)(?:\[[-+][^]]*\])?$")
_PINYIN = re.compile(r"(?<=[^\x00-\x7f])\{[A-Za-z0-9ü:]+\}$")
_GROUP_START = re.compile(r"(?<!\S)\[(?!/[A-Za-z])")


def read_tagged(lines: Sequence[str], name: str, separator: str) -> Iterator[Row]:
    """The tag is what follows the last separator, so a word may hold the separator too."""
    untagged: dict[int, None] = {}
    tags = set()
    for number, line in numbered(lines):
        words = []
        for token in (_ungrouped(line) if separator == "/" and "]" in line else line).split():
            word, tag = split_tag(token, separator)
            if tag and not tag[0].isdigit():
                words.append(_PINYIN.sub("", word) if word.endswith("}") else word)
                tags.add(tag)
            else:
                words.append(token)
                untagged[number] = None
        yield Row(number, words)
    if "B" in tags and tags <= set("BMESI") and tags & set("EI"):
        raise NncorrError(
            f"{name}: the tags ({', '.join(sorted(tags))}) are places in a word, not parts of speech. "
            "Put each character and its tag on a line of their own, with a blank line after each sentence."
        )
    if untagged:
        logger.warning(
            "%s, %s: words with no %s were kept as they are.",
            name,
            list_lines(list(untagged)),
            "(TAG)" if separator == "(" else f"{separator}TAG",
        )


def split_tag(token: str, separator: str) -> tuple[str, str]:
    """The word and its tag, which is empty if there is none."""
    if separator == "(":
        found = _BRACKETED_TAG.search(token)
        return (token[: found.start()], found[1]) if found else (token, "")
    word, mark, tag = token.rpartition(separator)
    return (word, tag) if mark else (token, "")


def _ungrouped(line: str) -> str:
    """Drop the brackets that group words into a name, as in `[云仓/nz 公司/n]nt`."""
    line, groups = _GROUP_END.subn("", line)
    return _GROUP_START.sub("", line) if groups else line
