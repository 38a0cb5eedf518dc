"""The CRF against a search over every path, and ours against that of Addons."""

import itertools

import numpy as np
import pytest

pytest.importorskip("tensorflow")

from nncorr.layers import plain_crf
from nncorr.layers.backend import addons, tf
from nncorr.layers.crf import CRF

needs_addons = pytest.mark.skipif(not addons, reason="tensorflow-addons is not installed")


def problem(lengths, labels=3):
    """Emissions, gold labels, lengths and transitions."""
    random, shape = np.random.default_rng(2), (len(lengths), max(lengths))
    emissions, transitions = (3 * random.normal(size=size) for size in [(*shape, labels), (labels, labels)])
    gold = random.integers(0, labels, shape, np.int32)
    return emissions.astype(np.float32), gold, np.array(lengths, np.int32), transitions.astype(np.float32)


@pytest.mark.parametrize("lengths", [[5, 2, 1], [1, 1]])
def test_the_layer_equals_a_sum_and_a_search_over_every_path(lengths):
    emissions, gold, lengths, transitions = problem(lengths)
    crf = CRF(3)
    crf.build(emissions.shape)
    crf.projection.kernel.assign(np.eye(3))
    crf.transitions.assign(transitions)
    outputs = crf(tf.constant(emissions), mask=tf.sequence_mask(lengths))
    likelihood, margin = crf.likelihood_loss(outputs, gold), crf.margin_loss(outputs, gold, 0.2)
    for row, length in enumerate(lengths):
        paths = np.array(list(itertools.product(range(3), repeat=length)))
        totals = emissions[row, np.arange(length), paths].sum(1)
        totals += transitions[paths[:, :-1], paths[:, 1:]].sum(1)
        wrong = (paths != gold[row, :length]).sum(1)
        right = totals[wrong == 0][0]
        assert outputs["labels"][row, :length].numpy().tolist() == paths[totals.argmax()].tolist()
        assert likelihood[row].numpy() == pytest.approx(np.log(np.exp(totals).sum()) - right, abs=1e-4)
        assert margin[row].numpy() == pytest.approx((totals + 0.2 * wrong).max() - right, abs=1e-4)


@needs_addons
def test_the_layer_calls_that_of_addons():
    crf = CRF(3)
    assert type(crf.chain) is addons.layers.CRF and not crf.chain.built
    crf(tf.zeros([1, 2, 5]))
    assert crf.chain.built


@needs_addons
@pytest.mark.parametrize(("lengths", "labels"), [([30, 17, 2, 1], 4), ([1], 3), ([2, 2], 2)])
def test_our_crf_equals_that_of_addons(lengths, labels):
    emissions, gold, lengths, transitions = map(tf.constant, problem(lengths, labels))

    def results(functions):
        with tf.GradientTape() as tape:
            tape.watch([emissions, transitions])
            likelihood, _ = functions.crf_log_likelihood(emissions, gold, lengths, transitions)
        gradients = tape.gradient(likelihood, [emissions, transitions], unconnected_gradients="zero")
        best, _ = functions.crf_decode(emissions, transitions, lengths)
        score = functions.crf_sequence_score(emissions, gold, lengths, transitions)
        return [likelihood, *map(tf.convert_to_tensor, gradients), best[tf.sequence_mask(lengths)], score]

    for ours, theirs in zip(results(plain_crf), results(addons.text), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-3)
