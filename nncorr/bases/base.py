"""What a base is, and how a tool's words are laid over the text that they came from."""

import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np

from nncorr.corpus.formats import excerpt
from nncorr.errors import NncorrError
from nncorr.text.characters import code_points, is_space
from nncorr.text.segmentation import SPLIT, Lengths, Segmentation, join_lines

Tokenizer = Callable[[str], Iterable[str]]


class Base(ABC):
    """A segmenter whose answers get corrected."""

    name: str
    version: str

    @abstractmethod
    def lengths(self, texts: Sequence[str]) -> Lengths:
        """The lengths of tokens that cover the texts joined by line feeds."""

    def answers_like(self, version: str) -> bool:
        """Whether a model that was fitted over that `version` gets the answers that it learnt from."""
        return version == self.version

    def cut(self, text: str) -> list[str]:
        """Strings of those lengths, for one short text. A tool that makes them anyway saves a step here."""
        return [text[start:end] for start, end in pairwise([0, *self.lengths((text,)).cumsum().tolist()])]


class CallableBase(Base):
    """Any function from a text to its words. It may drop whitespace, but may change nothing else.

    Threads take turns to call it, since tools such as THULAC keep each call's state in themselves.
    """

    name = "callable"
    version = ""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._turns = Turns()

    def lengths(self, texts: Sequence[str]) -> Lengths:
        with self._turns.take():
            return join_lines([align(self._tokenizer(t) if t.strip() else [], t) for t in texts]).lengths()


class Turns:
    """A lock for each process. A forked child would wait for ever on one that a thread of its parent held."""

    def __init__(self) -> None:
        self._locks: dict[int, threading.Lock] = {}

    def take(self) -> threading.Lock:
        return self._locks.setdefault(os.getpid(), threading.Lock())


def align(words: Iterable[str], text: str) -> Segmentation:
    """The words' boundaries in the text. Only whitespace may differ between the two."""
    given = Segmentation.from_words(as_words(words, "The base's answer")).squeezed()
    bare = "".join(text.split())
    if given.text != bare:
        same = len(os.path.commonprefix([given.text, bare]))
        raise NncorrError(
            f"The base's words don't spell the text {excerpt(text)}: they have {excerpt(given.text[same:])} "
            f"where it has {excerpt(bare[same:])}. Turn off any normalising that the base does."
        )
    spaces = is_space(code_points(text))
    gaps = np.full(len(text) + 1, SPLIT, np.uint8)
    gaps[:-1][~spaces] = given.gaps[:-1]
    gaps[1:][spaces] = SPLIT
    return Segmentation(text, gaps)


def as_words(items: Iterable[str], role: str) -> list[str]:
    """The items as a list of strings. One string is refused: it would pass for a list of characters."""
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise TypeError(f"{role} must be a list of strings, not one {type(items).__name__}.")
    words = list(items)
    if not all(issubclass(kind, str) for kind in set(map(type, words))):
        stranger = next(word for word in words if not isinstance(word, str))
        raise TypeError(f"{role} must be a list of strings, but holds a {type(stranger).__name__}.")
    return words
