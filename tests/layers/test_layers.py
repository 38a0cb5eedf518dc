"""The Keras layers and losses, each against an independent statement of what it should compute."""

import itertools

import numpy as np
import pytest
from tiny_models import tiny_model

pytest.importorskip("tensorflow")

from nncorr.layers.backend import tf
from nncorr.layers.losses import likelihood_loss, margin_loss
from nncorr.layers.recurrent import GRU, LSTM
from nncorr.layers.tagger import Tagger
from nncorr.runtime.pipeline import Engine
from nncorr.text.segmentation import Segmentation
from nncorr.training.data.batches import Rows
from nncorr.training.data.examples import Example, Sample

LISTS = ({"云仓": 3, "配送中心": 200, "仓配": 1}, {"云仓": 9, "云仓配送中心": 2, "中心": 255})


@pytest.mark.parametrize("ours", [GRU, LSTM])
def test_recurrent_layers_equal_those_of_keras(ours):
    random = np.random.default_rng(0)
    x, lengths = random.normal(size=(3, 6, 5)).astype(np.float32), [6, 2, 1]
    layer = ours(5, 4, 2)
    layer.bias.assign(random.normal(size=layer.bias.shape))
    kernel, recurrent, bias = layer.get_weights()
    if ours is GRU:
        cell = tf.keras.layers.GRU(4, reset_after=False, return_sequences=True)
    else:
        cell = tf.keras.layers.LSTM(4, return_sequences=True)
        bias[:, 4:8] += 1
    stock = tf.keras.layers.Bidirectional(cell)
    stock.build(x.shape)
    stock.set_weights([weights[direction] for direction in (0, 1) for weights in (kernel, recurrent, bias)])
    found = layer(x, tf.constant(lengths)).numpy()
    for row, length in enumerate(lengths):
        np.testing.assert_allclose(found[row, :length], stock(x[row : row + 1, :length])[0], atol=1e-5)


@pytest.mark.parametrize(
    "sizes",
    [
        {"scheme": "uid", "units": 50},
        {"units": 32, "lists": LISTS},
        {"units": 3, "lists": LISTS, "window": (2, 1)},
        {"units": 70, "directions": 1, "window": (0, 2)},
    ],
)
def test_kernel_equals_keras(sizes):
    model = tiny_model(**sizes)
    model.scorer.recurrent[:] /= np.sqrt(sizes["units"])  # or the GRU is chaotic, and magnifies rounding
    random = np.random.default_rng(1)
    words = ["云仓", "配送", "中心", "云", "新", "ab", "７", "，", " ", "\t"]
    lines = [Segmentation.from_words(random.choice(words, size)) for size in (1, 2, 5, 9, *[30] * 30)]
    engine = Engine(model)
    sample = Sample([Example(line, line) for line in lines], engine.encoder)
    scores = engine.score(sample.encoded)
    tagger = Tagger(model.scorer, model.transitions)
    for positions, batch in Rows(sample, model.scorer, model.scheme, 1000).in_order(8):
        expected = tagger(batch).numpy()[positions >= 0]
        np.testing.assert_allclose(
            scores[positions[positions >= 0], : expected.shape[1]], expected, atol=0.01
        )


def test_weights_come_back_as_they_went_in():
    model = tiny_model(lists=LISTS)
    blank = tiny_model(lists=LISTS).scorer
    for weights in blank.weights().values():
        weights[:] = 0
    network, transitions = Tagger(model.scorer, model.transitions).extract(blank)
    np.testing.assert_equal(network.weights(), model.scorer.weights())
    np.testing.assert_equal(transitions, model.transitions)


def test_losses_equal_a_sum_and_a_search_over_every_path():
    random = np.random.default_rng(2)
    scores, transitions = (random.normal(size=size).astype(np.float32) for size in [(2, 4, 3), (3, 3)])
    gold, lengths = random.integers(0, 3, (2, 4), np.int32), [4, 2]
    arguments = list(map(tf.constant, (scores, gold, lengths, transitions)))
    likelihood, margin = likelihood_loss(*arguments), margin_loss(*arguments, 0.2)
    for row, length in enumerate(lengths):
        paths = np.array(list(itertools.product(range(3), repeat=length)))
        totals = scores[row, np.arange(length), paths].sum(1) + transitions[paths[:, :-1], paths[:, 1:]].sum(
            1
        )
        wrong = (paths != gold[row, :length]).sum(1)
        right = totals[wrong == 0][0]
        assert likelihood[row].numpy() == pytest.approx(np.log(np.exp(totals).sum()) - right, abs=1e-4)
        assert margin[row].numpy() == pytest.approx((totals + 0.2 * wrong).max() - right, abs=1e-4)
