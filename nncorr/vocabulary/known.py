"""Which words jieba's dictionary has, without the jieba package."""

from itertools import compress
from pathlib import Path

from nncorr.runtime.model import Network
from nncorr.runtime.model_file import GENERAL_MODEL, read_model
from nncorr.text.characters import as_read
from nncorr.training.lexicon.attributes import GENERAL, LAST_JIEBA_WORD

LONG_WORDS = Path(__file__).with_name("long_words.txt")


class JiebaWords:
    """`word in JiebaWords()`, for words of two characters or more, in either width and either script."""

    def __init__(self) -> None:
        network = read_model(GENERAL_MODEL).scorer
        assert isinstance(network, Network)
        self._variants = network.variants
        listed = network.lists[GENERAL]
        self._words = set(compress(listed.words(), (listed.values <= LAST_JIEBA_WORD).tolist()))
        self._words.update(as_read(LONG_WORDS.read_text("utf-8"), self._variants).splitlines()[1:])

    def __contains__(self, word: str) -> bool:
        return word in self._words or as_read(word, self._variants) in self._words
