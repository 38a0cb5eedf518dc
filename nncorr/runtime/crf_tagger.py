"""Template features: what CRFsuite is trained on, and the tagger that scores text with its weights."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from nncorr.runtime.model import MAX_REACH, Features, Floats, Template
from nncorr.text.char_classes import class_table
from nncorr.text.characters import Codes
from nncorr.text.labels import PAD_TAG, B, Tags
from nncorr.text.word_list import HASH_FACTOR

_BLOCK = 2**16


def feature_keys(templates: Sequence[Template], codes: Codes, tags: Tags) -> Iterator[NDArray[np.int64]]:
    """For each template, the key of each character's feature. Nothing is seen past whitespace."""
    n = len(codes)
    columns: dict[str, NDArray[np.integer]] = {
        "character": codes,
        "class": class_table()[codes],
        "base": tags // B,
    }
    runs = np.pad(np.cumsum(tags == PAD_TAG) * 2 - (tags == PAD_TAG), MAX_REACH, constant_values=-2)
    seen = {}
    for column, offset in {part for template in templates for part in template}:
        there = slice(MAX_REACH + offset, MAX_REACH + offset + n)
        values = np.pad(columns[column].astype(np.int64), MAX_REACH)[there]
        seen[column, offset] = np.where(runs[there] == runs[MAX_REACH : MAX_REACH + n], values + 1, 0)
    for number, template in enumerate(templates):
        keys = np.full(n, number + 1, np.int64) * HASH_FACTOR
        for part in template:
            keys = (keys + seen[part]) * HASH_FACTOR
        yield keys


def score_features(features: Features, codes: Codes, tags: Tags, scores: Floats) -> None:
    """Add each character's feature weights to `scores[character, label]`."""
    for first in range(0, len(codes), _BLOCK):
        around = slice(max(first - MAX_REACH, 0), first + _BLOCK + MAX_REACH)
        block = scores[first : first + _BLOCK, : features.labels]
        for keys in feature_keys(features.templates, codes[around], tags[around]):
            keys = keys[first - around.start :][: len(block)]
            rows = np.searchsorted(features.keys[:-1], keys)
            block += features.weights[rows] * (features.keys[rows] == keys)[:, None]
