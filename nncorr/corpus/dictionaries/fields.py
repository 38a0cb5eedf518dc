"""Dictionaries with a word on each line, and perhaps fields after it: jieba's, HanLP's and others.

Spaces come inside terms too. So a field that could end a term counts as a tag or a frequency only if the
file's other lines have one there.
"""

import logging
import re
from collections.abc import Iterator, Sequence

from nncorr.corpus.dictionaries import KNOWN_TAGS, NUMBER, SURE_TAGS, TAG, Item, Line, Reading, frequency_of
from nncorr.corpus.formats import excerpt
from nncorr.corpus.sheets import sample_of, share
from nncorr.files.lines import list_lines

logger = logging.getLogger(__name__)

_WORD = r"(?P<word>.*?\S)"
_LAYOUTS = {
    "word, tag, frequency": rf"{_WORD}\s+(?P<tag>{TAG})\s+(?P<count>{NUMBER})(?:\s+{TAG}\s+{NUMBER})*",
    "word, frequency, tag": rf"{_WORD}\s+(?P<count>{NUMBER})\s+(?P<tag>{TAG}|[^\x00-\x7f\s]+)",
    "word, tag": rf"(?!.*\s{NUMBER}\s+\S+$){_WORD}\s+(?P<tag>{TAG})(?P<count>)",
    "word, frequency": rf"{_WORD}\s+(?P<count>{NUMBER})(?P<tag>)",
}
_PATTERNS = {name: re.compile(expression) for name, expression in _LAYOUTS.items()}
_SPACE = re.compile(r"\s")
_OWN_TAG = re.compile("[a-z]{1,4}")
_OWN_TAG_AFTER_FREQUENCY = re.compile("[a-z_]+|[A-Z_]+")

_CHINESE, _PINYIN = r"[^\x00-\x7f\s]+", r"'?[a-z]+(?:[' |][a-z]+)+"
_WITH_PINYIN = re.compile(rf"({_CHINESE})(?:\s+{_PINYIN}|\({_PINYIN}\))(?:\s+\d+)?")
_AFTER_KEYS = re.compile(rf"[a-z' ]*[a-z]\s+({_CHINESE})(?:\s+\d+)?")
_WORD_AMONG_KEYS = {
    "words and their pinyin": _WITH_PINYIN,
    "keys and their words": _AFTER_KEYS,
    "numbered words": re.compile(r"\d+(?:[.)）]\s*|\s+)(\D.*)"),
}
_STRAY_ROW = re.compile(r'[^\W\d]"?[,;，]"?(?:\d+|n[a-z]?|v)"?(?:[,;，].*)?$')


def read_fields(lines: Sequence[Line], name: str) -> Reading:
    """Any text can be read this way: at the least, each line is a word."""
    sample = [text for _, text in sample_of(lines)]
    for description, pattern in _WORD_AMONG_KEYS.items():
        if share(sample, pattern.fullmatch) > 0.7 and (pattern is _WITH_PINYIN or len(sample) > 1):
            return Reading(description, list(_without_keys(lines, pattern)))
    layout = next((layout for layout in _PATTERNS if _has_layout(sample, layout)), None)
    has_fields = share(sample, sure_fields) >= 0.2
    description = layout or ("word [frequency] [tag]" if has_fields else "a word on each line")
    return Reading(description, list(_items(lines, layout, has_fields, name)))


def _without_keys(lines: Sequence[Line], pattern: re.Pattern[str]) -> Iterator[Item]:
    """An input method's numbers rank its candidates, so they aren't frequencies."""
    for number, text in lines:
        found = pattern.fullmatch(text)
        yield number, found[1] if found else _without_any_keys(text), None


def _without_any_keys(text: str) -> str:
    """For the odd line, such as a word of one syllable."""
    return next((field for field in text.split() if not field.isascii()), text)


def _has_layout(sample: Sequence[str], layout: str) -> bool:
    """Whether most lines have it, and not just because they are terms such as `North Pine` or `维生素 C`."""
    matches = [found for found in map(_PATTERNS[layout].fullmatch, sample) if found]
    if 2 * len(matches) <= len(sample):
        return False
    tags = [found["tag"] for found in matches]
    if not tags[0] or share(tags, SURE_TAGS.__contains__) >= 0.2:
        return True
    words = [found["word"] for found in matches]
    if share(words, str.isascii) > 0.5 or 2 * len(set(words)) <= len(words) > 1:
        return False
    if layout != "word, tag":
        return True
    is_one_case = all(map(str.isupper, tags)) or all(map(str.islower, tags))
    return len(tags) > 1 and (2 * len(set(tags)) <= len(tags) or (is_one_case and min(map(len, tags)) > 1))


def sure_fields(text: str) -> re.Match[str] | None:
    """The line's fields, if it surely has some, whatever the rest of the file is like."""
    for layout, pattern in _PATTERNS.items():
        if found := pattern.fullmatch(text):
            tag, is_chinese = found["tag"], not found["word"].isascii()
            if layout == "word, frequency":
                is_sure = is_chinese or found["count"] == "0" or found["word"].endswith("|")
            elif layout == "word, frequency, tag":
                is_sure = tag in KNOWN_TAGS or (is_chinese and bool(_OWN_TAG_AFTER_FREQUENCY.fullmatch(tag)))
            else:
                is_sure = tag in SURE_TAGS
            if is_sure:
                return found
    return None


def _items(lines: Sequence[Line], layout: str | None, has_fields: bool, name: str) -> Iterator[Item]:
    """`has_fields` says whether a good share of the lines surely have a frequency or a tag."""
    usual = _PATTERNS[layout].fullmatch if layout else sure_fields
    doubtful: list[tuple[int, str, str]] = []
    skipped: list[Line] = []
    for number, text in lines:
        if text.isalnum() or not (_SPACE.search(text) or _STRAY_ROW.search(text)):
            yield number, text, None
            continue
        if layout == "word, frequency":  # In HanLP's layout, a tag comes first.
            found = (sure_fields(text) if len(text.split()) > 2 else None) or usual(text)
        else:
            found = usual(text) or sure_fields(text)
        if found and not has_fields and not found["tag"] and not sure_fields(text):
            doubtful.append((number, text, found["word"]))
        elif not found and (found := _doubtful_fields(text)):
            found = found if has_fields else None
            if not found or found["tag"]:
                doubtful.append((number, text, found["word"] if found else text))
        if found:
            yield number, found["word"], frequency_of(found["count"]) if found["count"] else None
        elif _STRAY_ROW.search(text):
            skipped.append((number, text))
        else:
            yield number, text, None
    _warn(doubtful, skipped, name)


def _doubtful_fields(text: str) -> re.Match[str] | None:
    """A match for lines like `iPhone 15` and `维生素 d`."""
    found = _PATTERNS["word, tag"].fullmatch(text)
    if found and not found["word"].isascii() and _OWN_TAG.fullmatch(found["tag"]):
        return found
    return _PATTERNS["word, frequency"].fullmatch(text)


def _warn(doubtful: Sequence[tuple[int, str, str]], skipped: Sequence[Line], name: str) -> None:
    if doubtful:
        _, text, word = doubtful[0]
        logger.warning(
            "%s, %s: the last field may be part of the entry, or its tag or frequency. %s was read as the "
            "entry %s. To leave no doubt, put a tab after every entry in the file.",
            *(name, list_lines([number for number, _, _ in doubtful]), excerpt(text), excerpt(word)),
        )
    if skipped:
        logger.warning(
            "%s, %s: skipped, because the rest of the file isn't a sheet, as in %s. Write such a line as "
            "`word frequency`, or give the sheet as a file of its own.",
            *(name, list_lines([number for number, _ in skipped]), excerpt(skipped[0][1])),
        )
