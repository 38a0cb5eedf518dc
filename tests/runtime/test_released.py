"""What users stored with nncorr 0.1. That release wrote the files in `released/`: never write them again.

Both hold a tiny model with forced words, a forced split, hints, and words that `del_word` took out.
"""

import json
import pickle
from pathlib import Path

import pytest

import nncorr

RELEASED = Path(__file__).with_name("released")
ANSWERS = json.loads((RELEASED / "answers.json").read_bytes())


def answers(segmenter):
    return {text: segmenter.cut(text) for text in ANSWERS}


def test_a_pickle_gives_the_same_answers_also_once_it_is_stored_again(tmp_path):
    segmenter = pickle.loads((RELEASED / "segmenter.pickle").read_bytes())
    assert answers(segmenter) == ANSWERS
    assert answers(pickle.loads(pickle.dumps(segmenter))) == ANSWERS
    segmenter.save(tmp_path / "model.nncorr")
    assert answers(nncorr.load(tmp_path / "model.nncorr")) == ANSWERS


def test_a_spacy_tokenizer_gives_the_same_answers_also_once_it_is_stored_again():
    spacy = pytest.importorskip("spacy")
    from nncorr.integrations.spacy import Tokenizer

    data = (RELEASED / "spacy.bin").read_bytes()
    for _ in range(2):
        tokenizer = Tokenizer(spacy.vocab.Vocab()).from_bytes(data)
        assert {text: [token.text for token in tokenizer(text)] for text in ANSWERS} == ANSWERS
        data = tokenizer.to_bytes()
