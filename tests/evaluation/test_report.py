import re
from dataclasses import replace
from pathlib import Path

import pytest
from browser import HOSTILE, chromium, page  # noqa: F401

import nncorr
from nncorr.evaluation import report
from nncorr.evaluation.result import compare_segmentations
from nncorr.text.segmentation import Segmentation

# ruff: noqa: F811


def cut(*lines):
    return [Segmentation.from_words(line.split("|")) for line in lines]


GOLD = cut("云雀|在|唱歌", "", "云雀|飞走|了", "𠮷|天|亮")
BASE = cut("云|雀|在|唱歌", "", "云|雀|飞走了", "𠮷|天|亮")
MODEL = cut("云雀|在|唱|歌", "", "云雀|飞走了", "𠮷|天|亮")


def test_words_lead_to_their_sentences(page):
    page.open(compare_segmentations(GOLD, MODEL, BASE, base_name="jieba").html())
    assert page.texts(".scores thead th") == ["jieba", "model"]
    assert page.texts("h3") == ["Fixed: 2 words", "Broken: 1 word", "Still wrong: 2 words"]
    assert page.texts("#fixed-words .word") == ["云", "雀"]
    assert page.texts("#missed-words td") == ["飞走", "1", "飞走了", "了", "1", "飞走了"]
    tabs = ["Fixed 2 sentences", "Broken 1 sentence", "Still wrong 1 sentence", "All 3 sentences"]
    assert page.texts("#tabs button") == tabs
    assert page.texts("article p") == ["Sentence 1", "Sentence 3"]

    page.one("#broken-words a").click()
    assert page.texts("article .wrong") == ["云", "雀", "唱", "歌"]
    assert page.texts("article .right") == ["云雀", "唱歌"]
    assert page.texts("article .agreed a") == ["在"] * 3
    assert page.texts(".hit a") == ["唱歌", "唱歌", "唱", "歌"]
    page.all("article a")[0].click()
    assert page.texts("article p") == ["Sentence 1", "Sentence 3"]
    page.driver.back()
    page.wait_for(lambda: page.texts("article p") == ["Sentence 1"])


def test_search_and_language(page):
    page.open(compare_segmentations(GOLD, MODEL).html())
    assert "6 of the 9 gold words" in page.text("#headline")
    page.one("#search").send_keys("天 亮")
    assert (page.texts("article p"), page.texts(".hit > :first-child")) == (["Sentence 4"], ["天", "亮"])
    page.one("#search").send_keys("(")
    assert page.text("#found") == "No sentence matches."
    page.one("#language").click()
    assert set(re.findall("[A-Za-z]+", page.text("body"))) == {"English", "F"}


def test_markup_in_the_corpus_stays_text(page):
    gold = [Segmentation.from_words([word]) for word in HOSTILE]
    base = [Segmentation.from_words([word[:1], word[1:]]) for word in HOSTILE]
    result = compare_segmentations(gold, gold, base, base_name="<img src=x>")
    page.open(replace(result, sources={"gold": "<img>"}, also_in_train={"<img>": 1}).html())
    assert page.all("img") == []
    assert page.texts("article .right") == HOSTILE
    assert page.texts(".scores thead th")[0] == "<img src=x>"


def test_a_long_sentence_is_shown_at_its_error_and_fits_a_phone(page):
    before, after = "天|" * 5000, "|天" * 5000
    page.be_a_phone()
    page.open(compare_segmentations(cut(f"{before}云雀{after}"), cut(f"{before}云|雀{after}")).html())
    assert "120 of its 10,002 characters" in page.text("article p")
    assert page.texts("article .wrong") == ["云", "雀"]
    assert page.driver.execute_script("return document.documentElement.scrollWidth") == 390


@pytest.mark.parametrize(
    ("model", "base", "copies", "verdict"),
    [
        (GOLD, BASE, 20, "is better than"),
        (BASE, GOLD, 20, "is worse than"),
        (GOLD, GOLD, 20, "may be chance"),
        (GOLD, BASE, 1, "too few sentences"),
    ],
)
def test_verdict(model, base, copies, verdict):
    assert verdict in compare_segmentations(GOLD * copies, model * copies, base * copies).html()


def test_a_gain_on_training_sentences_is_not_called_one(fitted, example):
    html = nncorr.evaluate(example / "train.txt", fitted("cc")).html()
    assert f"455 of these 455 sentences are also in the training data of {fitted('cc')}" in html
    assert f"<b>{example / 'train.txt'}</b>" in html
    assert 'class="figure unsure"' in html


def test_past_the_size_limit_the_listed_words_keep_their_sentences(monkeypatch):
    monkeypatch.setattr(report, "MOST_CHARACTERS", 130)
    rare = [f"词{number:02}" for number in range(100)]
    gold, model = (
        cut(*["天|亮"] * 50, *rare, "云雀|云雀"),
        cut(*["天|亮"] * 50, *map("|".join, rare), "云雀云雀"),
    )
    html = compare_segmentations(gold, model).html()
    assert '[151,"云雀云雀","0103"]' in html
    assert "天亮" not in html
    assert "Sentences left out: 108." in html
    assert "The commonest 20 of 101 different words" in html


def test_a_huge_word_is_cut_short_in_the_tables():
    html = compare_segmentations(cut("|".join("天" * 5000)), cut("天" * 5000)).html()
    assert f'<bdi class="word">{"天" * 24}…</bdi>' in html


def test_every_text_colour_can_be_read_on_its_background():
    def luminance(colour):
        channels = bytes.fromhex(colour if len(colour) == 6 else "".join(2 * digit for digit in colour))
        linear = (((value / 255 + 0.055) / 1.055) ** 2.4 for value in channels)
        return sum(weight * value for weight, value in zip((0.2126, 0.7152, 0.0722), linear, strict=True))

    styles = (Path(nncorr.__file__).parent / "files" / "layout.css").read_text("utf-8")
    light, dark = (dict(re.findall(r"--([\w-]+): #(\w+)", part)) for part in styles.split(":root")[1:])
    pairs = [(name, f"{name}-tint") for name in ("good", "bad")]
    pairs += [(ink, paper) for ink in ("muted", "accent", "doubt") for paper in ("page", "card", "plain")]
    for scheme in (light, dark):
        for pair in pairs:
            low, high = sorted(luminance(scheme[name]) + 0.05 for name in pair)
            assert high / low >= 4.5, pair
