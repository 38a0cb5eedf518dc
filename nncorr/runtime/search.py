"""Words for a search index: the segmentation, plus the short known words inside long ones."""

from collections import defaultdict

import numpy as np

from nncorr.kernels.constraints import priority_of, verdict_of
from nncorr.runtime.output.tokens import tokens
from nncorr.runtime.pipeline import Engine
from nncorr.text.rules import FORBID, USER
from nncorr.text.segmentation import Gaps

_LENGTHS = (2, 3)


def search_words(engine: Engine, text: str, gaps: Gaps) -> list[str]:
    """In jieba's order. A part never cuts what a rule keeps whole."""
    constraints, matches = engine.known_words(text)
    token = np.cumsum(gaps) - 1
    whole = (verdict_of(constraints) == FORBID) & (priority_of(constraints) != USER)
    parts = defaultdict(list)
    for length in _LENGTHS:
        for start in np.unique(matches[matches[:, 1] == length, 0]).tolist():
            end = start + length
            inside = token[start] == token[end - 1] and not (gaps[start] and gaps[end])
            if inside and not (whole[start] or whole[end]):
                parts[token[start]].append(text[start:end])
    return [word for number, found in enumerate(tokens(text, gaps)) for word in (*parts[number], found)]
