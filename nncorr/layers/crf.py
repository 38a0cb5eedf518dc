"""The CRF layer and its losses: section 3.4 of the corrector paper."""

from typing import Any

from nncorr.layers import plain_crf
from nncorr.layers.backend import Shape, addons, keras, serializable, tf

Outputs = dict[str, tf.Tensor]


@serializable
class CRF(keras.layers.Layer):
    """A linear-chain conditional random field, with no scores for the start and the end.

        s(x, y) = the sum over t of (W h_t)[y_t] + A[y_t, y_(t+1)]                    (11)
        P(y | x) = exp s(x, y) / the sum over every y' of exp s(x, y')                (12, 13)

    W h_t are the emissions, and A the transitions. The chain is that of tensorflow-addons if Addons is
    installed, and otherwise that of `plain_crf`.

    Inputs: the hidden states [batch, time, size], and a mask that is False for padding. No row is empty.
    Outputs: the most probable `labels` [batch, time], the `emissions` [batch, time, label], and the rows'
    `lengths`. Past a row's end the first two mean nothing.
    """

    def __init__(self, labels: int, **options: Any) -> None:
        super().__init__(**options)
        self.labels = labels
        self.supports_masking = True
        self.projection = keras.layers.Dense(labels, name="projection")
        if addons:
            self._functions = addons.text
            self.chain = addons.layers.CRF(
                labels, "zeros", use_boundary=False, use_kernel=False, name="chain"
            )
        else:
            self._functions = plain_crf
            self.chain = plain_crf.CRF(labels, name="chain")

    @property
    def transitions(self) -> tf.Variable:
        """A, as [label, next label]."""
        return self.chain.chain_kernel

    def build(self, states_shape: Shape) -> None:
        self.projection.build(states_shape)
        self.built = True

    def call(self, states: tf.Tensor, mask: tf.Tensor | None = None) -> Outputs:
        labels, emissions, lengths, _ = self.chain(self.projection(states), mask=mask)
        return {"labels": labels, "emissions": emissions, "lengths": tf.cast(lengths, tf.int32)}

    def likelihood_loss(self, outputs: Outputs, gold: tf.Tensor) -> tf.Tensor:
        """Each row's negative log-likelihood of its gold labels.

        L = log(the sum over every y' of exp s(x, y')) - s(x, y)                      (14)
        """
        transitions = tf.convert_to_tensor(self.transitions)
        return -self._functions.crf_log_likelihood(
            outputs["emissions"], gold, outputs["lengths"], transitions
        )[0]

    def margin_loss(self, outputs: Outputs, gold: tf.Tensor, margin: float) -> tf.Tensor:
        """The GRU paper's loss: gold must beat every sequence by `margin` for each wrong label in it."""
        decode, score = self._functions.crf_decode, self._functions.crf_sequence_score
        emissions, lengths = outputs["emissions"], outputs["lengths"]
        transitions = tf.convert_to_tensor(self.transitions)
        augmented = emissions + margin * (1 - tf.one_hot(gold, self.labels))
        rival, _ = decode(tf.stop_gradient(augmented), tf.stop_gradient(transitions), lengths)
        best = score(augmented, tf.stop_gradient(rival), lengths, transitions)
        return best - score(emissions, gold, lengths, transitions)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"labels": self.labels}
