"""Segmented text inside XML or SGML, as in the Chinese Treebank, whose files aren't well-formed XML."""

import re
from collections.abc import Sequence
from xml.sax.saxutils import unescape

from nncorr.corpus.formats import Unwrapped, numbered
from nncorr.corpus.sheets import sample_of, share

_TAG = re.compile(r"<[/?!]?[A-Za-z][\w:.-]*(?:\s[^<>]*|/)?>|<!--[^<>]*-->")
_SENTENCE_TAG = re.compile(r"\s*<(?:s|su|p|seg|sent|sentence)[\s>]", re.I)
_ENTITIES = {"&quot;": '"', "&apos;": "'"}


def unwrap_xml(lines: Sequence[str], name: str, sure: bool) -> Unwrapped | None:
    """The text without tags or metadata, or None if it isn't XML. `sure` means that the user said it is."""
    filled = [line.strip() for _, line in numbered(lines)]
    if not (sure or (filled and _TAG.match(filled[0]) and _is_xml(filled))):
        return None
    return Unwrapped([_text_of(line) for line in lines], "without its tags")


def _is_xml(lines: Sequence[str]) -> bool:
    is_closed = lines[-1].endswith(">") and "</" in lines[-1]
    return is_closed or share(sample_of(lines), _TAG.fullmatch) >= 0.25


def _text_of(line: str) -> str:
    text, tags = _TAG.subn(" ", line)
    is_metadata = tags and text.isascii() and not _SENTENCE_TAG.match(line)  # such as <DATE>2031-02-03</DATE>
    return "" if is_metadata else unescape(text, _ENTITIES)
