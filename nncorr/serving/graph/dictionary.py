"""Forced entries in the graph."""

from nncorr.kernels.constraints import priority_of, verdict_of
from nncorr.kernels.dictionary import FORCED
from nncorr.layers.backend import tf
from nncorr.serving.graph.tables import Matches, indices
from nncorr.text.rules import FORCE, USER, constraint
from nncorr.text.segmentation import Gaps


def force_entries(matches: Matches, cuts: Gaps, constraints: tf.Tensor) -> tf.Tensor:
    """Apply the forced entries, longest first and then from the left, each one whole or not at all."""
    forced = matches.where(matches.values >= FORCED)
    table = tf.constant(cuts, tf.uint8)

    def apply(constraints: tf.Tensor, length: tf.Tensor) -> tf.Tensor:
        starts, _, values = forced.where(forced.lengths == length)
        inner = tf.cast(tf.gather(table, values - FORCED)[:, 1:length], tf.int32)
        wanted = tf.pad(inner, [[0, 0], [1, 1]], constant_values=constraint(USER, FORCE))
        gaps = starts[:, None] + tf.range(length + 1)
        held = tf.gather(constraints, gaps)
        fitting = indices(
            tf.reduce_all((priority_of(held) < USER) | (verdict_of(held) == verdict_of(wanted)), axis=1)
        )
        taken = tf.gather(fitting, _from_the_left(tf.gather(starts, fitting), tf.gather(wanted, fitting)))
        return tf.tensor_scatter_nd_max(
            constraints, tf.gather(gaps, taken)[..., None], tf.gather(wanted, taken)
        )

    return tf.foldl(apply, tf.unique(forced.lengths).y, constraints, parallel_iterations=1)


def _from_the_left(starts: tf.Tensor, wanted: tf.Tensor) -> tf.Tensor:
    """Which matches of one length are taken, given the codes that each wants for its gaps.

    The last one taken covers every gap that an earlier one shares with the next, so only it can object.
    """
    count, width = tf.size(starts), tf.shape(wanted)[1]

    def last_taken(last: tf.Tensor, match: tf.Tensor) -> tf.Tensor:
        shift = tf.minimum(starts[match] - starts[last], width)
        return tf.where(tf.reduce_all(wanted[last, shift:] == wanted[match, : width - shift]), match, last)

    return indices(tf.scan(last_taken, tf.range(count), tf.constant(0)) == tf.range(count))
