import pytest

import nncorr

pytest.importorskip("sklearn")
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import cross_validate
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline


def test_workers_get_the_model_and_its_dictionary(fitted, example):
    segmenter = nncorr.load(fitted("cc"))
    segmenter.add_word("|丙丁戊己|")
    lines = (example / "raw.txt").read_text(encoding="utf-8").splitlines()
    texts = [f"{line} 丙丁戊己" for line in lines]
    pipeline = make_pipeline(
        TfidfVectorizer(tokenizer=segmenter, token_pattern=None, lowercase=False), MultinomialNB()
    )
    labels = [number % 2 for number in range(len(texts))]
    result = cross_validate(
        pipeline, texts, labels, cv=2, n_jobs=2, return_estimator=True, return_indices=True
    )
    for trained, rows in zip(result["estimator"], result["indices"]["train"], strict=True):
        assert "丙丁戊己" in trained[0].vocabulary_
        assert trained[0].vocabulary_.keys() == {word for row in rows for word in segmenter(texts[row])}
