import pytest
from browser import HOSTILE, chromium, page  # noqa: F401

from nncorr.evaluation.result import compare_segmentations
from nncorr.text.segmentation import Segmentation

# ruff: noqa: F811


def cut(*lines):
    return [Segmentation.from_words(line.split("|")) for line in lines]


GOLD = cut("云雀|在|唱歌", "", "云雀|飞走|了", "天|亮")
BASE = cut("云|雀|在|唱歌", "", "云|雀|飞走了", "天|亮")
MODEL = cut("云雀|在|唱|歌", "", "云雀|飞走了", "天|亮")


def test_words_and_sentences(page):
    page.open(compare_segmentations(GOLD, MODEL, BASE, base_name="jieba").html())
    assert page.texts(".scores tbody th") == ["jieba", "model"]
    assert page.texts("#fixed-words td") == ["云雀", "2", "云雀"]
    assert page.texts("#fixed-words .word") == ["云", "雀"]
    assert page.texts("#broken-words td:first-child") == ["唱歌"]
    assert page.texts("#missed-words td") == ["飞走", "1", "飞走了", "了", "1", "飞走了"]
    assert page.texts("#fixed-sentences article p") == ["Sentence 1", "Sentence 3"]
    assert page.texts("#broken-sentences .wrong") == ["云", "雀", "唱", "歌"]
    assert page.texts("#broken-sentences .right") == ["唱歌", "云雀"]
    assert page.texts("#broken-sentences .agreed") == ["在"] * 3

    assert [section.is_displayed() for section in page.all(".tabs section")] == [True, False, False]
    page.one("[for=show-broken]").click()
    assert [section.is_displayed() for section in page.all(".tabs section")] == [False, True, False]


def test_without_a_base(page):
    page.open(compare_segmentations(GOLD, MODEL).html())
    assert "5 of the 8 gold words" in page.one("#headline").text
    assert page.texts("#missed-words td:first-child") == ["唱歌", "飞走", "了"]
    assert page.one("#missed-sentences").is_displayed()


def test_markup_in_the_corpus_stays_text(page):
    gold = [Segmentation.from_words([word]) for word in HOSTILE]
    base = [Segmentation.from_words([word[:1], word[1:]]) for word in HOSTILE]
    page.open(compare_segmentations(gold, gold, base, base_name="<img src=x>").html())
    assert page.all("img, script") == []
    assert page.texts("#fixed-sentences .right") == HOSTILE
    assert page.texts(".scores tbody th")[0] == "<img src=x>"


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


def test_a_large_corpus_gives_a_small_page_that_says_what_it_left_out():
    words = [f"词{number}" for number in range(3000)]
    html = compare_segmentations(cut(*words), cut(*map("|".join, words))).html()
    assert len(html) < 60_000
    assert "Showing 20 of 3,000 different words" in html
    assert "Showing 50, evenly spaced" in html
    assert "Sentence 3,000<" in html


def test_a_long_sentence_is_shown_at_its_first_difference():
    before, after = "天|" * 5000, "|天" * 5000
    html = compare_segmentations(cut(f"{before}云雀{after}"), cut(f"{before}云|雀{after}")).html()
    assert "90 of its 10,002 characters" in html
    assert '"word wrong">雀<' in html


@pytest.mark.parametrize("order", [1, -1])
def test_a_huge_word_is_cut_short(order):
    gold, model = [cut("天" * 50_000), cut("|".join("天" * 50_000))][::order]
    html = compare_segmentations(gold, model).html()
    assert len(html) < 20_000
    assert "天…" in html
