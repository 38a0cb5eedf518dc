"""The context window."""

from typing import Any

from nncorr.layers.backend import tf


class WindowConcat(tf.keras.layers.Layer):
    """Each position's id beside its neighbours': [batch, time] to [batch, time, left + 1 + right].

    Beyond the ends of a row stands `edge`, which must also be what pads the rows. Embedding the result and
    flattening it gives the papers' window concat.

    >>> WindowConcat(0, 1, edge=9)(tf.constant([[1, 2]])).numpy().tolist()
    [[[1, 2], [2, 9]]]
    """

    def __init__(self, left: int, right: int, edge: int, **options: Any) -> None:
        super().__init__(**options)
        self.left, self.right, self.edge = left, right, edge

    def call(self, ids: tf.Tensor) -> tf.Tensor:
        padded = tf.pad(ids, [[0, 0], [self.left, self.right]], constant_values=self.edge)
        time = tf.shape(ids)[1]
        return tf.stack([padded[:, k : k + time] for k in range(self.left + 1 + self.right)], axis=-1)
