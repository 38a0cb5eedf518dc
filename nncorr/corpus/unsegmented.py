"""Finding raw text among gold, which would teach a model that whole clauses are words."""

import re
from collections.abc import Sequence

import numpy as np

from nncorr.corpus.formats import excerpt
from nncorr.errors import NncorrError
from nncorr.text.characters import HAN, code_points, symbol_table
from nncorr.text.segmentation import JOIN, SPLIT, UNKNOWN, Segmentation

# A sentence looks unsegmented if its words average more Han characters, or non-ASCII ones, than these
# limits, or are longer than usual and run across a comma or full stop.
_USUAL_WORD = 3
_HAN_PER_WORD = 7
_WIDE_PER_WORD = 25
_CLAUSE_END = re.compile(r"\w[，。；！？]")
# Some standards make one word of a long name, and a line may hold nothing else. But few lines do.
_LONGEST_NAME = 20
_SHARE_OF_NAMES = 0.03
_LONG_WORD = 5
_FEWEST_LONG_WORDS = 3


def check_segmented(sentences: Sequence[Segmentation], lines: Sequence[int], name: str) -> None:
    """Refuse a file that is raw text on the whole."""
    raw = {line: s for line, s in zip(lines, sentences, strict=True) if _looks_raw(s)}
    if not any(map(_has_labels, sentences)):
        reason = f"no line has a boundary between two words (line {lines[0]} is {excerpt(sentences[0].text)})"
    elif 2 * sum(len(s.text) for s in raw.values()) > sum(len(s.text) for s in sentences):
        line = min(raw)
        reason = (
            f"most of its text is in runs too long to be words (line {line} is {excerpt(raw[line].text)})"
        )
    else:
        return
    raise NncorrError(
        f"{name} looks unsegmented: {reason}. Gold needs a sentence on each line, with spaces between the "
        "words. `nncorr suggest` picks sentences from raw text and segments them for you to correct."
    )


def find_unsegmented(sentences: Sequence[Segmentation]) -> list[int]:
    """The indices of the sentences that nobody segmented."""
    sure, long, single = [], [], []
    for index, sentence in enumerate(sentences):
        is_one_word = np.count_nonzero(sentence.gaps) == 2
        if not (is_one_word or _looks_raw(sentence)) or sentence.partial:
            continue
        han = _han_per_word(sentence)
        if (han > 1 and _holds_a_clause(sentence)) or han > _LONGEST_NAME:
            sure.append(index)
        elif "·" in sentence.text and is_one_word:  # a foreign name
            continue
        elif _looks_raw(sentence):
            long.append(index)
        elif han >= _LONG_WORD:
            single.append(index)
    doubtful = long + (single if len(sure + long + single) >= _FEWEST_LONG_WORDS else [])
    return sorted(sure + doubtful) if len(sure + doubtful) > _SHARE_OF_NAMES * len(sentences) else sure


def _has_labels(sentence: Segmentation) -> bool:
    inner = sentence.gaps[1:-1]
    return SPLIT in inner or (UNKNOWN in inner and JOIN in inner)


def _holds_a_clause(sentence: Segmentation) -> bool:
    return any(sentence.gaps[found.end() - 1] == JOIN for found in _CLAUSE_END.finditer(sentence.text))


def _han_per_word(sentence: Segmentation) -> float:
    han = np.count_nonzero(symbol_table()[code_points(sentence.text)] == ord(HAN))
    return float(han / (np.count_nonzero(sentence.gaps) - 1))


def _looks_raw(sentence: Segmentation) -> bool:
    words = np.count_nonzero(sentence.gaps) - 1
    if len(sentence.text) <= _USUAL_WORD * words:
        return False
    wide = np.count_nonzero(code_points(sentence.text) > 0x7F)
    too_long = _han_per_word(sentence) > _HAN_PER_WORD or wide > _WIDE_PER_WORD * words
    return bool(too_long) or _holds_a_clause(sentence)
