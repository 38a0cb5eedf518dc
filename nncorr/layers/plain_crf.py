"""The part of tensorflow-addons' CRF that nncorr uses, under the same names, for where Addons can't run.

Emissions are [batch, time, label], labels [batch, time], lengths [batch], and transitions
[label, next label]. No row is empty.
"""

from typing import Any

from nncorr.layers.backend import keras, tf
from nncorr.layers.masks import row_lengths


class CRF(keras.layers.Layer):
    """From emissions to the best labels, the emissions, the rows' lengths and the transitions."""

    def __init__(self, units: int, **options: Any) -> None:
        super().__init__(**options)
        self.supports_masking = True
        self.chain_kernel = self.add_weight(name="chain_kernel", shape=(units, units), initializer="zeros")
        self.built = True

    def call(self, emissions: tf.Tensor, mask: tf.Tensor | None = None) -> list[tf.Tensor]:
        lengths, transitions = row_lengths(emissions, mask), tf.convert_to_tensor(self.chain_kernel)
        return [crf_decode(emissions, transitions, lengths)[0], emissions, lengths, transitions]


def crf_sequence_score(
    emissions: tf.Tensor, labels: tf.Tensor, lengths: tf.Tensor, transitions: tf.Tensor
) -> tf.Tensor:
    """The score of each row's labels."""
    inside = tf.sequence_mask(lengths, tf.shape(labels)[1], emissions.dtype)
    chosen = tf.one_hot(labels, emissions.shape[-1]) * inside[..., None]
    steps = tf.matmul(chosen[:, :-1], chosen[:, 1:], transpose_a=True)
    return tf.reduce_sum(emissions * chosen, [1, 2]) + tf.reduce_sum(transitions * steps, [1, 2])


def crf_log_likelihood(
    emissions: tf.Tensor, labels: tf.Tensor, lengths: tf.Tensor, transitions: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor]:
    """The log of the probability of each row's labels, by the forward algorithm; and the transitions."""
    _, totals = _forward(emissions, transitions, lengths, tf.reduce_logsumexp)
    score = crf_sequence_score(emissions, labels, lengths, transitions)
    return score - tf.reduce_logsumexp(totals, axis=-1), transitions


def crf_decode(
    emissions: tf.Tensor, transitions: tf.Tensor, lengths: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor]:
    """Each row's best labels and their score, by Viterbi's algorithm. Past a row's end the labels are 0."""
    emissions, transitions = tf.stop_gradient(emissions), tf.stop_gradient(transitions)
    prefixes, totals = _forward(emissions, transitions, lengths, tf.reduce_max)
    inside = tf.sequence_mask(lengths, tf.shape(emissions)[1])
    followed = tf.transpose(tf.sequence_mask(lengths - 1, tf.shape(emissions)[1], emissions.dtype))
    into = tf.transpose(transitions)

    def earlier(later: tf.Tensor, now: tuple[tf.Tensor, tf.Tensor]) -> tf.Tensor:
        return tf.argmax(now[0] + now[1][:, None] * tf.gather(into, later), axis=-1, output_type=tf.int32)

    labels = tf.scan(earlier, (prefixes, followed), tf.zeros_like(lengths, tf.int32), reverse=True)
    return tf.where(inside, tf.transpose(labels), 0), tf.reduce_max(totals, axis=-1)


def _forward(
    emissions: tf.Tensor, transitions: tf.Tensor, lengths: tf.Tensor, combine: Any
) -> tuple[tf.Tensor, tf.Tensor]:
    """The combined score of the paths up to each [time, row, label], and up to each row's end."""
    steps = tf.transpose(emissions, [1, 0, 2])
    # Each step gives the scores of reaching the next position, so a row of one character is no special case.
    reaching = tf.scan(
        lambda before, now: combine((before + now)[:, :, None] + transitions, axis=1),
        steps,
        tf.zeros_like(steps[0]),
    )
    prefixes = steps + tf.pad(reaching[:-1], [(1, 0), (0, 0), (0, 0)])
    last = tf.one_hot(lengths - 1, tf.shape(steps)[0], axis=0)
    return prefixes, tf.reduce_sum(prefixes * last[..., None], axis=0)
