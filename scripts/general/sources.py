"""The open data that the general model learns from, in simplified script."""

import os
import random
from functools import cache
from importlib.resources import files
from pathlib import Path

import opencc
import regex

from nncorr.text import characters
from nncorr.text.segmentation import Segmentation
from nncorr.text.word_list import WordList, listable
from nncorr.training.lexicon.attributes import HEADWORD, TERM, general_value

GOLD = ("gcdt-bio", "gcdt-interview", "gcdt-news", "ud-cfl", "ud-hk")
"""The sets that follow the Chinese Treebank's standard. UD GSD and PUD have much shorter words."""

_BRACKETS = {"-LSB-": "[", "-RSB-": "]", "-LRB-": "(", "-RRB-": ")"}
_SENTENCE = regex.compile(r"[^。！？]+[。！？]*[”」』）]?")
_SHORT_TERM = regex.compile(r"\p{Han}{2,4}")
_TAIWAN = {"妳": "你", "牠": "它", "祂": "他"}
"""Pronouns that simplified text spells in one way."""


def data() -> Path:
    return Path(os.environ["NNCORR_DATA"])


@cache
def converter(name: str) -> opencc.OpenCC:
    return opencc.OpenCC(name)


def simplified(text: str) -> str:
    """The text in simplified script, character for character."""
    if converter("t2s").convert(text) == text:
        return text
    converted = converter("tw2s").convert(text)
    return converted if len(converted) == len(text) else text


def gold() -> list[Segmentation]:
    """The sentences that people labelled."""
    sentences = []
    for name in GOLD:
        for line in (data() / "open_gold" / f"{name}.txt").read_text("utf-8").splitlines():
            if words := [_BRACKETS.get(word, word) for word in line.split()]:
                found = Segmentation.from_words(words)
                sentences.append(Segmentation(simplified(found.text), found.gaps))
    return sentences


def raw_sentences() -> list[str]:
    """Sentences of every genre, shuffled."""
    sentences = [
        simplified(sentence.strip())
        for path in sorted((data() / "open_text").glob("*.txt"))
        for line in path.read_text("utf-8").splitlines()
        for sentence in _SENTENCE.findall(line)
    ]
    random.Random(0).shuffle(sentences)
    return sentences


@cache
def variants() -> str:
    """Pairs of a traditional character and its simplified form, as `Network.variants` takes them."""
    han = [chr(code) for code in range(0x3400, 0xA000)]
    forms = dict(zip(han, converter("tw2s").convert("\n".join(han)).split("\n"), strict=True))
    pairs = {character: form for character, form in forms.items() if form != character} | _TAIWAN
    targets = set(pairs.values())
    return "".join(character + form for character, form in pairs.items() if character not in targets)


def as_read(text: str) -> str:
    """The text as the network reads it."""
    return characters.as_read(text, variants())


@cache
def jieba_entries() -> dict[str, tuple[int, str]]:
    """The frequency and part of speech of each word in jieba's dictionary. Of two spellings, the commoner."""
    lines = as_read((files("jieba") / "dict.txt").read_text("utf-8")).splitlines()
    rows = sorted(map(str.split, lines), key=lambda row: int(row[1]))
    return {word: (int(frequency), tag) for word, frequency, tag in rows}


@cache
def headwords() -> set[str]:
    """The words of CC-CEDICT, from both of its scripts."""
    return set(as_read((data() / "wordlists" / "cc_cedict.txt").read_text("utf-8")).split())


def general_list() -> WordList:
    """jieba's words, CC-CEDICT's, and the short terms of THUOCL, whose long ones are mostly phrases."""
    paths = sorted((data() / "wordlists").glob("thuocl_*.txt"))
    terms = [term for path in paths for term in as_read(path.read_text("utf-8-sig")).split()]
    values = {term: TERM for term in terms if _SHORT_TERM.fullmatch(term)}
    values |= dict.fromkeys(headwords(), HEADWORD)
    values |= {word: general_value(*entry, word in headwords()) for word, entry in jieba_entries().items()}
    return WordList.of({word: values[word] for word in sorted(listable(values))})
