import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny_models import TEXTS, tiny_model

from nncorr.text.char_classes import CLASSES
from nncorr.text.characters import normalise
from nncorr.training.lexicon.attributes import FOUND_LEVELS, FOUND_WORD
from nncorr.training.lexicon.discovery import find_new_words

FILLERS = [chr(0x4E00 + number) for number in range(200)]


def sentences(*words):
    rng = random.Random(0)
    return [
        "".join([*rng.choices(FILLERS, k=4), rng.choice(words), *rng.choices(FILLERS, k=4)])
        for _ in range(200)
    ]


def test_a_word_is_found_but_not_its_parts_or_its_neighbours():
    assert set(find_new_words(sentences("涂布机", "极耳"))) == {"涂布机", "极耳"}


@given(st.lists(TEXTS))
def test_found_words_are_in_the_text_and_have_values_that_mean_something(texts):
    for word, value in find_new_words(texts * 3).items():
        assert word in normalise("\n".join(texts))
        assert FOUND_WORD <= value < FOUND_WORD + FOUND_LEVELS


def test_pretraining_moves_only_the_new_characters():
    pytest.importorskip("gensim")
    from nncorr.training.neural.cbow import pretrained

    network = tiny_model(alphabet="极耳涂布龘").scorer
    changed = pretrained(network, sentences("涂布", "极耳"), 0, keep=2).embeddings != network.embeddings
    assert np.flatnonzero(changed.any(axis=1)).tolist() == [CLASSES + 2, CLASSES + 3]
