"""Holding a SavedModel to the runtime, on text made from the model's own words."""

import json
import logging
import random
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from nncorr.errors import NncorrError
from nncorr.kernels.network import MARGIN, STRETCH
from nncorr.layers.backend import tf
from nncorr.runtime.model import Model
from nncorr.runtime.segmenter import Segmenter
from nncorr.serving.chain import input_names, outside_base, stages
from nncorr.text.segmentation import Segmentation

logger = logging.getLogger(__name__)

Offsets = list[list[int]]
"""The start and end of each word of a row."""

TOLERANCE = 1e-4
"""The share of boundaries that may differ. The two round differently, which decides near ties."""
_ROWS, _WORDS = 1500, 30
_AWKWARD = (
    " ", "\u3000", "\r\n", "，", "。", "……", "3.14", "1,024", "ＧＰＵ", "don't", "e\u0301", "𠮷", "👩‍🔬",
    "🇨🇳", "https://example.org/a?b=1", "me@example.org",
)  # fmt: skip


def check(version: Path, model: Model) -> None:
    """Load the SavedModel, and refuse it unless it answers as the runtime does."""
    bases = _sample(model)
    request = request_of(model, bases)
    loaded = tf.saved_model.load(str(version))
    response = loaded.signatures[tf.saved_model.DEFAULT_SERVING_SIGNATURE_DEF_KEY](
        **{name: tf.constant(rows) for name, rows in request.items()}
    )
    served = list(map(json.loads, response["offsets"].numpy()))
    for text, words, offsets in zip(request["text"], response["words"].numpy(), served, strict=True):
        if words.decode() != " ".join(text[start:end] for start, end in offsets):
            raise NncorrError("The exported graph's offsets don't match its words. Please report this bug.")
    expected = _ends(runtime_offsets(model, bases))
    differing = len(_ends(served) ^ expected)
    result = f"The graph and the runtime differ at {differing:,} of {len(expected):,} boundaries"
    if differing > TOLERANCE * len(expected):
        raise NncorrError(f"{result}, so nothing was published. Please report this bug.")
    logger.info("%s.", result)


def request_of(model: Model, bases: Sequence[Segmentation]) -> dict[str, list[str]]:
    """The graph's inputs for these texts. Their words stand for the outside base's, if there is one."""
    rows = {"text": [base.text for base in bases], "base_words": [" ".join(base.words()) for base in bases]}
    return {name: rows[name] for name in input_names(model)}


def runtime_offsets(model: Model, bases: Sequence[Segmentation]) -> list[Offsets]:
    """What the graph should answer to `request_of(model, bases)`."""
    texts = [base.text for base in bases]
    answers = bases if outside_base(model) else None
    for stage in stages(model):
        answers = Segmenter(stage).segmentations(texts, answers)
    return [_offsets(answer) for answer in answers or ()]


def _offsets(answer: Segmentation) -> Offsets:
    """A word is a token without the whitespace at its ends."""
    tokens = ((answer.text[start:end], start, end) for start, end in answer.spans())
    return [[end - len(t.lstrip()), start + len(t.rstrip())] for t, start, end in tokens if not t.isspace()]


def _sample(model: Model) -> list[Segmentation]:
    """Rows of random words, which also stand in for the base's. So the check needs no base."""
    rng, common = random.Random(0), model.vocabulary.split()
    special = model.idioms.words() if model.idioms else []
    for stage in stages(model):
        special += ["".join(entry.parts) for entry in chain(stage.dictionary, stage.corrections)]
    pools = [pool for pool in (*[common] * 8, special, _AWKWARD) if pool]
    rows = [[rng.choice(rng.choice(pools)) for _ in range(rng.randrange(2 * _WORDS))] for _ in range(_ROWS)]
    rows.append(rng.choices(common or ["字"], k=STRETCH + 2 * MARGIN))
    # A model's words may hold a lone surrogate, which no request can.
    return [Segmentation.from_words(word.encode(errors="ignore").decode() for word in row) for row in rows]


def _ends(rows: Sequence[Offsets]) -> set[tuple[int, int]]:
    return {(row, end) for row, offsets in enumerate(rows) for _, end in offsets}
