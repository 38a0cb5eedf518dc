import json

import pytest

from nncorr.evaluation.result import compare_segmentations
from nncorr.text.segmentation import Segmentation

GOLD, BASE, MODEL = (
    [Segmentation.from_words(line.split("|")) for line in lines]
    for lines in (
        ["云雀|在|唱歌", "云雀 |飞走|了"],
        ["云|雀|在|唱歌", "云|雀|飞走了"],
        ["云雀|在|唱|歌", "云雀|飞走了"],
    )
)


@pytest.fixture
def result():
    return compare_segmentations(GOLD, MODEL, BASE, {"在", "唱歌", "飞走", "了"}, "jieba")


def test_words_fixed_and_broken(result):
    assert (result.fixed, result.broken) == ({"云雀": 2}, {"唱歌": 1})


def test_json(result):
    figures = json.loads(json.dumps(result.as_dict(), allow_nan=False))
    expected = {"precision": 50, "recall": 50, "f1": 50, "oov_recall": 100, "iv_recall": 25}
    assert {key: figures[key] for key in expected} == expected
    assert {key: getattr(result, key) for key in expected} == expected
    assert (figures["sentences"], figures["gold_words"], figures["correct_words"]) == (2, 6, 3)
    assert (figures["base"]["name"], figures["base"]["predicted_words"]) == ("jieba", 7)
    assert figures["gain"] == pytest.approx(50 - 400 / 13)
    assert figures["interval"] == pytest.approx([0, 40])
    assert (figures["words_fixed"], figures["words_broken"]) == (2, 1)


def test_text(result):
    assert str(result).splitlines() == [
        "       Precision  Recall     F1  OOV recall  IV recall",
        "jieba      28.57   33.33  30.77        0.00      50.00",
        "model      50.00   50.00  50.00      100.00      25.00",
        "",
        "F1 gain: +19.23 (95% interval +0.00 to +40.00; too few sentences to rely on it)",
        "Words fixed: 2, broken: 1",
        "Sentences: 2, words: 6, OOV rate: 33.33%",
    ]
    assert "too few" not in str(compare_segmentations(GOLD * 15, MODEL * 15, BASE * 15))


def test_without_a_base_or_a_vocabulary(result):
    alone = compare_segmentations(GOLD, MODEL)
    figures = alone.as_dict()
    assert figures.keys() == result.as_dict().keys()
    assert [figures[key] for key in ("base", "gain", "interval", "words_fixed", "oov_recall")] == [None] * 5
    assert str(alone).splitlines() == [
        "       Precision  Recall     F1",
        "model      50.00   50.00  50.00",
        "",
        "Sentences: 2, words: 6",
    ]


def test_notebook_table():
    html = compare_segmentations(GOLD, MODEL, BASE, base_name="<b>")._repr_html_()
    assert html.startswith("<table")
    assert "&lt;b&gt;</th><td>28.57</td>" in html
    assert "<br>Words fixed: 2, broken: 1<br>" in html
