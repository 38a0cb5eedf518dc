"""Viterbi in the graph.

A tag is two bits: whether a word starts at the character, and whether one ends. Neighbours share a bit, so a
step has three: [the last character starts a word, this one does, this one ends a word].
"""

import numpy as np

from nncorr.kernels.constraints import verdict_of
from nncorr.kernels.dictionary import HINT_UNIT
from nncorr.kernels.viterbi import Decoder
from nncorr.layers.backend import tf
from nncorr.serving.graph.runs import map_spans, runs
from nncorr.serving.graph.tables import Matches
from nncorr.text.labels import PAD_TAG, TAGS, B, E, S
from nncorr.text.rules import FORBID, FORCE

_NEVER = np.float64(-1e30)


def viterbi(
    decoder: Decoder, emissions: tf.Tensor, tags: tf.Tensor, constraints: tf.Tensor, hints: Matches | None
) -> tf.Tensor:
    """Which characters start a word in the best segmentation. Whitespace and what follows it do."""
    transitions = _steps(decoder, emissions, tags, constraints)
    jumps = None
    if hints is not None:
        transitions, jumps = _hinted(transitions, hints)

    def decode(positions: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
        by_time = tf.transpose(positions)
        best, parents = _forward(
            tf.gather(transitions, by_time), None if jumps is None else tf.gather(jumps, by_time)
        )
        return tf.transpose(_backward(best, parents, lengths))

    return map_spans(decode, runs(tags), tf.fill(tf.shape(tags), True))


def _steps(decoder: Decoder, emissions: tf.Tensor, tags: tf.Tensor, constraints: tf.Tensor) -> tf.Tensor:
    """The score of each [character, bit, bit, bit]: the transition's, the label's and the constraint's."""
    last, start, end = np.indices((2, 2, 2))
    table = np.repeat(decoder.transitions[:, :, None, 2 * last + start, 2 * start + end], 3, axis=2)
    table[:PAD_TAG, :, FORCE, :, 0] = table[:PAD_TAG, :, FORBID, :, 1] = _NEVER
    moves = tf.gather(
        table.reshape(-1, 2, 2, 2), (tf.roll(tags, 1, 0) * TAGS + tags) * 3 + verdict_of(constraints)
    )
    labels = tf.gather(decoder.labels.astype(np.int32), tags)
    return moves + tf.reshape(tf.cast(tf.gather(emissions, labels, batch_dims=1), tf.float64), [-1, 1, 2, 2])


def _hinted(transitions: tf.Tensor, hints: Matches) -> tuple[tf.Tensor, tf.Tensor]:
    """The steps with the bonuses of one-character hints, and the longer hints as jumps from a B to an E.

    `jumps[t, k]` is the bonus of the hint from `t - k - 1` to `t`, plus the steps that it passes over.
    """

    def bonuses(matches: Matches) -> tf.Tensor:
        return tf.cast(matches.values, tf.float64) * HINT_UNIT

    size = tf.shape(transitions)[0]
    singles, words = hints.where(hints.lengths == 1), hints.where(hints.lengths > 1)
    alone = tf.scatter_nd(singles.starts[:, None], bonuses(singles), [size])
    transitions += alone[:, None, None, None] * (np.arange(4) == S).reshape(2, 2)
    lasts = words.starts + words.lengths - 1
    inside = tf.ragged.range(words.starts + 1, lasts + 1)
    t, word = inside.values, inside.value_rowids()
    second, last = (tf.cast(t == tf.gather(edge, word), tf.int32) for edge in (words.starts + 1, lasts))
    passed = tf.gather_nd(transitions, tf.stack([t, second, tf.zeros_like(t), last], axis=1))
    totals = bonuses(words) + tf.math.unsorted_segment_sum(passed, word, tf.size(lasts))
    blank = tf.fill([size, tf.maximum(tf.reduce_max(words.lengths), 2) - 1], _NEVER)
    return transitions, tf.tensor_scatter_nd_update(
        blank, tf.stack([lasts, words.lengths - 2], axis=1), totals
    )


def _forward(transitions: tf.Tensor, jumps: tf.Tensor | None) -> tuple[tf.Tensor, tf.Tensor]:
    """For each node, [time, row, tag], the best path's score and the node before it, as a flat index.

    The loop finds only the scores. Its choices are worked out afterwards, for all steps at once.
    """
    time, rows = tf.shape(transitions)[0], tf.shape(transitions)[1]
    is_e = (np.arange(4) == E).reshape(2, 2)

    def advance(best: tf.Tensor, step: tf.Tensor) -> tf.Tensor:
        return tf.reduce_max(tf.expand_dims(best, -1) + step, axis=1)

    def advance_or_jump(state: tuple[tf.Tensor, ...], now: tuple[tf.Tensor, ...]) -> tuple[tf.Tensor, ...]:
        best, begun = state  # begun[row, k] is the score of B, k characters back
        jumped = tf.reduce_max(begun + now[1], axis=1)[:, None, None]
        best = tf.maximum(advance(best, now[0]), tf.where(is_e, jumped, _NEVER))
        return best, tf.concat([best[:, 1, :1], begun[:, :-1]], axis=1)

    def delayed(values: tf.Tensor, first: tf.Tensor) -> tf.Tensor:
        return tf.concat([first[None], values[:-1]], 0)

    start = tf.tile(np.where(np.arange(4) == S, 0, _NEVER).reshape(1, 2, 2), [rows, 1, 1])
    if jumps is None:
        best = tf.scan(advance, transitions, start)
    else:
        unbegun = tf.fill(tf.shape(jumps)[1:], _NEVER)
        best, begun = tf.scan(advance_or_jump, (transitions, jumps), (start, unbegun))
    ways = delayed(best, start)[..., None] + transitions
    cells = tf.reshape(tf.range(time * rows), [time, rows, 1, 1])
    parents = 4 * (cells - rows) + 2 * tf.cast(ways[:, :, 1] > ways[:, :, 0], tf.int32) + [[0], [1]]
    if jumps is not None:
        back = 1 + tf.argmax(delayed(begun, unbegun) + jumps, axis=2, output_type=tf.int32)
        jumped = is_e & (best > tf.reduce_max(ways, axis=2))
        parents = tf.where(jumped, 4 * (cells - rows * back[..., None, None]) + B, parents)
    return tf.reshape(best, [-1]), tf.reshape(parents, [-1])


def _backward(best: tf.Tensor, parents: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
    """Follow each row's parents from its end, and flag the [time, row] where words start."""
    rows, nodes = tf.size(lengths), tf.range(tf.size(best))
    parents = tf.where(nodes < 4 * rows, nodes, parents)  # a path stays at its first character
    ends = 4 * ((lengths - 1) * rows + tf.range(rows))
    last = ends + tf.where(tf.gather(best, ends + S) > tf.gather(best, ends + E), S, E)
    path = tf.scan(lambda node, _: tf.gather(parents, node), tf.range(tf.reduce_max(lengths)), last)
    path = tf.concat([last, tf.reshape(path, [-1])], 0)
    starts = tf.scatter_nd(path[:, None] // 4, tf.cast(path % 4 >= B, tf.int32), [tf.size(best) // 4])
    return tf.reshape(starts > 0, [-1, rows])
