"""The Keras layers and losses, each against an independent statement of what it should compute."""

import re

import numpy as np
import pytest
from tiny_models import tiny_model

pytest.importorskip("tensorflow")

from nncorr.errors import NncorrError
from nncorr.layers.backend import keras, tf
from nncorr.layers.crf import CRF
from nncorr.layers.dual_embedding import DualEmbedding
from nncorr.layers.lexicon_features import LexiconFeatures
from nncorr.layers.recurrent import FusedGRU, recurrent_layer
from nncorr.layers.tagger import Tagger
from nncorr.layers.window_concat import WindowConcat
from nncorr.runtime.pipeline import Engine
from nncorr.text.labels import PAD_TAG
from nncorr.text.segmentation import Segmentation
from nncorr.text.word_list import LENGTHS
from nncorr.training.data.batches import Rows
from nncorr.training.data.examples import Example, Sample

LISTS = ({"云仓": 3, "配送中心": 200, "仓配": 1}, {"云仓": 9, "云仓配送中心": 2, "中心": 255})


@pytest.mark.parametrize(
    ("layer", "inputs", "shape"),
    [
        (DualEmbedding(9, 5, 2, (1, 2)), [np.ones((2, 4), np.int32)] * 2, (2, 7, 7)),
        (WindowConcat(1, 2), [np.ones((2, 7, 3), np.float32)], (2, 4, 12)),
        (LexiconFeatures(3, 5), [np.zeros((2, 4, LENGTHS, 2), np.int32)], (2, 4, 5)),
        (FusedGRU(3, 2), [np.ones((2, 4, 5), np.float32)], (2, 4, 6)),
        (CRF(3), [np.ones((2, 4, 5), np.float32)], (2, 4, 3)),
    ],
    ids=["embedding", "window", "lexicon", "gru", "crf"],
)
def test_a_layer_builds_itself_and_comes_back_from_its_config(layer, inputs, shape):
    def output(layer):
        return layer(*inputs)["emissions"] if isinstance(layer, CRF) else layer(*inputs)

    twin = keras.layers.deserialize(keras.layers.serialize(layer))
    assert output(layer).shape == output(twin).shape == shape
    assert isinstance(layer, CRF) or tuple(layer.compute_output_shape(inputs[0].shape)) == shape
    twin.set_weights(layer.get_weights())
    np.testing.assert_equal(output(twin).numpy(), output(layer).numpy())


@pytest.mark.parametrize("fused", [False, True])
def test_the_gru_is_equations_4_to_10_whatever_the_padding(fused):
    random = np.random.default_rng(0)
    x, lengths = random.normal(size=(3, 6, 5)).astype(np.float32), np.array([6, 2, 1])
    kernel, recurrent, bias = (random.normal(size=size) for size in [(2, 5, 12), (2, 4, 12), (2, 12)])
    layer = FusedGRU(4, 2) if fused else recurrent_layer("gru", 4, 2)
    layer.build(x.shape)
    by_direction = [weights[side] for side in (0, 1) for weights in (kernel, recurrent, bias)]
    layer.set_weights([kernel, recurrent, bias] if fused else by_direction)

    def states(row, side):
        w_z, w_r, w = np.split(np.vstack([recurrent[side], kernel[side], bias[side]]), 3, axis=1)
        s = np.zeros(4)
        for v in row:
            z, r = (1 / (1 + np.exp(-np.r_[s, v, 1] @ gate)) for gate in (-w_z, w_r))
            s = (1 - z) * s + z * np.tanh(np.r_[r * s, v, 1] @ w)
            yield s

    found = layer(x, mask=tf.sequence_mask(lengths)).numpy()
    for row, length in enumerate(lengths):
        forward, backward = list(states(x[row, :length], 0)), list(states(x[row, :length][::-1], 1))
        np.testing.assert_allclose(found[row, :length], np.hstack([forward, backward[::-1]]), atol=1e-5)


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
    tagger = Tagger.of(model.scorer, model.transitions)
    for positions, batch in Rows(sample, model.scorer, model.scheme, 1000).in_order(8):
        expected = tagger.emissions(batch).numpy()[positions >= 0]
        np.testing.assert_allclose(
            scores[positions[positions >= 0], : expected.shape[1]], expected, atol=0.01
        )


@pytest.mark.parametrize("cell", ["gru", "fused_gru"])
def test_weights_come_back_as_they_went_in(cell):
    model = tiny_model(lists=LISTS)
    blank = tiny_model(lists=LISTS).scorer
    for weights in blank.weights().values():
        weights[:] = 0
    network, transitions = Tagger.of(model.scorer, model.transitions, cell=cell).extract(blank)
    np.testing.assert_equal(network.weights(), model.scorer.weights())
    np.testing.assert_equal(transitions, model.transitions)


@pytest.mark.parametrize("directions", [1, 2])
def test_a_network_scores_the_same_in_both_grus(directions):
    model = tiny_model(directions=directions)
    inputs = {"ids": np.array([[7, 8, 9], [9, 0, 0]]), "tags": np.array([[2, 1, 3], [3, PAD_TAG, PAD_TAG]])}
    stock, fused = (
        Tagger.of(model.scorer, model.transitions, cell=cell).emissions(inputs).numpy()[inputs["ids"] > 0]
        for cell in ("gru", "fused_gru")
    )
    np.testing.assert_allclose(stock, fused, atol=1e-5)


def test_the_summary_shows_the_papers_layers_and_sizes():
    tagger, lines = Tagger(characters=2000), []
    tagger.summary(line_length=150, print_fn=lambda line, **_: lines.append(line))
    rows = {"dual_embedding": 60, "window_concat": 180, "bidirectional_gru": 100}
    for name, size in rows.items():
        assert re.search(rf"{name} .*\(None, None, {size}\)", "\n".join(lines))
    assert type(tagger.hidden) is keras.layers.Bidirectional
    assert type(tagger.hidden.forward_layer) is keras.layers.GRU


@pytest.mark.filterwarnings("error:.*mask")
def test_a_keras_user_can_fit_save_and_load_it(tmp_path):
    random = np.random.default_rng(0)
    inside = np.arange(6) < random.integers(1, 7, (64, 1))
    inputs = {"ids": random.integers(7, 10, inside.shape) * inside, "tags": np.where(inside, 3, PAD_TAG)}
    gold = inputs["ids"] % 3
    keras.utils.set_random_seed(0)
    tagger = Tagger(characters=10, embedding=4, units=4, dropout=0)
    tagger.compile(keras.optimizers.Adam(0.05))
    losses = tagger.fit(inputs, gold, batch_size=16, epochs=12, verbose=0).history["loss"]
    assert losses[-1] < losses[0] / 10
    tagger.save(tmp_path / "nnc.keras")
    loaded = keras.models.load_model(tmp_path / "nnc.keras")
    outputs = loaded.predict(inputs, verbose=0)
    np.testing.assert_equal(outputs["labels"][inside], gold[inside])
    np.testing.assert_allclose(outputs["emissions"], tagger.emissions(inputs), atol=1e-5)
    np.testing.assert_equal(loaded.crf.transitions.numpy(), tagger.crf.transitions.numpy())


def test_an_unknown_cell_is_refused():
    with pytest.raises(NncorrError, match="one of gru, lstm.* not 'rnn'"):
        Tagger(10, cell="rnn")
