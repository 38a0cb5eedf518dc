"""A network's weights in the form that the kernel reads.

Embeddings, window, word features and the GRU's input projection are all linear. So they are folded into
one table, and a character's input to the gates is the sum of a few of its rows. The rows and the recurrent
weights are int16, which halves both the memory to read and the multiplications.
"""

import numpy as np

from nncorr.kernels.network import LABELS, STATE_SCALE, Inputs, QuantisedNetwork, Shorts, Weights
from nncorr.kernels.simd import GROUP, LANES, aligned
from nncorr.kernels.word_table import WordTable
from nncorr.runtime.model import Floats, Network
from nncorr.text import char_classes
from nncorr.text.characters import variant_table

_LEAST_RANGE = 16
"""Sums of rows are exact up to this at least, which is far past where a gate is fully open or shut."""


def quantise(network: Network, words: WordTable) -> QuantisedNetwork:
    """Fold the linear layers. `words` is the table of the network's lists."""
    directions, units, _ = network.recurrent.shape
    width = sum(network.window) + 1
    size, tag_size = network.embeddings.shape[1], network.tag_embeddings.shape[1]
    lists = max((number for number, listed in enumerate(network.lists, 1) if len(listed)), default=0)

    def padded(weights: Floats, axis: int = -1) -> Floats:
        room = [(0, 0)] * weights.ndim
        room[axis] = (0, -units % LANES)
        return np.pad(weights, room)

    def gates(weights: Floats) -> Floats:
        # sigmoid(x) = (1 + tanh(x / 2)) / 2, so the update and reset gates are halved here.
        split = weights.reshape(*weights.shape[:2], 3, units) * np.array([[0.5], [0.5], [1]], np.float32)
        vectors = padded(split).reshape(*split.shape[:3], -1, LANES)
        return vectors.swapaxes(2, 3).reshape(*weights.shape[:2], -1)

    kernel = np.hstack(list(gates(network.kernel)))
    windowed = kernel[: width * (size + tag_size)].reshape(width, size + tag_size, -1)
    tags = gates(network.bias[:, None]).reshape(1, -1)
    for offset in range(width):
        tags = (tags[:, None] + network.tag_embeddings @ windowed[offset, size:]).reshape(-1, kernel.shape[1])
    characters = _rows(network.embeddings, windowed[:, :size])
    listed = _rows(network.attributes[:lists], network.word_kernel @ kernel[width * (size + tag_size) :])
    # Each column has room for its largest window and its largest word.
    sizes = _largest(characters.reshape(len(network.embeddings), -1)).reshape(width, -1).sum(axis=0)
    row_unit = max(_LEAST_RANGE, float((sizes + _largest(tags) + _largest(listed)).max())) / (2**15 - 1)
    ends = np.cumsum([len(characters), len(tags), len(listed)]).tolist()
    rows = aligned((ends[2], kernel.shape[1]), np.int16)
    for part, floats in zip(np.split(rows, ends[:2]), (characters, tags, listed), strict=True):
        np.rint(np.divide(floats, row_unit, out=floats), out=part, casting="unsafe")

    output = aligned((LABELS, kernel.shape[1] // 3), np.float32)
    output[:] = 0
    output[: network.labels] = padded(network.output.T.reshape(-1, directions, units)).reshape(
        network.labels, -1
    )
    bias = np.pad(network.output_bias[:, None], [(0, LABELS - network.labels), (0, LANES - 1)])
    return QuantisedNetwork(
        Inputs(
            variant_table(network.variants),
            char_classes.id_table(network.alphabet),
            words,
            lists,
            network.window[0],
            width,
            *ends[:2],
        ),
        Weights(rows, row_unit, *_fixed_point(padded(gates(network.recurrent), axis=1)), output, bias),
    )


def _rows(vectors: Floats, kernels: Floats) -> Floats:
    """Each vector times each kernel."""
    return np.tensordot(vectors, kernels, (-1, 1)).reshape(-1, kernels.shape[2])


def _largest(rows: Floats) -> Floats:
    return np.maximum(rows.max(axis=0, initial=0), -rows.min(axis=0, initial=0))


def _fixed_point(recurrent: Floats) -> tuple[Shorts, float]:
    """The weights as int16, at the finest scale at which no sum of products overflows int32."""
    directions, units, _ = recurrent.shape
    sizes = np.abs(recurrent).reshape(directions, units // LANES, LANES, -1)
    largest, largest_sum = max(float(sizes.max()), 1), max(float(sizes.sum(axis=2).max()), 1)
    scale = 0.99 * min(2**15 / largest, 2**31 / STATE_SCALE / largest_sum)
    blocks = (
        (recurrent * scale)
        .round()
        .reshape(directions, units // GROUP, GROUP, -1, LANES)
        .transpose(0, 3, 1, 4, 2)
    )
    weights = aligned(blocks.shape, np.int16)
    weights[...] = blocks
    return weights.reshape(directions, units // LANES, 3, units // LANES, -1), 1 / (scale * STATE_SCALE)
