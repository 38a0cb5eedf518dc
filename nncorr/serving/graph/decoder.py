"""Viterbi in the graph.

A tag is two bits: whether a word starts at the character, and whether one ends. Neighbours share a bit, so a
step has three: [the last character starts a word, this one does, this one ends a word].

A turn of a loop costs far more than its arithmetic. But every path has the same tag at whitespace and at
punctuation, so the clauses between them are decoded side by side, in as many turns as the longest needs.
"""

from typing import NamedTuple

import numpy as np

from nncorr.kernels.constraints import verdict_of
from nncorr.kernels.dictionary import HINT_UNIT
from nncorr.kernels.viterbi import Decoder
from nncorr.layers.backend import tf
from nncorr.serving.graph.tables import Matches, indices, ranges
from nncorr.text.labels import PAD_TAG, TAGS, B, E, S
from nncorr.text.rules import FORBID, FORCE

_NEVER = np.float64(-1e30)
_START = np.where(np.arange(4) == S, 0, _NEVER).reshape(1, 2, 2)
"""The score of each tag before a clause."""


class _Jumps(NamedTuple):
    """Hints of several characters, as ways from a B to an E."""

    firsts: tf.Tensor
    lasts: tf.Tensor
    scores: tf.Tensor  # the bonus, plus the steps that it passes over


def viterbi(
    decoder: Decoder, emissions: tf.Tensor, tags: tf.Tensor, constraints: tf.Tensor, hints: Matches | None
) -> tf.Tensor:
    """Which characters start a token in the best segmentation. The value of a hint is its bonus."""
    spaces = tags == PAD_TAG
    verdicts = tf.where(spaces | tf.roll(spaces, 1, 0), FORCE, verdict_of(constraints))
    forced = verdicts == FORCE
    ends = forced & tf.roll(forced, -1, 0)  # a clause ends with a character that can only be an S
    steps, jumps = _steps(decoder, emissions, tags, verdicts), None
    if hints is not None:
        steps, jumps = _hinted(steps, hints)
    best, longest = _forward(steps, jumps, ends)
    starts = _backward(_parents(best, steps, jumps, ends), ends, longest)
    return starts & (verdict_of(constraints) != FORBID)  # a rule or an entry may keep whitespace in a token


def _steps(decoder: Decoder, emissions: tf.Tensor, tags: tf.Tensor, verdicts: tf.Tensor) -> tf.Tensor:
    """The score of each [character, bit, bit, bit]: the transition's, the label's and the verdict's."""
    last, start, end = np.indices((2, 2, 2))
    table = np.repeat(decoder.transitions[:, :, None, 2 * last + start, 2 * start + end], 3, axis=2)
    table[:, :, FORCE, :, 0] = table[:, :, FORBID, :, 1] = _NEVER
    moves = tf.gather(table.reshape(-1, 2, 2, 2), (tf.roll(tags, 1, 0) * TAGS + tags) * 3 + verdicts)
    labels = tf.gather(decoder.labels[:, 2 * start + end].astype(np.int32), tags)
    return moves + tf.cast(tf.gather(emissions, labels, batch_dims=1), tf.float64)


def _hinted(steps: tf.Tensor, hints: Matches) -> tuple[tf.Tensor, _Jumps]:
    """The steps with the bonuses of one-character hints, and the longer hints."""

    def bonuses(matches: Matches) -> tf.Tensor:
        return tf.cast(matches.values, tf.float64) * HINT_UNIT

    singles, words = hints.where(hints.lengths == 1), hints.where(hints.lengths > 1)
    alone = bonuses(singles)[:, None, None, None] * np.tile(np.arange(4) == S, 2).reshape(2, 2, 2)
    steps = tf.tensor_scatter_nd_add(steps, singles.starts[:, None], alone)
    lasts = words.starts + words.lengths - 1
    t, word = ranges(words.starts + 1, lasts + 1)
    second, last = (tf.cast(t == tf.gather(edge, word), tf.int32) for edge in (words.starts + 1, lasts))
    passed = tf.gather_nd(steps, tf.stack([t, second, tf.zeros_like(t), last], axis=1))
    scores = bonuses(words) + tf.math.unsorted_segment_sum(passed, word, tf.size(lasts))
    return steps, _Jumps(words.starts, lasts, scores)


def _forward(steps: tf.Tensor, jumps: _Jumps | None, ends: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The score of the best path to each [character, bit, bit], and the length of the longest clause."""
    size = tf.size(ends)
    stops = indices(ends) + 1
    firsts = tf.concat([[0], stops[:-1]], 0)
    # With the longest clauses first, those that are still going are always the first few.
    lengths, order = tf.math.top_k(stops - firsts, tf.size(stops))
    longest, firsts = lengths[0], tf.gather(firsts, order)
    going = tf.searchsorted(-lengths, -tf.range(longest))
    state = [tf.tile(_START, [tf.size(firsts), 1, 1])]
    if jumps is not None:
        # landing[t, k] is the score of the jump from k + 1 characters back, and state[1][clause, k] of its B.
        back = jumps.lasts - jumps.firsts - 1
        reach = tf.maximum(tf.reduce_max(back), 0) + 1
        landing = tf.tensor_scatter_nd_update(
            tf.fill([size, reach], _NEVER), tf.stack([jumps.lasts, back], axis=1), jumps.scores
        )
        state.append(tf.fill([tf.size(firsts), reach], _NEVER))

    def turn(time: tf.Tensor, state: list[tf.Tensor], found: tf.TensorArray) -> tuple[object, ...]:
        count = tf.gather(going, time)
        now = firsts[:count] + time
        best = tf.reduce_max(tf.expand_dims(state[0][:count], -1) + tf.gather(steps, now), axis=1)
        if jumps is None:
            return time + 1, [best], found.write(time, best)
        begun = state[1][:count]
        jumped = tf.reduce_max(begun + tf.gather(landing, now), axis=1)[:, None, None]
        best = tf.maximum(best, jumped + np.where(np.arange(4) == E, 0, _NEVER).reshape(2, 2))
        return time + 1, [best, tf.concat([best[:, 1, :1], begun[:, :-1]], axis=1)], found.write(time, best)

    found = tf.TensorArray(tf.float64, longest, infer_shape=False, element_shape=[None, 2, 2])
    *_, found = tf.while_loop(lambda time, *_: time < longest, turn, (0, state, found), parallel_iterations=1)
    clause, time = ranges(0, going)
    places = tf.gather(firsts, clause) + time
    return tf.gather(found.concat(), tf.math.invert_permutation(places)), longest


def _parents(best: tf.Tensor, steps: tf.Tensor, jumps: _Jumps | None, ends: tf.Tensor) -> tf.Tensor:
    """For each node, `4 * character + tag`, the one before it on its best path. A path stays at its first."""
    nodes = tf.range(tf.size(best))
    # Both by [character, this one starts a word, this one ends one], for each first bit of the last tag.
    before = tf.unstack(tf.gather(tf.roll(best, 1, 0), [[0, 0], [1, 1]], axis=2), axis=1)
    inner, starting = (
        tf.reshape(a + b, [-1]) for a, b in zip(before, tf.unstack(steps, axis=1), strict=True)
    )
    last_tags = tf.reshape(tf.where(starting > inner, B, 0), [-1, 4]) + [0, 0, 1, 1]
    parents = tf.reshape(last_tags + 4 * tf.range(-1, tf.size(ends) - 1)[:, None], [-1])
    if jumps is not None:
        sources, targets = 4 * jumps.firsts + B, 4 * jumps.lasts + E
        flat = tf.reshape(best, [-1])
        reached = tf.gather(flat, sources) + jumps.scores
        stepped = tf.maximum(tf.gather(inner, targets), tf.gather(starting, targets))
        taken = indices((reached >= tf.gather(flat, targets)) & (reached > stepped))
        parents = tf.tensor_scatter_nd_update(
            parents, tf.gather(targets, taken)[:, None], tf.gather(sources, taken)
        )
    return tf.where(tf.gather(tf.roll(ends, 1, 0), nodes // 4), nodes, parents)


def _backward(parents: tf.Tensor, ends: tf.Tensor, longest: tf.Tensor) -> tf.Tensor:
    """Follow the parents from each clause's end, twice as far at each turn, and flag where words start."""

    def turn(stride: tf.Tensor, path: tf.Tensor, parents: tf.Tensor) -> tuple[tf.Tensor, ...]:
        further = tf.gather(parents, path)
        return 2 * stride, tf.unique(tf.concat([path, further], 0)).y, tf.gather(parents, parents)

    _, path, _ = tf.while_loop(
        lambda stride, *_: stride < longest, turn, (1, 4 * indices(ends) + S, parents), parallel_iterations=1
    )
    return tf.scatter_nd(path[:, None] // 4, tf.cast(path % 4 >= B, tf.int32), tf.shape(ends)) > 0
