"""Holding a SavedModel to the runtime, on text made from the model's own words."""

import json
import logging
import random
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from nncorr.errors import NncorrError
from nncorr.kernels.network import MARGIN, STRETCH
from nncorr.layers.backend import tf
from nncorr.runtime.segmenter import Segmenter
from nncorr.serving.chain import input_names, outside_base, stages
from nncorr.text.segmentation import Segmentation

logger = logging.getLogger(__name__)

TOLERANCE = 1e-4
"""The share of boundaries that may differ. The two round differently, which decides near ties."""
_ROWS, _WORDS = 1500, 30
_AWKWARD = (
    " ", "\u3000", "\r\n", "，", "。", "……", "3.14", "1,024", "ＧＰＵ", "don't", "e\u0301", "𠮷", "👩‍🔬",
    "🇨🇳", "https://example.org/a?b=1", "me@example.org",
)  # fmt: skip


def check(version: Path, segmenter: Segmenter) -> None:
    """Load the SavedModel, and refuse it unless it answers as the segmenter does."""
    bases = _sample(segmenter)
    texts = [base.text for base in bases]
    request = {"text": texts, "base_words": [" ".join(base.words()) for base in bases]}
    loaded = tf.saved_model.load(str(version))
    response = loaded.signatures[tf.saved_model.DEFAULT_SERVING_SIGNATURE_DEF_KEY](
        **{name: tf.constant(request[name]) for name in input_names(segmenter.model)}
    )
    expected = runtime_answers(segmenter, texts, bases)
    boundaries = differing = 0
    for answer, words, offsets in zip(
        expected, response["words"].numpy(), response["offsets"].numpy(), strict=True
    ):
        served = words.decode().split()
        if served != [answer.text[start:end] for start, end in json.loads(offsets)]:
            raise NncorrError("The exported graph's offsets don't match its words. Please report this bug.")
        boundaries += len(answer.words())
        differing += len(_ends(served) ^ _ends(answer.words()))
    result = f"The graph and the runtime differ at {differing:,} of {boundaries:,} boundaries"
    if differing > TOLERANCE * boundaries:
        raise NncorrError(f"{result}, so nothing was published. Please report this bug.")
    logger.info("%s.", result)


def runtime_answers(
    segmenter: Segmenter, texts: Sequence[str], bases: Sequence[Segmentation] | None
) -> Sequence[Segmentation]:
    """What the graph should answer. `bases` stand for the outside base, and are ignored if there is none."""
    answers = bases if outside_base(segmenter.model) else None
    for model in stages(segmenter.model)[:-1]:
        answers = Segmenter(model).segmentations(texts, answers)
    return segmenter.segmentations(texts, answers)


def _sample(segmenter: Segmenter) -> list[Segmentation]:
    """Rows of random words, which also stand in for the base's. So the check needs no base."""
    model, rng = segmenter.model, random.Random(0)
    common = model.vocabulary.split()
    special = [*segmenter.entries, *(model.idioms.words() if model.idioms else ())]
    pools = [pool for pool in (*[common] * 8, special, _AWKWARD) if pool]
    rows = [[rng.choice(rng.choice(pools)) for _ in range(rng.randrange(2 * _WORDS))] for _ in range(_ROWS)]
    rows.append(rng.choices(common or ["字"], k=STRETCH + 2 * MARGIN))
    # A model's words may hold a lone surrogate, which no request can.
    return [Segmentation.from_words(word.encode(errors="ignore").decode() for word in row) for row in rows]


def _ends(words: Sequence[str]) -> set[int]:
    return set(accumulate(map(len, words)))
