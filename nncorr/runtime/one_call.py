"""A network's whole pipeline as single kernels. A call costs little, and lets go of the GIL at most once."""

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.experimental import structref

from nncorr.kernels import cpython
from nncorr.kernels.arrays import empty, read_only, unowned
from nncorr.kernels.compiler import jit
from nncorr.kernels.dictionary import apply_dictionary, settle
from nncorr.kernels.network import LABELS, QuantisedNetwork, score_labels
from nncorr.kernels.simd import Floats
from nncorr.kernels.viterbi import Decoder, marginals, viterbi
from nncorr.runtime.encode import EncoderTables, read
from nncorr.runtime.output.tokens import Strings, replace_by_tokens
from nncorr.text.characters import Codes
from nncorr.text.labels import Tags
from nncorr.text.segmentation import Gaps, Lengths


class Tables(NamedTuple):
    """All that these kernels read."""

    encoder: EncoderTables
    network: QuantisedNetwork
    decoder: Decoder
    cooled: Decoder
    """The decoder for probabilities."""
    temperature: float
    recent: Strings


@structref.register
class _BoxType(types.StructRef):
    pass


class _Box(structref.StructRefProxy):
    pass


structref.define_proxy(_Box, _BoxType, ["owned", "tables"])


@jit
def boxed(tables: Tables) -> Any:
    """The tables as one pointer.

    Passing thirty arrays to a kernel takes longer than segmenting a sentence, and so does counting the
    references to them. So the box owns them once, and kernels read a copy that isn't counted.
    """
    return _Box(tables, unowned(tables))


@jit
def gaps(box: Any, points: Codes, base: Lengths) -> Gaps:
    """The best segmentation."""
    return _decode(box, points, base)[0]


@cpython.with_objects
def cut(box: Any, holder: int, offsets: bool) -> None:
    """In a list of a text and its base's tokens, replace the text by its own tokens."""
    text, words = cpython.PyList_GetItem(holder, 0), cpython.PyList_GetItem(holder, 1)
    buffer = empty((cpython.PyUnicode_GetLength(text),), np.uint32)
    cpython.checked_new(cpython.PyUnicode_AsUCS4(text, buffer.ctypes.data, len(buffer), 0))
    points, base = read_only(buffer), empty((cpython.PyList_Size(words),), np.int64)
    cpython.measure(words, base)
    replace_by_tokens(holder, np.int64(1), points, _decode(box, points, base)[0], offsets, box.tables.recent)


@jit
def probabilities(box: Any, points: Codes, base: Lengths) -> tuple[Gaps, Floats, Floats]:
    """The best segmentation, each gap's probability of a boundary, and each token's of being right."""
    best, scores, tags, constraints = _decode(box, points, base)
    tables = box.tables
    for t in range(len(scores)):
        for label in range(LABELS):
            scores[t, label] /= np.float32(tables.temperature)
    boundaries, words = marginals(tables.cooled, scores, tags, constraints, best)
    return best, boundaries, words


@jit
def _decode(box: Any, points: Codes, base: Lengths) -> tuple[Gaps, Floats, Tags, Gaps]:
    tables = box.tables
    codes, tags, constraints = read(tables.encoder, points, base)
    entries = apply_dictionary(tables.encoder.dictionary, codes, constraints)
    scores = empty((len(codes), LABELS), np.float32)
    score_labels(tables.network, codes, tags, scores)
    best = viterbi(tables.decoder, scores, tags, constraints, entries)
    settle(entries, constraints, best)
    return best, scores, tags, constraints
