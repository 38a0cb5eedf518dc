"""The network's forward pass in Numba. Keras has the only other one, and a test holds the two equal.

Embeddings, window, word features and the GRU's input projection are all linear. So they are folded into
one table, and a character's input to the gates is the sum of a few of its rows.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nncorr.runtime.compiler import jit
from nncorr.runtime.model import Floats, Network
from nncorr.runtime.vectors import LANES, aligned, load, spread, store, tanh, total
from nncorr.runtime.word_table import WordTable, find_words
from nncorr.text import alphabet, labels
from nncorr.text.characters import Codes
from nncorr.text.labels import TAGS, Tags
from nncorr.text.word_list import CHANNELS, PLACE_TABLE, PLACES

STRETCH, MARGIN = 2048, 128
"""A longer run of text is read in stretches, with a margin of context at both sides, to bound memory."""
LABELS = 4


class FoldedNetwork(NamedTuple):
    """A network as the kernel reads it. Units are padded to whole vectors."""

    ids: NDArray[np.int32]
    left: int
    width: int
    character_rows: Floats  # [id, offset in the window, direction * gate * unit]
    tag_rows: Floats  # [the window's tags as digits, ...], bias included
    word_rows: Floats  # [list * value, place, ...]
    recurrent: Floats  # [direction, unit, gate * unit]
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
    places = np.hstack(list(network.word_kernel @ kernel[width * (size + tag_size) :]))
    word_rows = np.vstack([np.zeros((0, len(places)), np.float32), *network.attributes]) @ places
    character_rows = network.embeddings @ np.hstack(list(windowed[:, :size]))
    output = padded(network.output.T.reshape(-1, directions, units)).reshape(network.labels, -1)
    return FoldedNetwork(
        alphabet.id_table(network.alphabet),
        network.window[0],
        width,
        aligned(character_rows.reshape(-1, width, kernel.shape[1])),
        aligned(tag_rows),
        aligned(word_rows.reshape(-1, PLACES, kernel.shape[1])),
        aligned(padded(gates(network.recurrent), axis=1)),
        aligned(np.pad(output, [(0, LABELS - network.labels), (0, 0)])),
        np.pad(network.output_bias, (0, LABELS - network.labels)),
        words,
    )


@jit
def score_labels(network: FoldedNetwork, codes: Codes, tags: Tags, scores: Floats) -> None:
    """Fill `scores[character, label]` for width-folded text. Whitespace, whose tag is EDGE, is skipped."""
    directions, units, _ = network.recurrent.shape
    room = min(len(codes), STRETCH + 2 * MARGIN)
    inputs = np.empty((room, directions * 3 * units), np.float32)
    states = np.empty((room + 3, directions * units), np.float32)
    end = 0
    while end < len(codes):
        start = end
        while end < len(codes) and tags[end] != labels.EDGE:
            end += 1
        for first in range(start, end, STRETCH):
            last = min(first + STRETCH, end)
            low, high = max(first - MARGIN, start), min(last + MARGIN, end)
            _project(network, codes[low:high], tags[low:high], inputs)
            _recur(network.recurrent, inputs[: high - low], states)
            _emit(network.output, network.output_bias, states[first - low + 1 :], scores[first:last])
        end += 1


@jit
def _project(network: FoldedNetwork, codes: Codes, tags: Tags, inputs: Floats) -> None:
    character_rows, tag_rows, word_rows = network.character_rows, network.tag_rows, network.word_rows
    columns = inputs.shape[1]
    for t in range(len(codes)):
        window = 0
        for other in range(t - network.left, t - network.left + network.width):
            window = window * TAGS + (tags[other] if 0 <= other < len(codes) else labels.EDGE)
        for column in range(0, columns, LANES):
            store(inputs, (t, column), load(tag_rows, (window, column)))
        for offset in range(network.width):
            other = t - network.left + offset
            row = network.ids[codes[other]] if 0 <= other < len(codes) else alphabet.EDGE
            for column in range(0, columns, LANES):
                store(
                    inputs,
                    (t, column),
                    load(inputs, (t, column)) + load(character_rows, (row, offset, column)),
                )
    matches = find_words(network.words, codes)
    for match in range(len(matches)):
        start, length = matches[match, 0], matches[match, 1]
        for channel in range(CHANNELS):
            value = (matches[match, 2] >> 8 * channel) & 255
            for offset in range(length if value else 0):
                t, place = start + offset, PLACE_TABLE[length, offset]
                for column in range(0, columns, LANES):
                    row = load(word_rows, (channel * 256 + value, place, column))
                    store(inputs, (t, column), load(inputs, (t, column)) + row)


@jit
def _recur(recurrent: Floats, inputs: Floats, states: Floats) -> None:
    directions, units, _ = recurrent.shape
    length = len(inputs)
    half, zero = spread(0.5), spread(0.0)
    for column in range(0, directions * units, LANES):
        store(states, (0, column), zero)
        store(states, (length + 1, column), zero)
    for step in range(length):
        for direction in range(directions):
            t = length - 1 - step if direction else step
            before = t + 2 * direction
            own, gate = direction * units, direction * 3 * units
            for unit in range(0, units, LANES):
                update, reset = load(inputs, (t, gate + unit)), load(inputs, (t, gate + units + unit))
                for k in range(np.uint64(units)):
                    h = spread(states[np.uint64(before), np.uint64(own) + k])
                    update += h * load(recurrent, (direction, k, unit))
                    reset += h * load(recurrent, (direction, k, units + unit))
                store(inputs, (t, gate + unit), half + half * tanh(update))
                store(
                    inputs,
                    (t, gate + units + unit),
                    (half + half * tanh(reset)) * load(states, (before, own + unit)),
                )
        for direction in range(directions):
            t = length - 1 - step if direction else step
            before = t + 2 * direction
            own, gate = direction * units, direction * 3 * units
            for unit in range(0, units, LANES):
                even, odd = load(inputs, (t, gate + 2 * units + unit)), zero
                for k in range(0, units, 2):
                    even += spread(inputs[np.uint64(t), np.uint64(gate + units + k)]) * load(
                        recurrent, (direction, k, 2 * units + unit)
                    )
                    odd += spread(inputs[np.uint64(t), np.uint64(gate + units + k + 1)]) * load(
                        recurrent, (direction, k + 1, 2 * units + unit)
                    )
                candidate = tanh(even + odd)
                kept = load(inputs, (t, gate + unit)) * (load(states, (before, own + unit)) - candidate)
                store(states, (t + 1, own + unit), candidate + kept)


@jit
def _emit(output: Floats, bias: Floats, states: Floats, scores: Floats) -> None:
    for t in range(len(scores)):
        for label in range(LABELS):
            products = spread(0.0)
            for column in range(0, states.shape[1], LANES):
                products += load(states, (t, column)) * load(output, (label, column))
            scores[t, label] = bias[label] + total(products)
