"""The labelling page: one HTML file in which a user corrects and confirms segmented sentences."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

import regex
from numpy.typing import NDArray

from nncorr.errors import NncorrError
from nncorr.files.templates import render
from nncorr.text.segmentation import SPLIT, UNKNOWN, Segmentation

# A gap is doubtful when the model gives the choice on show less than this probability.
CONFIDENT = 0.9


def labelling_page(sentences: Sequence[Segmentation], probabilities: Sequence[NDArray]) -> str:
    """The page for these sentences, less any that are blank.

    `probabilities[i][g]` is the model's probability of a boundary at `sentences[i].gaps[g]`.
    """
    if [len(sentence.gaps) for sentence in sentences] != [len(row) for row in probabilities]:
        raise NncorrError(
            "The probabilities don't match the sentences. Give an array for each sentence, "
            "with one more value than the sentence has characters."
        )
    items = [_item(*pair) for pair in zip(sentences, probabilities, strict=True) if pair[0].text.strip()]
    if not items:
        raise NncorrError("There are no sentences to label. Give some text that isn't blank.")
    key = hashlib.sha256(json.dumps(items).encode()).hexdigest()[:32]
    return render("labelling/page.html", data={"key": key, "sentences": items})


def _item(sentence: Segmentation, probabilities: NDArray) -> dict[str, Any]:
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
