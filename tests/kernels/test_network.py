"""The network's kernel against Keras, for the shapes and texts that take paths of their own."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny_models import tiny_model

from nncorr.kernels.network import MARGIN, STRETCH
from nncorr.runtime.pipeline import Engine
from nncorr.text.segmentation import NO_LENGTHS, Segmentation

LISTS = (
    {"云仓": 3, "配送中心": 200},
    {"云仓": 9, "云仓配送中心": 2},
    {"仓配": 1, "云云": 7},
    {"云云云": 255},
)
WORDS = ["云仓", "配送", "中心", "云", "新", "ab", "７", "，", " ", "\t"]


def model_of(cell, units, **sizes):
    model = tiny_model(units=units, directions=1 if cell == "dense" else 2, **sizes)
    network = replace(model.scorer, variants="雲云", recurrent=model.scorer.recurrent / units**0.5)
    if cell == "dense":
        weights = {name: getattr(network, name)[..., :units] for name in ("kernel", "bias")}
        output = network.output / units**0.5
        network = replace(network, cell=cell, recurrent=network.recurrent[..., :0], output=output, **weights)
    return replace(model, scorer=network)


@pytest.mark.parametrize(
    ("cell", "units", "sizes"),
    [
        ("gru", 16, {"lists": LISTS[:3]}),
        ("gru", 17, {"window": (2, 2)}),
        ("dense", 64, {"lists": LISTS}),
        ("dense", 5, {"lists": LISTS[:1], "window": (3, 1), "scheme": "bn"}),
        ("dense", 33, {"window": (0, 0)}),
    ],
)
def test_it_equals_keras(cell, units, sizes):
    pytest.importorskip("tensorflow")
    from nncorr.layers.tagger import Tagger
    from nncorr.training.data.batches import Rows
    from nncorr.training.data.examples import Example, Sample

    model, random = model_of(cell, units, **sizes), np.random.default_rng(1)
    lines = [Segmentation.from_words(random.choice(WORDS, size)) for size in (1, 2, 5, *[30] * 30)]
    engine = Engine(model)
    sample = Sample([Example(line, line) for line in lines], engine.encoder)
    scores, tagger = engine.score(sample.encoded), Tagger.of(model.scorer, model.transitions)
    for positions, batch in Rows(sample, model.scorer, model.scheme, 1000).in_order(1000):
        expected = tagger.emissions(batch).numpy()[positions >= 0]
        found = scores[positions[positions >= 0], : expected.shape[1]]
        np.testing.assert_allclose(found, expected, atol=0.02)


@pytest.fixture(scope="module", params=["gru", "dense"])
def score(request):
    engine = Engine(model_of(request.param, 16, lists=LISTS, window=(2, 2)))
    return lambda text: engine.score(engine.encoder.encode(text, NO_LENGTHS))


@given(
    lengths=st.lists(st.sampled_from([0, 1, 2, 7, 200, STRETCH - 1, STRETCH, STRETCH + 1, 1200]), max_size=6)
)
def test_a_run_scores_the_same_whatever_is_beside_it(score, lengths):
    random = np.random.default_rng(0)
    runs = ["".join(random.choice(list("云仓配送中心新"), length)) for length in lengths]
    together, start = score(" ".join(runs)), 0
    for run in runs:
        np.testing.assert_array_equal(together[start : start + len(run)], score(run))
        start += len(run) + 1


def test_a_stretch_of_a_long_run_sees_its_margins_and_no_more(score):
    text = "".join(np.random.default_rng(0).choice(list("云仓配送中心新"), 3 * STRETCH))
    scores = score(text)
    np.testing.assert_array_equal(score(text[: STRETCH + MARGIN])[:STRETCH], scores[:STRETCH])
    changed = "新" * (STRETCH - MARGIN) + text[STRETCH - MARGIN :]
    np.testing.assert_array_equal(score(changed)[STRETCH:], scores[STRETCH:])
    assert (score(text[STRETCH:])[0] != scores[STRETCH]).any()
    assert (score(text[:STRETCH])[-1] != scores[STRETCH - 1]).any()


def test_a_variant_is_read_as_its_usual_form(score):
    np.testing.assert_array_equal(score("雲仓配送雲雲"), score("云仓配送云云"))
