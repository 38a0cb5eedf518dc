"""Signs that a file has a layout that no reader knows, so that what was read isn't its words."""

import re
from collections import Counter
from collections.abc import Sequence

from nncorr.corpus.formats.ids import has_fixed_neighbour
from nncorr.corpus.sheets import sample_of, share
from nncorr.errors import NncorrError
from nncorr.text.characters import normalise
from nncorr.text.segmentation import Segmentation

Sentences = Sequence[Sequence[str]]

# A word's shape has X for each run of Chinese or a like script, a for other letters, and 0 for digits.
_TEXT = re.compile(r"[^\x00-\u052f\u2010-\u2027\u2581\u3000-\u3004\u3008-\u303f]+")
_LETTERS, _DIGITS = re.compile(r"[A-Za-z\xc0-\u052f]+"), re.compile("[0-9]+")
_LABEL = re.compile(r"[A-Za-z]{1,3}\d?|\d|[BMESIO][-_]\w+|\w+[-_][BMESIO]", re.A)
_MARKUP = re.compile(r"[<\[{_].*[>\]}]|__.+|[\"'].+|.+[\"']|.*0[,;:|].*X.*|.*X[,;:|][a0]|.*。[!-~]+")
_DATE_OR_TIME = re.compile("0[-/.]0[-/.]0.*|0:0.*")
_SEPARATOR = re.compile("X([^Xa0。])(?=X)")
_FEWEST_LINES = 5
_SHOWN_WORDS, _SHOWN_CHARACTERS = 12, 40


def find_misreading(sentences: Sequence[Segmentation]) -> str | None:
    """Why the words don't look like a segmentation of running text, if they don't."""
    lines = dict.fromkeys(normalise(" ".join(sentence.words())) for sentence in sample_of(sentences))
    sample = [line.split() for line in lines]
    signs = (_text_twice, _affix_on_most_words, _other_separator, _labels_among_words, _field_on_most_lines)
    return next(filter(None, (sign(sample) for sign in signs)), None)


def misread_error(name: str, format: str, line: int, first: Segmentation, cause: str) -> NncorrError:
    """The refusal, which shows the first sentence as it was read."""
    words = [word[:_SHOWN_CHARACTERS] + "…" * (len(word) > _SHOWN_CHARACTERS) for word in first.words()]
    return NncorrError(
        f"{name} doesn't look like segmented text: {cause}. Line {line} was read as the words "
        f"{words[:_SHOWN_WORDS]}{' …' * (len(words) > _SHOWN_WORDS)}. Save one sentence a line, with spaces "
        f"between its words and nothing else. If these are the words, say so with --corpus-format {format}."
    )


def _shape(word: str) -> str:
    return _TEXT.sub("X", _DIGITS.sub("0", _LETTERS.sub("a", word)))


def _text_twice(sample: Sentences) -> str | None:
    def is_doubled(words: Sequence[str]) -> bool:
        text = "".join(_TEXT.findall("".join(words)))
        half = text[: len(text) // 2]
        return len(set(half)) > 3 and text == 2 * half

    return "most lines have their text twice" if share(sample, is_doubled) > 0.5 else None


def _other_separator(sample: Sentences) -> str | None:
    text = " ".join(word for words in sample for word in words)
    characters = sum(map(len, _TEXT.findall(text)))
    for mark, count in Counter(_SEPARATOR.findall(_shape(text))).most_common(1):
        if mark != " " and count >= max(_FEWEST_LINES, 0.3 * characters):
            return f"{mark!r} seems to separate the words"
    return None


def _affix_on_most_words(sample: Sentences) -> str | None:
    """Long runs are left to the check for unsegmented text."""
    words = [word for words in sample for word in words if _TEXT.search(word)]
    shapes = {word: _shape(word) for word in words if max(map(len, _TEXT.findall(word))) <= 4}
    for shape, count in Counter(shapes[word] for word in words if word in shapes).most_common(1):
        if shape != "X" and shape.count("X") <= 2 and count >= _FEWEST_LINES and 2 * count > len(words):
            example = next(word for word in shapes if shapes[word] == shape)
            return f"most words have a tag or mark attached, as in {example!r:.40}"
    return None


def _labels_among_words(sample: Sentences) -> str | None:
    """English has longer words than tags, and more kinds of them."""
    words = [word for words in sample for word in words]
    latin = [word for word in words if word.isascii() and word[0].isalnum()]
    many = len(latin) >= max(2 * _FEWEST_LINES, 0.4 * len(words))
    if many and share(latin, _LABEL.fullmatch) > 0.9 and 2 * len(set(latin)) <= len(latin):
        return f"many of its words are tags, such as {Counter(latin).most_common(1)[0][0]!r}"
    return None


def _field_on_most_lines(sample: Sentences) -> str | None:
    for end, verb in ((0, "start"), (-1, "end")):
        for shape, count in Counter(_shape(words[end]) for words in sample).most_common(1):
            if count < 0.8 * len(sample):
                continue
            examples = [words[end] for words in sample if _shape(words[end]) == shape]
            is_markup = count > 1 and _MARKUP.fullmatch(shape)
            if is_markup or (count >= _FEWEST_LINES and _is_id_or_label(sample, end, shape, examples)):
                return f"most lines {verb} with an id, a label or markup, such as {examples[0]!r:.40}"
    return None


def _is_id_or_label(sample: Sentences, end: int, shape: str, examples: Sequence[str]) -> bool:
    if "X" in shape or not set(shape) & set("a0") or has_fixed_neighbour(sample, end):
        return False
    if end == -1:
        return share(sample, lambda words: len(words) > 1 and words[-2] in "。!?") > 0.5
    if "0" not in shape or _DATE_OR_TIME.fullmatch(shape):
        return False
    return "0" in examples or len(set(examples)) == len(examples)
