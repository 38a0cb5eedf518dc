"""GRU and LSTM layers that train about twice as fast on a processor as Keras's own.

They compute what `keras.layers.GRU(reset_after=False)` and `LSTM` do. But the input projection is one
product outside the loop, and both directions share each step, so a step runs far fewer ops.
"""

from typing import Any

from nncorr.layers.backend import tf

State = tuple[tf.Tensor, ...]


class Recurrent(tf.keras.layers.Layer):
    """[batch, time, input] and the rows' lengths, to [batch, time, directions * units].

    Padding comes last in a row, and changes no output before it.
    """

    gates: int
    states: int

    def __init__(self, inputs: int, units: int, directions: int, seed: int = 0, **options: Any) -> None:
        super().__init__(**options)
        self.units, self.directions = units, directions
        start, size = tf.keras.initializers, self.gates * units
        self.kernel = self.add_weight("kernel", (directions, inputs, size), None, start.GlorotUniform(seed))
        self.recurrent = self.add_weight(
            "recurrent", (directions, units, size), None, start.Orthogonal(1, seed)
        )
        self.bias = self.add_weight("bias", (directions, size), None, "zeros")

    def call(self, x: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
        def turned(sequences: tf.Tensor, direction: int) -> tf.Tensor:
            return tf.reverse_sequence(sequences, lengths, 0, 1) if direction else sequences

        x = tf.transpose(x, [1, 0, 2])
        weights = zip(tf.unstack(self.kernel), tf.unstack(self.bias), strict=True)
        projected = [tf.nn.bias_add(tf.tensordot(x, kernel, 1), bias) for kernel, bias in weights]
        inputs = tf.stack([turned(part, direction) for direction, part in enumerate(projected)], axis=1)
        recurrent = self.parts(self.recurrent)
        start = (tf.zeros([self.directions, tf.shape(x)[1], self.units]),) * self.states
        outputs, *_ = tf.scan(lambda state, now: self.step(state, now, recurrent), self.parts(inputs), start)
        sides = [turned(part, direction) for direction, part in enumerate(tf.unstack(outputs, axis=1))]
        return tf.transpose(tf.concat(sides, axis=-1), [1, 0, 2])

    def parts(self, gates: tf.Tensor) -> State:
        """Cut the last axis into the groups of gates that one product computes."""
        raise NotImplementedError

    def step(self, state: State, inputs: State, recurrent: State) -> State:
        """The next state, whose first part is the output. Each part is [direction, batch, units]."""
        raise NotImplementedError


class GRU(Recurrent):
    """As in both papers, the reset gate applies before the recurrent product."""

    gates, states = 3, 1

    def parts(self, gates: tf.Tensor) -> State:
        return tuple(tf.split(gates, [2 * self.units, self.units], axis=-1))

    def step(self, state: State, inputs: State, recurrent: State) -> State:
        (h,) = state
        update, reset = tf.split(tf.sigmoid(inputs[0] + h @ recurrent[0]), 2, axis=-1)
        candidate = tf.tanh(inputs[1] + (reset * h) @ recurrent[1])
        return (candidate + update * (h - candidate),)


class LSTM(Recurrent):
    """The second paper's rival. As in Keras, the forget gate starts with a bias of 1."""

    gates, states = 4, 2

    def parts(self, gates: tf.Tensor) -> State:
        return (tf.convert_to_tensor(gates),)

    def step(self, state: State, inputs: State, recurrent: State) -> State:
        h, memory = state
        enter, forget, candidate, leave = tf.split(inputs[0] + h @ recurrent[0], 4, axis=-1)
        memory = tf.sigmoid(forget + 1) * memory + tf.sigmoid(enter) * tf.tanh(candidate)
        return tf.sigmoid(leave) * tf.tanh(memory), memory
