"""The network's forward pass in Numba. Keras has the only other one, and a test holds the two equal.

Embeddings, window, word features and the GRU's input projection are all linear. So they are folded into
one table, and a character's input to the gates is the sum of a few of its rows.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nncorr.runtime.compiler import jit, leaf
from nncorr.runtime.model import Floats, Network
from nncorr.runtime.vectors import LANES, aligned, block_product, load, spread, store, tanh, total
from nncorr.runtime.word_table import Matches, WordTable, find_words
from nncorr.text import alphabet, labels
from nncorr.text.characters import Codes
from nncorr.text.labels import TAGS, Tags
from nncorr.text.word_list import PLACE_TABLE

STRETCH, MARGIN = 512, 64
"""A longer run of text is read in stretches, with a margin of context at both sides, to stay in the cache."""
LABELS = 4
_STATE_SCALE = 2**14


class FoldedNetwork(NamedTuple):
    """A network as the kernel reads it. Units are padded to whole vectors."""

    ids: NDArray[np.int32]
    left: int
    character_rows: Floats  # [id, offset in the window, direction * gate * unit]
    tag_rows: Floats  # [the window's tags as digits, ...], bias included
    word_rows: Floats  # [list * value, place, ...]
    recurrent: NDArray[np.int16]  # [direction, gate * vector of units, pair of units, 2 * LANES]
    recurrent_unit: float
    """What 1 stands for in a product of `recurrent` and a fixed-point state."""
    output: Floats  # [label, direction * unit]
    output_bias: Floats
    words: WordTable


def fold_network(network: Network, words: WordTable) -> FoldedNetwork:
    """Fold the linear layers. `words` is the table of the network's lists."""
    directions, units, _ = network.recurrent.shape
    width = sum(network.window) + 1
    size, tag_size = network.embeddings.shape[1], network.tag_embeddings.shape[1]

    def padded(weights: Floats, axis: int = -1) -> Floats:
        room = [(0, 0)] * weights.ndim
        room[axis] = (0, -units % LANES)
        return np.pad(weights, room)

    def gates(weights: Floats) -> Floats:
        # sigmoid(x) = (1 + tanh(x / 2)) / 2, so the update and reset gates are halved here.
        split = weights.reshape(*weights.shape[:2], 3, units) * np.array([[0.5], [0.5], [1]], np.float32)
        return padded(split).reshape(*weights.shape[:2], -1)

    kernel = np.hstack(list(gates(network.kernel)))
    windowed = kernel[: width * (size + tag_size)].reshape(width, size + tag_size, -1)
    tag_rows = gates(network.bias[:, None]).reshape(1, -1)
    for offset in range(width):
        rows = network.tag_embeddings @ windowed[offset, size:]
        tag_rows = (tag_rows[:, None] + rows).reshape(-1, kernel.shape[1])
    places = network.word_kernel @ kernel[width * (size + tag_size) :]
    output = padded(network.output.T.reshape(-1, directions, units)).reshape(network.labels, -1)
    return FoldedNetwork(
        alphabet.id_table(network.alphabet),
        network.window[0],
        _rows(network.embeddings, windowed[:, :size]),
        np.ascontiguousarray(tag_rows),
        _rows(network.attributes.reshape(len(network.lists) * 256, len(places[0])), places),
        *_fixed_point(padded(gates(network.recurrent), axis=1)),
        np.ascontiguousarray(np.pad(output, [(0, LABELS - network.labels), (0, 0)])),
        np.pad(network.output_bias, (0, LABELS - network.labels)),
        words,
    )


def _rows(vectors: Floats, kernels: Floats) -> Floats:
    """Each vector times each kernel."""
    count, _, columns = kernels.shape
    rows = aligned((len(vectors), count * columns), np.float32)
    return np.matmul(vectors, np.hstack(list(kernels)), out=rows).reshape(-1, count, columns)


def _fixed_point(recurrent: Floats) -> tuple[NDArray[np.int16], float]:
    """The weights as int16, at the finest scale at which no sum of products overflows int32."""
    directions, units, _ = recurrent.shape
    sizes = np.abs(recurrent).reshape(directions, units // LANES, LANES, -1)
    largest, largest_sum = max(float(sizes.max()), 1), max(float(sizes.sum(axis=2).max()), 1)
    scale = 0.99 * min(2**15 / largest, 2**31 / _STATE_SCALE / largest_sum)
    blocks = (
        (recurrent * scale).round().reshape(directions, units // 2, 2, -1, LANES).transpose(0, 3, 1, 4, 2)
    )
    weights = aligned(blocks.shape, np.int16)
    weights[...] = blocks
    return weights.reshape(*blocks.shape[:3], 2 * LANES), 1 / (scale * _STATE_SCALE)


@jit
def score_labels(network: FoldedNetwork, codes: Codes, tags: Tags, scores: Floats) -> None:
    """Fill `scores[character, label]` for width-folded text. Whitespace, whose tag is EDGE, is skipped."""
    ids, left, character_rows, tag_rows, word_rows, recurrent, unit, output, output_bias, words = network
    room = min(len(codes), STRETCH + 2 * MARGIN)
    inputs = np.empty((room, tag_rows.shape[1]), np.float32)
    states = np.empty((room + 2, output.shape[1]), np.float32)
    fixed = np.empty((2, output.shape[1]), np.int16)
    end = 0
    while end < len(codes):
        start = end
        while end < len(codes) and tags[end] != labels.EDGE:
            end += 1
        for first in range(start, end, STRETCH):
            last = min(first + STRETCH, end)
            low, high = max(first - MARGIN, start), min(last + MARGIN, end)
            _add_window(character_rows, tag_rows, ids, left, codes[low:high], tags[low:high], inputs)
            _add_words(word_rows, find_words(words, codes[low:high]), inputs)
            _recur(recurrent, unit, high - low, inputs, states, fixed)
            _emit(output, output_bias, states[first - low + 1 :], scores[first:last])
        end += 1


@leaf
def _add_window(
    character_rows: Floats,
    tag_rows: Floats,
    ids: NDArray[np.int32],
    left: int,
    codes: Codes,
    tags: Tags,
    inputs: Floats,
) -> None:
    _, width, columns = character_rows.shape
    for t in range(len(codes)):
        window = 0
        for other in range(t - left, t - left + width):
            window = window * TAGS + (tags[other] if 0 <= other < len(codes) else labels.EDGE)
        for column in range(0, columns, 3 * LANES):
            a, b = load(tag_rows, (window, column)), load(tag_rows, (window, column + LANES))
            c = load(tag_rows, (window, column + 2 * LANES))
            for offset in range(width):
                other = t - left + offset
                row = ids[codes[other]] if 0 <= other < len(codes) else alphabet.EDGE
                a += load(character_rows, (row, offset, column))
                b += load(character_rows, (row, offset, column + LANES))
                c += load(character_rows, (row, offset, column + 2 * LANES))
            store(inputs, (t, column), a)
            store(inputs, (t, column + LANES), b)
            store(inputs, (t, column + 2 * LANES), c)


@leaf
def _add_words(word_rows: Floats, matches: Matches, inputs: Floats) -> None:
    for match in range(len(matches)):
        start, length, values = matches[match, 0], matches[match, 1], matches[match, 2]
        first_row = 0
        while values:
            for offset in range(length if values & 255 else 0):
                t, row, place = start + offset, first_row + (values & 255), PLACE_TABLE[length, offset]
                for column in range(0, inputs.shape[1], LANES):
                    store(
                        inputs, (t, column), load(inputs, (t, column)) + load(word_rows, (row, place, column))
                    )
            values >>= 8
            first_row += 256


@leaf
def _recur(
    recurrent: NDArray[np.int16],
    unit: float,
    length: int,
    inputs: Floats,
    states: Floats,
    fixed: NDArray[np.int16],
) -> None:
    """Run the GRU. `states[t + 1]` is the state at character t.

    `fixed` holds the last state, and the state times the reset gate, in fixed point. The directions take
    turns within a step, so that the processor works on one while it waits for the other.
    """
    directions, _, pairs, _ = recurrent.shape
    units, vectors = 2 * pairs, 2 * pairs // LANES
    half, zero, to_fixed, scale = spread(0.5), spread(0.0), spread(_STATE_SCALE), spread(unit)
    for column in range(0, directions * units, LANES):
        store(states, (0, column), zero)
        store(states, (length + 1, column), zero)
        store(fixed, (0, column), zero)
    for step in range(length):
        for direction in range(directions):
            t, own = length - 1 - step if direction else step, direction * units
            for vector in range(vectors):
                gate, column = 3 * own + vector * LANES, own + vector * LANES
                update, reset = load(inputs, (t, gate)), load(inputs, (t, gate + units))
                for k in range(0, units, LANES):
                    reset += scale * block_product(
                        fixed, (0, own + k), recurrent, (direction, vectors + vector, k >> 1, 0)
                    )
                    update += scale * block_product(
                        fixed, (0, own + k), recurrent, (direction, vector, k >> 1, 0)
                    )
                before = load(states, (t + 2 * direction, column)) * to_fixed
                store(fixed, (1, column), (half + half * tanh(reset)) * before)
                store(inputs, (t, gate), half + half * tanh(update))
        for direction in range(directions):
            t, own = length - 1 - step if direction else step, direction * units
            for vector in range(vectors):
                gate, column, block = 3 * own + vector * LANES, own + vector * LANES, 2 * vectors + vector
                candidate = load(inputs, (t, gate + 2 * units))
                for k in range(0, units, LANES):
                    candidate += scale * block_product(
                        fixed, (1, own + k), recurrent, (direction, block, k >> 1, 0)
                    )
                candidate = tanh(candidate)
                before = load(states, (t + 2 * direction, column))
                state = candidate + load(inputs, (t, gate)) * (before - candidate)
                store(states, (t + 1, column), state)
                store(fixed, (0, column), state * to_fixed)


@leaf
def _emit(output: Floats, bias: Floats, states: Floats, scores: Floats) -> None:
    for t in range(len(scores)):
        for label in range(LABELS):
            products = spread(0.0)
            for column in range(0, states.shape[1], LANES):
                products += load(states, (t, column)) * load(output, (label, column))
            scores[t, label] = bias[label] + total(products)
