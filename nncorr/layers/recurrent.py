"""The hidden layer: section 3.3 of the corrector paper.

    z_t = sigmoid(W_z [s_(t-1), x_t])                      the update gate            (4)
    r_t = sigmoid(W_r [s_(t-1), x_t])                      the reset gate             (5)
    c_t = tanh(W [r_t * s_(t-1), x_t])                     the candidate              (6)
    s_t = (1 - z_t) * s_(t-1) + z_t * c_t                                             (7)
    one such GRU reads forwards (8) and another backwards (9)
    h_t = [forward s_t, backward s_t]                                                 (10)

Each product also has a bias. Keras calls 1 - z_t the update gate, which only flips the signs of W_z.
"""

from typing import Any

from nncorr.layers.backend import Shape, keras, serializable, tf
from nncorr.layers.masks import row_lengths


def recurrent_layer(cell: str, units: int, directions: int, seed: int | None = None) -> keras.layers.Layer:
    """Keras's own `GRU` or `LSTM`, in `Bidirectional` if there are two directions."""

    def one_way(backwards: bool) -> keras.layers.Layer:
        start = None if seed is None else 2 * seed + backwards
        options = {
            "return_sequences": True,
            "go_backwards": backwards,
            "kernel_initializer": keras.initializers.GlorotUniform(seed=start),
            "recurrent_initializer": keras.initializers.Orthogonal(seed=start),
            "name": f"backward_{cell}" if backwards else cell,
        }
        if cell == "lstm":
            return keras.layers.LSTM(units, **options)
        # Equation 6 applies the reset gate before the recurrent product, which isn't Keras's default.
        return keras.layers.GRU(units, reset_after=False, **options)

    layer = one_way(False)
    parts = [layer]
    if directions == 2:
        layer = keras.layers.Bidirectional(layer, backward_layer=one_way(True), name=f"bidirectional_{cell}")
        parts = [layer, layer.forward_layer, layer.backward_layer]
    for part in parts:  # Keras 3 obeys a mask without this too, but warns that it doesn't pass it on
        part.supports_masking = True
    return layer


@serializable
class FusedGRU(keras.layers.Layer):
    """What `recurrent_layer("gru", ...)` computes, in far fewer ops. docs/papers.md gives the gain.

    The input projection is one product outside the loop, and both directions share each step.
    Inputs: [batch, time, input], and a mask that is False for padding, which comes last in a row.
    Output: [batch, time, directions * units].
    """

    def __init__(self, units: int, directions: int, **options: Any) -> None:
        super().__init__(**options)
        self.units, self.directions = units, directions
        self.supports_masking = True

    def build(self, x_shape: Shape) -> None:
        directions, gates = self.directions, 3 * self.units
        self.kernel = self.add_weight(name="kernel", shape=(directions, x_shape[-1], gates))
        self.recurrent = self.add_weight(
            name="recurrent", shape=(directions, self.units, gates), initializer="orthogonal"
        )
        self.bias = self.add_weight(name="bias", shape=(directions, gates), initializer="zeros")
        self.built = True

    def call(self, x: tf.Tensor, mask: tf.Tensor | None = None) -> tf.Tensor:
        lengths = row_lengths(x, mask)

        def turned(sequences: tf.Tensor, direction: int) -> tf.Tensor:
            return tf.reverse_sequence(sequences, lengths, 0, 1) if direction else sequences

        x = tf.transpose(x, [1, 0, 2])
        weights = zip(tf.unstack(self.kernel), tf.unstack(self.bias), strict=True)
        projected = [tf.nn.bias_add(tf.tensordot(x, kernel, 1), bias) for kernel, bias in weights]
        inputs = tf.stack([turned(part, direction) for direction, part in enumerate(projected)], axis=1)
        to_gates, to_candidate = self._parts(self.recurrent)

        def step(state: tf.Tensor, now: tuple[tf.Tensor, ...]) -> tf.Tensor:
            update, reset = tf.split(tf.sigmoid(now[0] + state @ to_gates), 2, axis=-1)
            candidate = tf.tanh(now[1] + (reset * state) @ to_candidate)
            return candidate + update * (state - candidate)

        states = tf.scan(step, self._parts(inputs), tf.zeros([self.directions, tf.shape(x)[1], self.units]))
        sides = [turned(part, direction) for direction, part in enumerate(tf.unstack(states, axis=1))]
        return tf.transpose(tf.concat(sides, axis=-1), [1, 0, 2])

    def compute_output_shape(self, x_shape: Shape) -> Shape:
        return *x_shape[:2], self.directions * self.units

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"units": self.units, "directions": self.directions}

    def _parts(self, gates: tf.Tensor) -> tuple[tf.Tensor, ...]:
        """The columns of the two gates, and those of the candidate."""
        return tuple(tf.split(gates, [2 * self.units, self.units], axis=-1))
