"""The network's forward pass in Numba. Keras has the only other one, and a test holds the two equal."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nncorr.kernels.arrays import scratch
from nncorr.kernels.compiler import jit, leaf
from nncorr.kernels.gru import HELD, Recurrence, recur
from nncorr.kernels.simd import (
    SHORT_LANES,
    Floats,
    Shorts,
    load,
    matrix_product,
    prefetch,
    relu,
    spread,
    store,
    store_quarters,
)
from nncorr.kernels.word_table import Matches, WordTable, find_words
from nncorr.text.characters import Codes
from nncorr.text.labels import PAD_TAG, Tags
from nncorr.text.word_list import LONGEST, SHORTEST

STRETCH, MARGIN = 512, 64
"""A longer run of text is read in stretches, with a margin of context at both sides, to stay in the cache."""

LABELS = 4
COVERS = [(length, offset) for length in range(SHORTEST, LONGEST + 1) for offset in range(length)]
"""The ways in which a listed word can cover a character."""
_FIRST_COVER = np.searchsorted([length for length, _ in COVERS], range(LONGEST + 1))
_AHEAD = 12
"""So many characters ahead, their rows are called into the cache."""

_label_product = matrix_product(SHORT_LANES, LABELS)


class Inputs(NamedTuple):
    """The linear layers as tables. A character's input to the hidden layer is a sum of their rows."""

    variants: Codes
    """What `words` reads each code point as."""
    words: WordTable
    ids: NDArray[np.uint32]
    right: int
    """How far a window reaches ahead."""
    characters: Shorts  # [id, the windows that hold it from the first on, column]
    tags: Shorts  # [a window's tags as digits, column], with the bias and the padding characters
    shifted: NDArray[np.uint16]
    """A window's digits without the first, and with a 0 after the last."""
    covers: Shorts  # [list, value, cover, column], for an even number of lists


class Output(NamedTuple):
    """The layer that gives the label scores."""

    weights: Shorts  # [vector of the hidden layer, block]
    unit: float
    """What 1 stands for in a product of the weights and the hidden layer."""
    bias: Floats  # [label * 4], in the first of each four


class QuantisedNetwork(NamedTuple):
    """A network as the kernel reads it. A dense layer's `recurrence` has no weights."""

    inputs: Inputs
    recurrence: Recurrence
    output: Output


@jit
def score_labels(network: QuantisedNetwork, codes: Codes, tags: Tags, scores: Floats) -> None:
    """Fill `scores[character, label]` for normalised text. Those of whitespace mean nothing."""
    inputs, recurrence, output = network
    room, hidden_size = min(len(codes), STRETCH + 2 * MARGIN), len(output.weights) * SHORT_LANES
    sums, hidden = scratch((room, inputs.tags.shape[1]), np.int16), scratch((room + 2, hidden_size), np.int16)
    read = scratch((room,), np.uint32)
    held = scratch((HELD, hidden_size), np.float32)
    last = 0
    while last < len(codes):
        first = last
        low, last, high = _next_block(tags, first)
        size, block_tags = high - low, tags[low:high]
        _start_sums(inputs, block_tags, sums)
        _add_characters(inputs, codes[low:high], block_tags, sums)
        _read_variants(inputs.variants, codes[low:high], read)
        _add_words(inputs.covers, find_words(inputs.words, read[:size]), sums)
        if len(recurrence.weights):
            recur(recurrence, sums, block_tags, hidden, held)
        else:
            _rectify(sums[:size], hidden)
        _emit(output, hidden[first - low + 1 :], scores[first:last])


@leaf
def _next_block(tags: Tags, first: int) -> tuple[int, int, int]:
    """Whole runs, or a stretch of a long one. Gives its context's start, its own end and its context's."""
    size = len(tags)
    last = min(first + STRETCH, size)
    if last < size:
        end = last
        while end > first and tags[end - 1] != PAD_TAG:
            end -= 1
        last = end if end > first else last
    low, high = first, last
    while low > max(first - MARGIN, 0) and tags[low - 1] != PAD_TAG:
        low -= 1
    while high < min(last + MARGIN, size) and tags[high - 1] != PAD_TAG:
        high += 1
    return low, last, high


@leaf
def _start_sums(inputs: Inputs, tags: Tags, sums: Shorts) -> None:
    """Start each character's sum with the row for the tags in its window."""
    rows, size = inputs.tags, len(tags)
    window = len(rows) - 1  # all PAD_TAG
    for t in range(-inputs.right, size):
        coming = tags[np.uint64(t + inputs.right)] if t + inputs.right < size else PAD_TAG
        window = inputs.shifted[np.uint64(window)] + coming
        for column in range(0, rows.shape[1], SHORT_LANES):
            store(sums, (max(t, 0), column), load(rows, (window, column)))


@leaf
def _add_characters(inputs: Inputs, codes: Codes, tags: Tags, sums: Shorts) -> None:
    """Add each character to the sums of all whose window holds it. No window reaches past whitespace."""
    rows, size = inputs.characters, len(codes)
    _, width, columns = rows.shape
    end = -1
    while end < size:
        start = end = end + 1
        while end < size and tags[np.uint64(end)] != PAD_TAG:
            end += 1
        # The sums of whitespace mean nothing, so they may take rows too. That keeps the loop's length steady.
        low, high = max(start - 1, 0), min(end + 1, size)
        for t in range(start, end):
            character, reached = inputs.ids[codes[np.uint64(t)]], t - inputs.right
            coming = inputs.ids[codes[np.uint64(min(t + _AHEAD, size - 1))]]
            first, last = max(reached, low), min(reached + width, high)
            for column in range(0, (last - first) * columns, SHORT_LANES):
                prefetch(rows, (coming, 0, column))
                row = load(rows, (character, first - reached, column))
                store(sums, (first, column), load(sums, (first, column)) + row)


@leaf
def _read_variants(variants: Codes, codes: Codes, read: Codes) -> None:
    for t in range(np.uint64(len(codes))):
        read[t] = variants[codes[t]]


@leaf
def _add_words(covers: Shorts, matches: Matches, sums: Shorts) -> None:
    """The rows for a word's characters lie end to end, as their sums do. Lists are taken in pairs."""
    columns = sums.shape[1]
    for pair in range(0, len(covers), 2):
        for match in range(np.uint64(len(matches))):
            start, length, values = matches[match, 0], matches[match, 1], matches[match, 2] >> 8 * pair
            if values & 0xFFFF and length <= LONGEST:  # only a clash of keys is longer
                cover = _FIRST_COVER[np.uint64(length)]
                for column in range(0, length * columns, SHORT_LANES):
                    total = load(covers, (pair, values & 255, cover, column))
                    total += load(covers, (pair + 1, values >> 8 & 255, cover, column))
                    store(sums, (start, column), total + load(sums, (start, column)))


@leaf
def _rectify(sums: Shorts, hidden: Shorts) -> None:
    for column in range(0, sums.size, SHORT_LANES):
        store(hidden, (1, column), relu(load(sums, (0, column))))


@leaf
def _emit(output: Output, hidden: Shorts, scores: Floats) -> None:
    weights, unit, bias = output
    scale, start = spread(unit), load(bias, (0,))
    for t in range(len(scores)):
        parts = start
        for vector in range(len(weights)):
            parts += scale * _label_product(hidden, (t, vector * SHORT_LANES), weights, (vector, 0))
        store_quarters(scores, (t, 0), parts)
