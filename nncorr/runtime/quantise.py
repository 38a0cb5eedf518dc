"""A network's weights in the form that the kernel reads.

Embeddings, window, word features and the hidden layer's input projection are all linear. So they are
multiplied out into tables, and a character's input to that layer is the sum of a few rows. The tables and
the other weights are int16, which halves both the memory to read and the multiplications.
"""

import numpy as np

from nncorr.kernels.arrays import aligned
from nncorr.kernels.gru import GATES, STATE_SCALE, Recurrence
from nncorr.kernels.network import COVERS, LABELS, Inputs, Output, QuantisedNetwork
from nncorr.kernels.simd import LANES, SHORT_LANES, Shorts, as_block
from nncorr.kernels.word_table import WordTable
from nncorr.runtime.model import Floats, Network
from nncorr.text import char_classes
from nncorr.text.characters import variant_table
from nncorr.text.labels import PAD_TAG, TAGS
from nncorr.text.word_list import PLACES, place

_LARGEST = 2**15 - 1
_LEAST_RANGE = 16
"""Sums of rows are exact up to this at least, which is far past where a gate is fully open or shut."""
_COVER_PLACES = [place(offset, length) for length, offset in COVERS]


def quantise(network: Network, words: WordTable) -> QuantisedNetwork:
    """`words` is the table of the network's lists."""
    inputs, input_unit = _inputs(network, words)
    if network.cell == "dense":
        recurrence = Recurrence(aligned((0, GATES, 0, 0), np.int16), 0.0, input_unit)
        return QuantisedNetwork(inputs, recurrence, _output(network, input_unit))
    return QuantisedNetwork(inputs, _recurrence(network, input_unit), _output(network, 1 / STATE_SCALE))


def _inputs(network: Network, words: WordTable) -> tuple[Inputs, float]:
    """The tables, and what 1 stands for in them."""
    width = sum(network.window) + 1
    size, tag_size = network.embeddings.shape[1], network.tag_embeddings.shape[1]
    lists = max((number for number, listed in enumerate(network.lists, 1) if len(listed)), default=0)
    kernel = _columns(network, network.kernel)
    columns = kernel.shape[1]
    windowed = kernel[: width * (size + tag_size)].reshape(width, size + tag_size, columns)
    characters = np.tensordot(network.embeddings, windowed[::-1, :size], (-1, 1))
    tags = _tag_rows(network, windowed)
    word_kernel = network.word_kernel @ kernel[width * (size + tag_size) :]
    listed = np.tensordot(network.attributes[:lists], word_kernel, (-1, 1))  # [list, value, place, column]
    listed[:, 0] = 0

    # Each column has room for its largest window, and for its largest word. That is enough to open or shut
    # a gate. A rectified unit has no ceiling, so it gets room for the largest word in each place.
    word_sizes = _largest(listed.reshape(-1, PLACES, columns))
    sizes = word_sizes.sum(axis=0) if network.cell == "dense" else word_sizes.max(axis=0)
    sizes += _largest(characters).sum(axis=0) + _largest(tags)
    unit = max(_LEAST_RANGE, float(sizes.max())) / _LARGEST

    covers = aligned((lists + lists % 2, 256, len(COVERS), columns), np.int16)
    covers[:lists] = _rounded(listed, unit)[:, :, _COVER_PLACES]
    variants = variant_table(network.variants)
    return Inputs(
        variants=variants,
        words=words,
        ids=char_classes.id_table(network.alphabet).view(np.uint32)[variants],
        right=network.window[1],
        characters=_rounded(characters, unit),
        tags=_rounded(tags, unit),
        shifted=(np.arange(len(tags)) * TAGS % len(tags)).astype(np.uint16),
        covers=covers,
    ), unit


def _tag_rows(network: Network, windowed: Floats) -> Floats:
    """For each window of tags: the bias, the tags, and the padding character where the tag is PAD_TAG."""
    left, size = network.window[0], network.embeddings.shape[1]
    windows = np.indices((TAGS,) * len(windowed)).reshape(len(windowed), -1)
    for side in (windows[left::-1], windows[left:]):  # beyond whitespace, all is padding
        side[np.logical_or.accumulate(side == PAD_TAG)] = PAD_TAG
    bias = _columns(network, network.bias[:, None])
    parts = network.tag_embeddings @ windowed[:, size:]
    parts[:, PAD_TAG] += network.embeddings[char_classes.PAD_ID] @ windowed[:, :size]
    return sum((part[tags] for part, tags in zip(parts, windows, strict=True)), bias)


def _columns(network: Network, weights: Floats) -> Floats:
    """From Keras's [direction, input, gate * unit] to the kernel's [input, column]."""
    if network.cell == "gru":
        weights = _gates(weights).transpose(1, 0, 2, 3, 4)[None]
    return _padded(weights.reshape(weights.shape[1], -1), SHORT_LANES)


def _gates(weights: Floats) -> Floats:
    """From [direction, input, gate * unit] to [direction, input, vector, gate, lane]."""
    # sigmoid(x) = (1 + tanh(x / 2)) / 2, so the update and reset gates are halved here.
    split = weights.reshape(*weights.shape[:2], GATES, -1) * np.array([[0.5], [0.5], [1]], np.float32)
    return _padded(split, LANES).reshape(*split.shape[:3], -1, LANES).swapaxes(2, 3)


def _recurrence(network: Network, input_unit: float) -> Recurrence:
    gates = _padded(_gates(network.recurrent), LANES, axis=1)
    directions, _, vectors, _, _ = gates.shape
    matrices = gates.reshape(directions, vectors, LANES, vectors, GATES, LANES).transpose(0, 3, 4, 1, 2, 5)
    weights, unit = _fixed_point(matrices, STATE_SCALE)
    return Recurrence(weights.reshape(-1, GATES, vectors, LANES * LANES), unit / STATE_SCALE, input_unit)


def _output(network: Network, hidden_unit: float) -> Output:
    by_direction = network.output.reshape(len(network.recurrent), -1, network.labels)
    matrix = _padded(_padded(by_direction, LANES, axis=1).reshape(-1, network.labels), SHORT_LANES, axis=0)
    weights, unit = _fixed_point(_padded(matrix, LABELS).reshape(-1, SHORT_LANES, LABELS), _LARGEST)
    bias = aligned((LANES,), np.float32)
    bias[:: LANES // LABELS] = _padded(network.output_bias, LABELS)
    return Output(weights.reshape(len(weights), -1), unit * hidden_unit, bias)


def _fixed_point(matrices: Floats, largest_number: int) -> tuple[Shorts, float]:
    """Blocks of int16 and what 1 stands for, as fine as can be with no sum of products past int32."""
    blocks = as_block(matrices)
    sums = np.abs(blocks).reshape(*blocks.shape[:-1], LANES, 2).sum(axis=(-3, -1))
    unit = 1.01 * max(np.abs(blocks).max() / _LARGEST, sums.max() * largest_number / 2**31, 1e-9)
    return _rounded(blocks.copy(), unit), float(unit)


def _rounded(floats: Floats, unit: float) -> Shorts:
    """It overwrites the floats, to save memory."""
    return np.rint(np.divide(floats, unit, out=floats), out=aligned(floats.shape, np.int16), casting="unsafe")


def _padded(weights: Floats, multiple: int, axis: int = -1) -> Floats:
    room = [(0, 0)] * weights.ndim
    room[axis] = (0, -weights.shape[axis] % multiple)
    return np.pad(weights, room)


def _largest(rows: Floats) -> Floats:
    return np.maximum(rows.max(axis=0, initial=0), -rows.min(axis=0, initial=0))
