"""Another tool's output, standing in for the tool."""

from collections.abc import Sequence

from nncorr.bases.base import Base, align
from nncorr.corpus.formats import excerpt
from nncorr.corpus.reading import Corpus
from nncorr.errors import NncorrError
from nncorr.text.segmentation import Lengths, join_lines


class Presegmented(Base):
    """Finds each sentence by its text, whitespace aside, so the order of the lines doesn't matter."""

    name = "presegmented"
    version = ""

    def __init__(self, corpus: Corpus) -> None:
        self._file = corpus.name
        self._sentences = {"".join(sentence.text.split()): sentence for sentence in corpus.sentences}

    def check(self, corpus: Corpus) -> None:
        """Refuse a corpus with a sentence that the tool's output lacks."""
        for sentence, line in zip(corpus.sentences, corpus.lines, strict=True):
            self._words(sentence.text, f"{corpus.name}, line {line}: ")

    def lengths(self, texts: Sequence[str]) -> Lengths:
        return join_lines([align(self._words(text), text) for text in texts]).lengths()

    def _words(self, text: str, place: str = "") -> list[str]:
        key = "".join(text.split())
        if key and key not in self._sentences:
            raise NncorrError(
                f"{place}{excerpt(text)} is missing from {self._file}. Run your segmenter on every sentence, "
                "one a line, without changing its characters."
            )
        return self._sentences[key].words() if key else []
