"""The labelling page: one HTML file in which a user corrects and confirms segmented sentences."""

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import regex
from numpy.typing import NDArray

from nncorr.errors import NncorrError
from nncorr.files.templates import render
from nncorr.text.segmentation import SPLIT, UNKNOWN, Segmentation

TEMPLATE = "labelling/web/page.html"
# A gap is doubtful when the model gives the choice on show less than this probability.
CONFIDENT = 0.9
_DATA = regex.compile(rb'^<script type="application/json" id="data">(.*)</script>', regex.MULTILINE)

Item = dict[str, Any]


def labelling_page(
    sentences: Sequence[Segmentation], probabilities: Sequence[NDArray], earlier: Sequence[Item] = ()
) -> str:
    """The page for these sentences, less any that are blank.

    `probabilities[i][g]` is the model's probability of a boundary at `sentences[i].gaps[g]`. The page takes
    over the work that a browser holds for the `earlier_pages`.
    """
    if [len(sentence.gaps) for sentence in sentences] != [len(row) for row in probabilities]:
        raise NncorrError(
            "The probabilities don't match the sentences. Give an array for each sentence, "
            "with one more value than the sentence has characters."
        )
    items = [page_item(*pair) for pair in zip(sentences, probabilities, strict=True) if pair[0].text.strip()]
    if not items:
        raise NncorrError("There are no sentences to label. Give some text that isn't blank.")
    # nncorr 0.1 stored a page's progress under this key.
    key = hashlib.sha256(json.dumps(items).encode()).hexdigest()[:32]
    return render(TEMPLATE, data={"key": key, "sentences": items, "earlier": earlier, "corpus": None})


def earlier_pages(path: str | os.PathLike[str]) -> list[Item]:
    """The data of the page from nncorr 0.1 that is at `path`, or that the page there has replaced.

    A browser holds that page's progress without its text, so overwriting the page would lose the work.
    """
    found = _DATA.search(Path(path).read_bytes()) if Path(path).is_file() else None
    try:
        data = json.loads(found[1]) if found else {}
    except ValueError:
        return []
    return data.get("earlier", [data]) if isinstance(data, dict) and "key" in data else []


def page_item(sentence: Segmentation, probabilities: NDArray) -> Item:
    """A sentence as grapheme clusters, with a mark for the gap after each but the last.

    The marks are those of KyTea, "|" and "-", or "_" where the text has whitespace.
    """
    units: list[str] = []
    marks: list[str] = []
    doubts: dict[int, int] = {}
    gap = 0
    for run in sentence.text.split():
        gap = sentence.text.index(run, gap)
        for position, unit in enumerate(regex.findall(r"\X", run)):
            if position:
                flag, probability = sentence.gaps[gap], float(probabilities[gap])
                split = probability >= 0.5 if flag == UNKNOWN else flag == SPLIT
                if (probability if split else 1 - probability) < CONFIDENT:
                    doubts[len(marks)] = round(100 * probability)
                marks.append("|" if split else "-")
            elif units:
                marks.append("_")
            units.append(unit)
            gap += len(unit)
    return {"text": sentence.text, "units": units, "marks": "".join(marks), "doubts": doubts}
