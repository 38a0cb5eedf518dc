"""`nncorr.audit`: the likely mistakes in labelled files."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import accumulate
from typing import Any

import numpy as np

from nncorr.corpus.reading import Corpus
from nncorr.errors import NncorrError
from nncorr.evaluation.gold import Sources, read_gold
from nncorr.files.templates import render
from nncorr.labelling.held_out import held_out_probabilities
from nncorr.labelling.mistakes import COPY, STRING, Finding, find_mistakes
from nncorr.labelling.page import TEMPLATE, Item, page_item
from nncorr.runtime.model import Floats, Network
from nncorr.text.characters import code_points, is_space
from nncorr.text.segmentation import SPLIT, UNKNOWN, Segmentation
from nncorr.training.lexicon.attributes import GENERAL
from nncorr.training.options import check_seed, general_model
from nncorr.training.recipes import DEFAULT

_CONTEXT = 8


@dataclass(frozen=True)
class Mistake:
    """`text[start:end]` is the `spot`. It is labelled as `words`, and should probably be `proposal`."""

    file: str
    line: int
    text: str
    start: int
    end: int
    spot: str
    words: list[str]
    proposal: list[str]
    kind: str
    reason: str
    score: float

    def __str__(self) -> str:
        before, after = (
            self.text[max(self.start - _CONTEXT, 0) : self.start],
            self.text[self.end :][:_CONTEXT],
        )
        change = f"{' '.join(self.words)} → {' '.join(self.proposal)}"
        return " ".join(f"{self.file}:{self.line}: {before}[{change}]{after} ({self.reason})".split())


class Audit:
    """`mistakes` lists the likely ones, likeliest first. It prints as one line for each."""

    def __init__(self, corpus: Corpus, probabilities: Sequence[Floats], findings: Sequence[Finding]) -> None:
        self._corpus, self._probabilities, self._findings = corpus, probabilities, findings
        self.mistakes = [_mistake(corpus, found) for found in findings]

    def as_list(self) -> list[dict[str, Any]]:
        """The mistakes, ready for JSON."""
        return [asdict(mistake) for mistake in self.mistakes]

    def html(self) -> str:
        """The labelling page for the sentences with mistakes. It saves the whole corpus, mended."""
        if not self.mistakes:
            raise NncorrError("The audit found no likely mistake, so there is nothing to show on a page.")
        items: dict[str, Item] = {}
        for found in self._findings:
            sentence, probabilities = (
                self._corpus.sentences[found.sentence],
                self._probabilities[found.sentence],
            )
            if sentence.text not in items:
                items[sentence.text] = page_item(sentence, probabilities) | {"doubts": {}, "proposals": []}
            note = {"place": _place(self._corpus, found.sentence), "reason": _reason(self._corpus, found)}
            _propose(items[sentence.text], found, probabilities[_positions(sentence.text)], note)
        corpus = list(map(_record, self._corpus.sentences))
        return render(TEMPLATE, data={"sentences": list(items.values()), "corpus": corpus})

    def __str__(self) -> str:
        return "\n".join(map(str, self.mistakes))

    __repr__ = __str__


def audit(
    train: Sources,
    *,
    seed: int = 0,
    encoding: str = "utf-8",
    corpus_format: str | None = None,
) -> Audit:
    """Look for wrong labels in a file, a list of files, or sentences. See docs/audit.md."""
    check_seed(seed)
    corpus = read_gold(train, "train", corpus_format, encoding)
    probabilities = held_out_probabilities(corpus, seed)
    network = general_model(DEFAULT).scorer
    assert isinstance(network, Network)
    findings = find_mistakes(corpus.sentences, probabilities, set(network.lists[GENERAL].words()))
    return Audit(corpus, probabilities, findings)


def _mistake(corpus: Corpus, found: Finding) -> Mistake:
    sentence = corpus.sentences[found.sentence]
    first, last = _positions(sentence.text)[[found.start, found.end - 1]].tolist()
    labelled = sentence.slice(first, last + 1)
    proposed = Segmentation(labelled.squeezed().text, np.array([SPLIT, *found.cut, SPLIT], np.uint8))
    return Mistake(
        file=corpus.files[found.sentence],
        line=corpus.lines[found.sentence],
        text=sentence.text,
        start=first,
        end=last + 1,
        spot=labelled.text,
        words=labelled.words(),
        proposal=proposed.words(),
        kind=found.kind,
        reason=_reason(corpus, found)[0],
        score=round(found.score, 2),
    )


def _reason(corpus: Corpus, found: Finding) -> tuple[str, str]:
    """In English and in Chinese."""
    witness = "" if found.witness is None else _place(corpus, found.witness)
    if found.kind == COPY:
        return f"the copy at {witness} is cut so", f"同一句话在 {witness} 是这样切分的"
    if found.kind == STRING:
        places = f"{found.for_proposal} other place{'s' * (found.for_proposal > 1)}"
        return (
            f"cut so in {places}, such as {witness}, and as here in {found.for_label or 'none'}",
            f"另有 {found.for_proposal} 处这样切分（如 {witness}），{found.for_label} 处与此处相同",
        )
    return "a model that didn't learn this sentence cuts it so", "没有学过这句话的模型会这样切分"


def _place(corpus: Corpus, index: int) -> str:
    return f"{corpus.files[index]}:{corpus.lines[index]}"


def _positions(text: str) -> np.ndarray:
    """Where each character that isn't whitespace is."""
    return np.flatnonzero(~is_space(code_points(text)))


def _propose(item: Item, found: Finding, probabilities: Floats, note: dict[str, Any]) -> None:
    """Add a finding to a sentence of the page, which counts grapheme clusters, and mark its gaps."""
    starts = list(accumulate(map(len, item["units"]), initial=0))
    inside = [unit for unit, start in enumerate(starts) if found.start < start < found.end]
    if not inside:
        return
    marks = ["|" if found.cut[starts[unit] - found.start - 1] == SPLIT else "-" for unit in inside]
    item["proposals"].append({"first": inside[0] - 1, "marks": "".join(["|", *marks, "|"]), **note})
    for unit, mark in zip(inside, marks, strict=True):
        if item["marks"][unit - 1] not in (mark, "_"):
            item["doubts"][unit - 1] = round(100 * float(probabilities[starts[unit]]))


def _record(sentence: Segmentation) -> dict[str, Any]:
    """A line of the JSONL that the page saves."""
    record: dict[str, Any] = {"text": sentence.text, "words": sentence.words()}
    if sentence.partial:
        record["unknown"] = np.flatnonzero(sentence.squeezed().gaps == UNKNOWN).tolist()
    return record
