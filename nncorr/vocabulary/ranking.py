"""Which of the counted strings are words, and which of those are the most useful."""

import math
from collections import Counter
from collections.abc import Container

from nncorr.vocabulary.tally import Tally

_LEAST_COUNT = 2
_LEAST_CONFIDENCE, _SURE = 0.3, 0.9
_LEAST_ALONE = 0.3
"""A string that is mostly inside longer words is a piece of them: 小凡 of 张小凡."""
_ALWAYS, _ENOUGH = 0.9, 4
"""So is one that nearly always has the same lone character next to it: 仙古剑 after 诛."""
_LEAST_COHESION, _FULL_COHESION = 1.5, 6.0
_FUNCTION_WORDS = frozenset("的了着著过過是在不没沒也都就很太又还還被把这這那我你他她它们們于於之而和与與或")


def ranked(tally: Tally, known: Container[str]) -> list[str]:
    """The candidates that are neither fragments nor free phrases. Frequent, sure and cohesive ones lead."""
    recurring = {word: found for word, found in tally.candidates.items() if found.count >= _LEAST_COUNT}
    inside, beside = _inside_longer_words(tally, recurring), _beside_one_neighbour(tally)
    scores = {}
    for word, found in recurring.items():
        count, confidence = found.count, found.confidence / found.count
        alone, cohesion = count / (count + inside[word]), _cohesion(tally, word)
        attached = count >= _ENOUGH and beside[word] >= _ALWAYS * count and confidence < _SURE
        fragment = attached or alone < _LEAST_ALONE
        phrase = cohesion < _LEAST_COHESION or _is_word_and_function_word(tally, word, known)
        if confidence >= _LEAST_CONFIDENCE and not fragment and not phrase:
            scores[word] = count * alone * (confidence * min(1, cohesion / _FULL_COHESION)) ** 2
    return sorted(scores, key=lambda word: (-scores[word], word))


def _inside_longer_words(tally: Tally, words: Container[str]) -> Counter[str]:
    inside: Counter[str] = Counter()
    for token, count in tally.tokens.items():
        parts = (token[a:b] for a in range(len(token)) for b in range(a + 2, len(token) + 1))
        for part in parts:
            if part in words and part != token:
                inside[part] += count
    return inside


def _beside_one_neighbour(tally: Tally) -> Counter[str]:
    """How often each word has its commonest neighbour."""
    beside: Counter[str] = Counter()
    for (word, _, neighbour), count in tally.neighbours.items():
        if neighbour not in "的了":
            beside[word] = max(beside[word], count)
    return beside


def _cohesion(tally: Tally, word: str) -> float:
    """The pointwise mutual information of two words that spell this one, for the likeliest two."""
    apart = max(
        (tally.tokens[word[:cut]] + 1) * (tally.tokens[word[cut:]] + 1) for cut in range(1, len(word))
    )
    return math.log(tally.candidates[word].count * tally.total / apart)


def _is_word_and_function_word(tally: Tally, word: str, known: Container[str]) -> bool:
    """Such as 并不 or 特别是. They are so common that their cohesion is high."""
    rests = [rest for edge, rest in ((word[0], word[1:]), (word[-1], word[:-1])) if edge in _FUNCTION_WORDS]
    count = tally.candidates[word].count
    return any(len(rest) == 1 or rest in known or tally.tokens[rest] >= count for rest in rests)
