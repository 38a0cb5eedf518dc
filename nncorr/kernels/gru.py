"""The GRU's recurrence, on inputs that are already projected to its gates."""

from typing import NamedTuple

import numpy as np

from nncorr.kernels.compiler import leaf
from nncorr.kernels.simd import (
    LANES,
    Floats,
    Shorts,
    load,
    load_as_floats,
    matrix_product,
    spread,
    store,
    store_rounded,
    tanh,
)
from nncorr.text.labels import PAD_TAG, Tags

STATE_SCALE = 2**14
"""What a state of 1 is in fixed point."""
GATES = 3
_UPDATE, _RESET, _CANDIDATE = range(GATES)

HELD = 6
"""How many rows of floats `recur` needs to work in."""
_STATE, _UPDATE_GATE, _RESET_STATE = range(0, HELD, 2)
"""The rows, for the first part of the text. The second part has the next one. The last is in fixed point."""

_product = matrix_product(LANES, LANES)


class Recurrence(NamedTuple):
    """Units are padded to whole vectors. The update and reset gates are halved, to be made from tanh."""

    weights: Shorts  # [direction * vector, gate, vector of the state, block]
    unit: float
    """What 1 stands for in a product of the weights and a fixed-point state."""
    input_unit: float


@leaf
def recur(recurrence: Recurrence, inputs: Shorts, tags: Tags, states: Shorts, held: Floats) -> None:
    """From `inputs[t, direction * vector * gate * lane]` to `states[t + 1]`, in fixed point.

    Whitespace clears the state. Each step waits long for the last, so four runs take turns: both directions,
    on both sides of the whitespace nearest to the middle.
    """
    weights, unit, input_unit = recurrence
    all_vectors, _, vectors, _ = weights.shape
    size, middle = len(tags), _middle(tags)
    half, scale, input_scale = spread(0.5), spread(unit), spread(input_unit)
    for column in range(0, all_vectors * LANES, LANES):
        for t in (-1, middle, size):
            store_rounded(states, (t + 1, column), spread(0.0))
        for part in range(2):
            store(held, (_STATE + part, column), spread(0.0))
    for step in range(max(middle, size - middle - 1)):
        parts = range(step >= middle, 1 + (step < size - middle - 1))
        for part in parts:
            first, last = (middle + 1, size - 1) if part else (0, middle - 1)
            for vector in range(all_vectors):
                backward = vector >= vectors
                t, before = (last - step, last - step + 1) if backward else (first + step, first + step - 1)
                column, own = vector * LANES, backward * vectors * LANES
                update = input_scale * load_as_floats(inputs, (t, GATES * column + _UPDATE * LANES))
                reset = input_scale * load_as_floats(inputs, (t, GATES * column + _RESET * LANES))
                for k in range(vectors):
                    source = before + 1, own + k * LANES
                    reset += scale * _product(states, source, weights, (vector, _RESET, k, 0))
                    update += scale * _product(states, source, weights, (vector, _UPDATE, k, 0))
                halved = half * load(held, (_STATE + part, column))
                store_rounded(held, (_RESET_STATE + part, column), halved + halved * tanh(reset))
                store(held, (_UPDATE_GATE + part, column), half + half * tanh(update))
        for part in parts:
            first, last = (middle + 1, size - 1) if part else (0, middle - 1)
            for vector in range(all_vectors):
                backward = vector >= vectors
                t = last - step if backward else first + step
                column, own = vector * LANES, backward * vectors * LANES
                candidate = input_scale * load_as_floats(inputs, (t, GATES * column + _CANDIDATE * LANES))
                for k in range(vectors):
                    source = _RESET_STATE + part, own + k * LANES
                    candidate += scale * _product(held, source, weights, (vector, _CANDIDATE, k, 0))
                alive = spread(tags[np.uint64(t)] != PAD_TAG)
                update = alive * load(held, (_UPDATE_GATE + part, column))
                kept = update * load(held, (_STATE + part, column))
                state = kept + (alive - update) * spread(STATE_SCALE) * tanh(candidate)
                store(held, (_STATE + part, column), state)
                store_rounded(states, (t + 1, column), state)


@leaf
def _middle(tags: Tags) -> int:
    """The whitespace nearest to the middle, or else the end."""
    size = len(tags)
    for distance in range(size // 2):
        for t in (size // 2 + distance, size // 2 - distance - 1):
            if tags[t] == PAD_TAG:
                return t
    return size
