"""The network's forward pass in Numba. Keras has the only other one, and a test holds the two equal."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nncorr.kernels.compiler import jit, leaf
from nncorr.kernels.simd import (
    LANES,
    ROW,
    Floats,
    block_product,
    load,
    load_row,
    prefetch,
    scratch,
    spread,
    store,
    store_rounded,
    store_totals,
    tanh,
    thirds,
)
from nncorr.kernels.word_table import Matches, WordTable, find_words
from nncorr.text import char_classes, labels
from nncorr.text.characters import Codes
from nncorr.text.labels import TAGS, Tags
from nncorr.text.word_list import LONGEST, PLACE_TABLE, PLACES, SHORTEST

STRETCH, MARGIN = 512, 64
"""A longer run of text is read in stretches, with a margin of context at both sides, to stay in the cache."""

RowIds = NDArray[np.int32]
"""The rows to sum. `row_ids[0, t]` says how many character t has, and they follow down its column."""

_COVERS = sum(range(SHORTEST, LONGEST + 1))
"""The most words of one list that can cover a character."""
_HELD = 4
_STATE, _RESET_STATE, _UPDATE, _CANDIDATE = range(_HELD)
"""What is held between the halves of a step. The first two are in fixed point."""
_AHEAD, _FETCHED = 3, 3
"""So many steps ahead, so many rows of characters are called into the cache."""


Shorts = NDArray[np.int16]

LABELS = 4
STATE_SCALE = 2**14
"""What a state of 1 is in fixed point."""


class Inputs(NamedTuple):
    """Which rows a text calls for. The rows are those of characters, then of tags, then of words."""

    variants: Codes
    """What each code point is read as, by `ids` and by `words`."""
    ids: NDArray[np.int32]
    words: WordTable
    lists: int
    """How many there are, without the empty ones at the end."""
    left: int
    width: int
    """A character's row is [id, offset in the window]."""
    first_tag: int
    """From this row on: [the window's tags as digits], bias included."""
    first_word: int
    """From this row on: [list, value, place]."""


class Weights(NamedTuple):
    """The GRU and the output layer. Units are padded to whole vectors."""

    rows: Shorts  # [row, direction * vector * gate * lane]
    row_unit: float
    """What 1 stands for in a row."""
    recurrent: Shorts  # [direction, vector, gate, vector of the state, the matrix of a `block_product`]
    recurrent_unit: float
    """What 1 stands for in a product of `recurrent` and a fixed-point state."""
    output: Floats  # [label, direction * unit]
    output_bias: Floats  # [label, lane], in the first lane


class QuantisedNetwork(NamedTuple):
    """A network as the kernel reads it."""

    inputs: Inputs
    weights: Weights


@jit
def score_labels(network: QuantisedNetwork, codes: Codes, tags: Tags, scores: Floats) -> None:
    """Fill `scores[character, label]` for normalised text. Whitespace, whose tag is EDGE, is skipped."""
    inputs, weights = network
    codes = inputs.variants[codes]
    size, columns = len(codes), weights.output.shape[1]
    room = min(size, STRETCH + 2 * MARGIN)
    row_ids = np.empty((2 + _FETCHED + inputs.width + _COVERS * inputs.lists, room), np.int32)
    floats = scratch(_HELD + room + 2, columns)
    held, states = floats[:_HELD], floats[_HELD:]
    picked = reach = end = 0
    while end < size:
        start = end
        while end < size and tags[end] != labels.PAD_TAG:
            end += 1
        for first in range(start, end, STRETCH):
            last = min(first + STRETCH, end)
            low, high = max(first - MARGIN, start), min(last + MARGIN, end)
            if high > reach or low > start:
                # The whole runs that follow are picked for too, as far as there is room.
                picked, reach = low, min(low + STRETCH, size)
                while high < reach < size and tags[reach] != labels.PAD_TAG:
                    reach -= 1
                reach = max(reach, high)
                _pick_windows(inputs, codes[low:reach], tags[low:reach], row_ids)
                _pick_words(inputs, find_words(inputs.words, codes[low:reach]), row_ids)
            _recur(weights, row_ids, low - picked, high - low, states, held)
            _emit(weights.output, weights.output_bias, states[first - low + 1 :], scores[first:last])
        end += 1


@leaf
def _pick_windows(inputs: Inputs, codes: Codes, tags: Tags, row_ids: RowIds) -> None:
    """Start each character's row_ids with the rows of its window, which ends at whitespace."""
    width, start, end = inputs.width, 0, 0
    for t in range(len(codes)):
        if t >= end:
            start = end = t
            while end < len(codes) and tags[np.uint64(end)] != labels.PAD_TAG:
                end += 1
        here, window = np.uint64(t), 0
        for offset in range(width):
            other, character, tag = t - inputs.left + offset, char_classes.PAD_ID, labels.PAD_TAG
            if start <= other < end:
                character, tag = inputs.ids[codes[np.uint64(other)]], tags[np.uint64(other)]
            row_ids[2 + offset, here], window = character * width + offset, window * TAGS + tag
        row_ids[0, here], row_ids[1, here] = 1 + width, inputs.first_tag + window


@leaf
def _pick_words(inputs: Inputs, matches: Matches, row_ids: RowIds) -> None:
    for match in range(len(matches)):
        start, length, values = matches[match, 0], matches[match, 1], matches[match, 2]
        for offset in range(length if length <= LONGEST else 0):  # only a clash of keys is longer
            t, first = np.uint64(start + offset), inputs.first_word + PLACE_TABLE[np.uint64(length), offset]
            count = row_ids[0, t]
            for number in range(inputs.lists):
                value = values >> 8 * number & 255
                row_ids[np.uint64(1 + count), t] = first + (256 * number + value) * PLACES
                count += value > 0
            row_ids[0, t] = count


@leaf
def _recur(weights: Weights, row_ids: RowIds, start: int, length: int, states: Floats, held: Floats) -> None:
    """Run the GRU from `row_ids[:, start]` on. `states[t + 1]` is the state at its character t.

    The directions take turns, so that the processor works on one while it waits for the other. Rows are
    summed here too, where the wait for them overlaps the arithmetic.
    """
    rows, row_unit, recurrent, recurrent_unit, _, _ = weights
    directions, vectors = recurrent.shape[:2]
    units = vectors * LANES
    half, to_fixed = spread(0.5), spread(STATE_SCALE)
    scale, row_scale = spread(recurrent_unit), spread(row_unit)
    for column in range(0, directions * units, LANES):
        store(states, (0, column), spread(0.0))
        store(states, (length + 1, column), spread(0.0))
    for step in range(length):
        known = vectors if step else 0  # the first state is 0, and needs no product
        for direction in range(directions):
            t, own = length - 1 - step if direction else step, direction * units
            here = np.uint64(start + t)
            for vector in range(vectors):
                column = own + vector * LANES
                sums = load_row(rows, (row_ids[1, here], 3 * column))
                for pick in range(2, 1 + row_ids[0, here]):
                    sums += load_row(rows, (row_ids[pick, here], 3 * column))
                update, reset, candidate = thirds(sums)
                update, reset = update * row_scale, reset * row_scale
                for k in range(known):
                    source = _STATE, own + k * LANES
                    reset += scale * block_product(held, source, recurrent, (direction, vector, 1, k, 0))
                    update += scale * block_product(held, source, recurrent, (direction, vector, 0, k, 0))
                before = load(states, (t + 2 * direction, column)) * to_fixed
                store_rounded(held, (_RESET_STATE, column), (half + half * tanh(reset)) * before)
                store(held, (_UPDATE, column), half + half * tanh(update))
                store(held, (_CANDIDATE, column), candidate * row_scale)
        later = min(step + _AHEAD, length - 1)
        for direction in range(directions):
            t, own = length - 1 - step if direction else step, direction * units
            coming = np.uint64(start + (length - 1 - later if direction else later))
            for vector in range(vectors):
                column = own + vector * LANES
                for pick in range(2, 2 + _FETCHED):
                    for line in range(0, ROW, LANES):
                        prefetch(rows, (row_ids[pick, coming], 3 * column + line))
                candidate = load(held, (_CANDIDATE, column))
                for k in range(known):
                    source = _RESET_STATE, own + k * LANES
                    candidate += scale * block_product(held, source, recurrent, (direction, vector, 2, k, 0))
                candidate = tanh(candidate)
                before = load(states, (t + 2 * direction, column))
                state = candidate + load(held, (_UPDATE, column)) * (before - candidate)
                store(states, (t + 1, column), state)
                store_rounded(held, (_STATE, column), state * to_fixed)


@leaf
def _emit(output: Floats, bias: Floats, states: Floats, scores: Floats) -> None:
    for t in range(len(scores)):
        a, b, c, d = load(bias, (0, 0)), load(bias, (1, 0)), load(bias, (2, 0)), load(bias, (3, 0))
        for column in range(0, states.shape[1], LANES):
            state = load(states, (t, column))
            a, b = a + state * load(output, (0, column)), b + state * load(output, (1, column))
            c, d = c + state * load(output, (2, column)), d + state * load(output, (3, column))
        store_totals(scores, (t, 0), (a, b, c, d))
