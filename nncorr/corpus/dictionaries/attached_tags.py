"""Tags that are attached to a dictionary's words, as in LAC's `码垛臂/DEVICE`."""

import re

from nncorr.corpus.dictionaries import KNOWN_TAGS, SURE_TAGS, TAG, Reading
from nncorr.corpus.sheets import sample_of, share

_AFTER_SLASH = re.compile(rf"(.+)/({TAG})")
_AFTER_OTHER_MARK = re.compile(rf"(.*[^\x00-\x7f])[_|(（]({TAG})[)）]?")


def without_attached_tags(reading: Reading) -> Reading:
    """A list that merely has `TCP/IP` or `毫克/kg` stays as it is."""
    layout, items = reading
    sample = [word for _, word, _ in sample_of(items)]
    matches = [found for found in map(_AFTER_SLASH.fullmatch, sample) if found]
    tags = [found[2] for found in matches if _is_tagged(found, SURE_TAGS)]
    usual = [tag for tag in tags if tag.isupper() or tag in KNOWN_TAGS]
    is_sure = any(found[2] in SURE_TAGS and not found[1].isascii() for found in matches)
    if is_sure or 3 * len(usual) > len(sample) or len(tags) == len(sample) > 1:
        used = SURE_TAGS.union(tags)
        items = [(line, _without_slashes(word, used), frequency) for line, word, frequency in items]
    elif (
        share(map(_AFTER_OTHER_MARK.fullmatch, sample), lambda found: found and found[2] in KNOWN_TAGS) > 0.5
    ):
        items = [(line, _without_other_mark(word), frequency) for line, word, frequency in items]
    else:
        return reading
    return Reading(f"{layout}, less the tag on each word", items)


def _is_tagged(found: re.Match[str], tags: frozenset[str]) -> bool:
    return found[2] in tags or not found[1][-1].isascii()


def _without_slashes(text: str, tags: frozenset[str]) -> str:
    """In LAC's layout, spaces split a phrase into words: `花/n 开/v` is `花|开`."""
    word, _, tag = text.rpartition("/")
    if tag in tags and word.isalnum():
        return word
    words = []
    for field in text.split():
        found = _AFTER_SLASH.fullmatch(field)
        words.append(found[1] if found and _is_tagged(found, tags) else field)
    return (" " if all(map(str.isascii, words)) else "|").join(words)


def _without_other_mark(word: str) -> str:
    found = _AFTER_OTHER_MARK.fullmatch(word)
    return found[1] if found else word
