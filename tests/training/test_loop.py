"""The one training loop, and the papers' use of it."""

from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("tensorflow")

import nncorr
from nncorr.errors import NncorrError
from nncorr.layers.backend import keras, tf
from nncorr.text.segmentation import Segmentation
from nncorr.training.data.examples import Example
from nncorr.training.job import Job
from nncorr.training.neural.adam import Adam
from nncorr.training.neural.loop import best_epoch, has_finished
from nncorr.training.neural.paper import PublishedRun
from nncorr.training.recipes import DEFAULT, GRU, NNC, RECIPES


def test_our_adam_equals_that_of_keras():
    ours, theirs = tf.Variable([1.0, -2.0]), tf.Variable([1.0, -2.0])
    adam, stock = Adam([ours]), keras.optimizers.Adam(0.1)
    adam.apply([tf.constant([5.0, 5.0])], 0.0)
    adam.reset()
    for gradient in np.random.default_rng(0).normal(size=(5, 2)).astype(np.float32):
        adam.apply([tf.constant(gradient)], 0.1)
        stock.apply_gradients([(tf.constant(gradient), theirs)])
    np.testing.assert_allclose(ours.numpy(), theirs.numpy(), atol=1e-5)


def test_training_stops_after_five_epochs_with_no_better_dev_f1():
    history = [80, 90, 85, 90, 89, 88, 90]
    assert [has_finished(NNC, history[:n]) for n in range(8)] == [False] * 7 + [True]
    assert best_epoch(history) == 2
    assert has_finished(replace(NNC, epochs=2), history[:2])


def test_the_scores_of_a_long_test_line_owe_nothing_to_its_gold_words():
    text = "".join(np.random.default_rng(0).choice(list("云仓配送中心"), 2520))
    lines = [
        [Example(Segmentation.from_words([text[n : n + size] for n in range(0, len(text), size)]), None)]
        for size in (5, 7)
    ]
    run = PublishedRun(replace(GRU, embedding=3, units=3), Job(lines[0], []))
    one, other = (run.trainer.scores(run.rows_of(line)) for line in lines)
    np.testing.assert_equal(one, other)
    assert one[:-1, :4].all()


def test_fit_refuses_a_cell_that_no_model_can_hold():
    with pytest.raises(NncorrError, match="can't have the cell 'rnn'"):
        replace(NNC, cell="rnn")
    with pytest.raises(NncorrError, match="can't have the cell 'lstm'"):
        replace(DEFAULT, cell="lstm")
    with pytest.raises(NncorrError, match="can't hold an LSTM"):
        nncorr.fit([["今天", "下雨"], ["明天", "放晴"]], recipe=replace(NNC, cell="lstm"))


def test_the_pretrained_corrector_gains_on_its_base(example):
    segmenter = nncorr.fit(example / "train.txt", recipe=replace(RECIPES["nnc-pre"], epochs=8))
    result = nncorr.evaluate(example / "test.txt", segmenter)
    assert result.gain > 10
