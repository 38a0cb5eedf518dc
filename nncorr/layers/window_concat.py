"""The input layer: section 3.2 of the corrector paper."""

from typing import Any

from nncorr.layers.backend import Shape, keras, serializable, tf


@serializable
class WindowConcat(keras.layers.Layer):
    """Each position's vector, joined to those of `left` neighbours before it and `right` after it.

        x_t = [v_(t - left), ..., v_t, ..., v_(t + right)]                            (3)

    Input: [batch, left + time + right, size], with what lies beyond the ends, as `DualEmbedding` gives it.
    Output: [batch, time, (left + 1 + right) * size]. It has no weights.

    >>> WindowConcat(0, 1)(tf.constant([[[1.0], [2.0], [9.0]]])).numpy().tolist()
    [[[1.0, 2.0], [2.0, 9.0]]]
    """

    def __init__(self, left: int, right: int, **options: Any) -> None:
        super().__init__(**options)
        self.left, self.right = left, right

    def build(self, vectors_shape: Shape) -> None:
        self.input_spec = keras.layers.InputSpec(ndim=3, axes={-1: vectors_shape[-1]})
        self.built = True

    def call(self, vectors: tf.Tensor) -> tf.Tensor:
        reach = self.left + self.right
        return tf.concat([vectors[:, k : k - reach or None] for k in range(reach + 1)], axis=-1)

    def compute_output_shape(self, vectors_shape: Shape) -> Shape:
        batch, time, size = vectors_shape
        reach = self.left + self.right
        return batch, time and time - reach, size and (reach + 1) * size

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"left": self.left, "right": self.right}
