from xml.etree import ElementTree

import pytest
from matplotlib import font_manager

from nncorr.experiments.common.figures import draw_oov_words
from nncorr.experiments.common.markdown import table

WORDS = [{"word": word, "share": 10.0, "recall": 50.0} for word in ("青云门", r"$\oops$", "<b>")]


def test_a_cell_stays_text():
    assert table(["Name", "F1"], [["a|<b>\n*", "9"]]).splitlines() == [
        "| Name        |  F1 |",
        "| ----------- | --: |",
        r"| a\|\<b\> \* |   9 |",
    ]


@pytest.mark.filterwarnings("error::UserWarning")
def test_no_glyph_is_missing(tmp_path):
    assert draw_oov_words(WORDS, "zx", "jieba", tmp_path / "figure").stat().st_size > 1000


@pytest.mark.filterwarnings("error::UserWarning")
def test_without_a_chinese_font_the_labels_are_left_to_the_viewer(tmp_path, monkeypatch):
    latin = [font for font in font_manager.fontManager.ttflist if font.name == "DejaVu Sans"]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", latin)
    path = draw_oov_words(WORDS, "zx", "jieba", tmp_path / "figure")
    assert {word["word"] for word in WORDS} <= set(ElementTree.parse(path).getroot().itertext())
