"""Which words jieba's dictionary has, without the jieba package."""

from itertools import compress
from pathlib import Path

from nncorr.runtime.model import Network
from nncorr.runtime.model_file import GENERAL_MODEL, read_model
from nncorr.text.characters import as_read, normalise
from nncorr.training.lexicon.attributes import GENERAL, LAST_JIEBA_WORD

MORE_WORDS = Path(__file__).with_name("more_jieba_words.txt")
"""Those that the general model's list can't hold as they are: too long, or spelt with a variant."""


class JiebaWords:
    """`word in JiebaWords()`, for words of two characters or more, in either width."""

    def __init__(self) -> None:
        network = read_model(GENERAL_MODEL).scorer
        assert isinstance(network, Network)
        self._variants = network.variants
        listed = network.lists[GENERAL]
        self._words = set(compress(listed.words(), (listed.values <= LAST_JIEBA_WORD).tolist()))
        self._words.update(MORE_WORDS.read_text("utf-8").splitlines()[1:])

    def __contains__(self, word: object) -> bool:
        return word in self._words or normalise(str(word)) in self._words

    def has_simplified(self, word: str) -> bool:
        """Whether it has the word's spelling in simplified script."""
        return as_read(word, self._variants) in self._words
