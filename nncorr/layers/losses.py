"""The two losses over label sequences. Scores are [batch, time, label]; each loss is [batch]."""

from nncorr.layers.backend import crf_decode, crf_log_likelihood, crf_sequence_score, tf


def likelihood_loss(
    scores: tf.Tensor, gold: tf.Tensor, lengths: tf.Tensor, transitions: tf.Tensor
) -> tf.Tensor:
    """The CRF's negative log-likelihood."""
    return -crf_log_likelihood(scores, gold, lengths, transitions)[0]


def margin_loss(
    scores: tf.Tensor, gold: tf.Tensor, lengths: tf.Tensor, transitions: tf.Tensor, margin: float
) -> tf.Tensor:
    """The structured max-margin loss: gold must beat every sequence by `margin` for each wrong label."""
    augmented = scores + margin * (1 - tf.one_hot(gold, scores.shape[-1]))
    rival, _ = crf_decode(tf.stop_gradient(augmented), tf.stop_gradient(transitions), lengths)
    best = crf_sequence_score(augmented, tf.stop_gradient(rival), lengths, transitions)
    return best - crf_sequence_score(scores, gold, lengths, transitions)
