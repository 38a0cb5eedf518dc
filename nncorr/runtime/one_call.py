"""A network's whole pipeline as single kernels. A call costs little, and lets go of the GIL at most once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nncorr.kernels import cpython
from nncorr.kernels.arrays import read_only, scratch
from nncorr.kernels.box import Box, contents
from nncorr.kernels.compiler import jit
from nncorr.kernels.dictionary import apply_dictionary, settle
from nncorr.kernels.network import LABELS, QuantisedNetwork, score_labels
from nncorr.kernels.simd import Floats
from nncorr.kernels.viterbi import Decoder, marginals, viterbi
from nncorr.runtime.encode import CONSTRAINT_ROW, FLAGS, TAG_ROW, EncoderTables, read
from nncorr.runtime.output.tokens import Strings, replace_by_tokens
from nncorr.text.characters import Codes
from nncorr.text.segmentation import Gaps, Lengths


class Tables(NamedTuple):
    """All that these kernels read. They take it in a box."""

    encoder: EncoderTables
    network: QuantisedNetwork
    decoder: Decoder
    cooled: Decoder
    """The decoder for probabilities."""
    temperature: float
    recent: Strings


@jit
def gaps(box: Box, points: Codes, base: Lengths) -> Gaps:
    """The best segmentation."""
    size = len(points)
    return _decode(
        box, points, base, scratch((FLAGS, size + 1), np.uint8), scratch((size, LABELS), np.float32)
    )


@cpython.with_objects
def cut(box: Box, holder: int, offsets: bool) -> None:
    """In a list of a text and its base's tokens, replace the text by its own tokens."""
    text, words = cpython.PyList_GetItem(holder, 0), cpython.PyList_GetItem(holder, 1)
    buffer = scratch((cpython.PyUnicode_GetLength(text),), np.uint32)
    cpython.checked_new(cpython.PyUnicode_AsUCS4(text, buffer.ctypes.data, len(buffer), 0))
    points, base = read_only(buffer), scratch((cpython.PyList_Size(words),), np.int64)
    cpython.measure(words, base)
    replace_by_tokens(holder, np.int64(1), points, gaps(box, points, base), offsets, contents(box).recent)


@jit
def probabilities(box: Box, points: Codes, base: Lengths) -> tuple[Gaps, Floats, Floats]:
    """The best segmentation, each gap's probability of a boundary, and each token's of being right."""
    tables, size = contents(box), len(points)
    flags, scores = scratch((FLAGS, size + 1), np.uint8), scratch((size, LABELS), np.float32)
    best = _decode(box, points, base, flags, scores)
    for t in range(size):
        for label in range(LABELS):
            scores[t, label] /= np.float32(tables.temperature)
    boundaries, words = marginals(tables.cooled, scores, flags[TAG_ROW, :size], flags[CONSTRAINT_ROW], best)
    return best, boundaries, words


@jit
def _decode(box: Box, points: Codes, base: Lengths, flags: NDArray[np.uint8], scores: Floats) -> Gaps:
    """The best segmentation. It fills `flags`, as `read` does, and `scores`."""
    tables, codes = contents(box), scratch((len(points),), np.uint32)
    read(tables.encoder, points, base, codes, flags)
    tags, constraints, entries = (
        flags[TAG_ROW, : len(points)],
        flags[CONSTRAINT_ROW],
        scratch((0, 3), np.int64),
    )
    if tables.encoder.dictionary.words.shortest:
        entries = apply_dictionary(tables.encoder.dictionary, codes, constraints)
    score_labels(tables.network, codes, tags, scores)
    best = viterbi(tables.decoder, scores, tags, constraints, entries)
    settle(entries, constraints, best)
    return best
