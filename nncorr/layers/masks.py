"""Padding. It comes last in a row, and a mask is False there."""

from nncorr.layers.backend import tf


def row_lengths(sequences: tf.Tensor, mask: tf.Tensor | None) -> tf.Tensor:
    """How long each row of [batch, time, ...] is without its padding."""
    if mask is None:
        return tf.fill(tf.shape(sequences)[:1], tf.shape(sequences)[1])
    return tf.reduce_sum(tf.cast(mask, tf.int32), axis=1)
