from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from nncorr.text.char_classes import CLASSES
from nncorr.text.characters import code_points
from nncorr.training.neural.cbow import cbow, pretrained
from nncorr.training.neural.init import random_network, with_characters
from nncorr.training.neural.plain_cbow import plain_cbow
from nncorr.training.recipes import DEFAULT, FAST


def reading_variants(text):
    rng = np.random.default_rng(0)
    network = replace(random_network(DEFAULT, rng)[0], variants="書书雲云")
    return with_characters(network, code_points(text), 0.05, rng)


def test_a_variant_gets_no_row_of_its_own():
    assert sorted(map(chr, reading_variants("書雲云倉").alphabet)) == sorted("书云倉")


def test_pretraining_reads_a_variant_as_its_character():
    network = reading_variants("书云倉")
    traditional, simplified = (pretrained(network, [text] * 9, 0) for text in ("書雲倉", "书云倉"))
    np.testing.assert_equal(traditional.embeddings, simplified.embeddings)
    assert (traditional.embeddings != network.embeddings)[CLASSES:].all()


def test_our_cbow_learns_what_that_of_gensim_does(example):
    pytest.importorskip("gensim")
    runs = ["".join(line.split()) for line in (example / "train.txt").read_text("utf-8").splitlines()]
    common = [character for character, _ in Counter("".join(runs)).most_common(150)]

    def geometry(found):
        vectors = np.array([found[character] for character in common])
        return np.linalg.norm(vectors, axis=1).mean(), np.corrcoef(vectors - vectors.mean(0))[
            np.triu_indices(150, 1)
        ]

    (size, theirs), (_, again) = (geometry(cbow(runs, 50, seed)) for seed in (0, 1))
    our_size, ours = geometry(plain_cbow(runs, 50, 2, 30, 0))
    assert our_size == pytest.approx(size, rel=0.05)
    assert np.corrcoef(ours, theirs)[0, 1] > np.corrcoef(again, theirs)[0, 1] - 0.05 > 0.7


def test_dense_cell_is_one_rectified_layer():
    pytest.importorskip("tensorflow")
    from nncorr.layers.tagger import Tagger

    rng = np.random.default_rng(0)
    network, transitions = random_network(replace(FAST, window=(0, 0), word_features=0, tag_embedding=0), rng)
    network = with_characters(network, code_points("云仓"), 1.0, rng)
    tagger = Tagger.of(network, transitions)
    expected = np.maximum(network.embeddings[CLASSES:] @ network.kernel[0], 0) @ network.output
    np.testing.assert_allclose(
        tagger.emissions({"ids": np.array([[CLASSES, CLASSES + 1]])})[0], expected, atol=1e-5
    )
    np.testing.assert_equal(tagger.extract(network)[0].weights(), network.weights())
