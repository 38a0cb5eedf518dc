"""Where to cut a word that the user has removed. It is chosen once, and kept in the word's entry."""

from collections.abc import Sequence
from dataclasses import replace

from nncorr.corpus.word_lists import Entry
from nncorr.runtime.entries import NO_ENTRIES
from nncorr.runtime.pipeline import Engine
from nncorr.text.segmentation import NO_LENGTHS


def with_cuts(removed: Sequence[Entry], engine: Engine) -> list[Entry]:
    """Each word in two parts, cut at the gap where the model finds a boundary likeliest."""
    if not removed:
        return []
    if engine.model.dictionary:
        engine = engine.with_dictionary(replace(engine.model, dictionary=NO_ENTRIES))
    words = [entry.parts[0] for entry in removed]
    _, boundaries, _ = engine.probabilities("\n".join(words), NO_LENGTHS)
    found, start = [], 0
    for entry, word in zip(removed, words, strict=True):
        inner = boundaries[start + 1 : start + len(word)]
        cut = 1 + int(inner.argmax()) if len(inner) else 0
        found.append(entry._replace(parts=(word[:cut], word[cut:])) if cut else entry)
        start += len(word) + 1
    return found
