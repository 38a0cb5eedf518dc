import numpy as np
import pytest
from browser import HOSTILE, chromium, page  # noqa: F401

from nncorr.corpus.reading import read_corpus
from nncorr.errors import NncorrError
from nncorr.labelling.page import labelling_page
from nncorr.text.segmentation import UNKNOWN, Segmentation

# ruff: noqa: F811

Keys = pytest.importorskip("selenium.webdriver").Keys


def sure_page(*sentences):
    sentences = [Segmentation.from_words(words) for words in sentences]
    return labelling_page(sentences, [sentence.gaps.astype(np.float32) for sentence in sentences])


def weather_page():
    return sure_page(["今", "天", "下雨"], ["明天", "下雪"], ["后天", "放晴"])


def saved_words(page):
    return [sentence.words() for sentence in read_corpus(page.download(page.one("#save").click)).sentences]


def test_clicks_and_only_confirmed_sentences_are_saved(page):
    page.open(weather_page())
    assert not page.one("#save").is_enabled()
    page.all(".gap")[0].click()
    page.all(".gap")[2].click()
    page.one("#confirm").click()
    page.all(".gap")[0].click()
    page.all("#list li")[2].click()
    page.one("#confirm").click()
    assert page.one("#position").text == "Sentence 2"
    assert page.one("#count").text == "2 of 3 confirmed"
    assert saved_words(page) == [["今天", "下", "雨"], ["后天", "放晴"]]


def test_keyboard(page):
    page.open(weather_page())
    page.press(" ", Keys.LEFT, " ", Keys.ENTER, Keys.DOWN, Keys.RIGHT, " ", Keys.ENTER)
    assert page.texts("#list .confirmed") == ["今天 下 雨", "后天放晴"]
    page.press(Keys.DOWN, "u")
    saved = read_corpus(page.download(lambda: page.press("s")))
    assert saved.sentences == [Segmentation.from_words(["今天", "下", "雨"])]


def test_an_edit_unconfirms_and_undo_goes_back_across_sentences(page):
    page.open(weather_page())
    page.press(Keys.ENTER, Keys.UP, " ", Keys.DOWN, " ")
    assert page.texts("#list .confirmed") == []
    page.press("z")
    page.press(Keys.CONTROL, "z")
    assert page.texts("#list .confirmed.current") == ["今 天 下雨"]
    page.one("#undo").click()
    assert page.texts("#list li:not(.confirmed)") == ["今 天 下雨", "明天 下雪", "后天 放晴"]
    assert not page.one("#undo").is_enabled()


def test_progress_survives_a_reload_and_pages_do_not_mix(page):
    page.open(weather_page())
    page.press(" ", Keys.ENTER, " ")
    page.open(sure_page(["今", "天", "下雨"], ["刮风"]))
    assert page.texts("#list li:not(.confirmed)") == ["今 天 下雨", "刮风"]
    page.open(weather_page())
    assert page.texts("#list .confirmed") == ["今天 下雨"]
    assert page.texts("#list .current") == ["明 天 下雪"]


def test_progress_is_found_however_fast_the_page_loads(page):
    page.open(weather_page())
    page.press(Keys.ENTER)
    for _ in range(40):
        page.open(weather_page())
        assert page.texts("#list .confirmed") == ["今 天 下雨"]


def test_two_tabs_share_their_progress(page):
    page.open(weather_page())
    first = page.driver.current_window_handle
    page.driver.switch_to.new_window("tab")
    page.open(weather_page())
    page.press(Keys.DOWN, Keys.ENTER)
    page.driver.close()
    page.driver.switch_to.window(first)
    page.wait_for(lambda: page.all("#list .confirmed"))
    page.press(Keys.ENTER)
    assert saved_words(page) == [["今", "天", "下雨"], ["明天", "下雪"]]


def test_labelling_works_with_a_warning_when_storage_is_full(page):
    page.open(weather_page())
    assert not page.one("#warning").is_displayed()
    page.driver.execute_script(
        "for (let n = 2 ** 23; n >= 1; n /= 2) try { localStorage.setItem(n, 'x'.repeat(n)) } catch {}"
    )
    page.press(Keys.ENTER)
    assert page.one("#warning").is_displayed()
    assert saved_words(page) == [["今", "天", "下雨"]]


def test_doubtful_and_unlabelled_gaps(page):
    sentence = Segmentation("𠀀天 下雨了吗", np.array([1, 0, 1, 1, UNKNOWN, 1, 1, 1], np.uint8))
    page.open(labelling_page([sentence], [np.array([1, 0.02, 0.5, 0.5, 0.4, 0.99, 0.7, 1])]))
    assert page.texts(".cell:has(.doubt)") == ["下", "了"]
    assert page.texts("#list li") == ["𠀀天 下雨 了 吗"]
    page.press("d", " ", "d", " ")
    assert page.texts("#list li") == ["𠀀天 下 雨 了吗"]


def test_whitespace_and_clusters_cannot_be_edited(page):
    page.open(sure_page([" 👨‍👩‍👧e\u0301\u3000\tb "]))
    assert page.texts(".unit") == ["👨‍👩‍👧", "e\u0301", "b"]
    page.one(".space").click()
    page.press(Keys.RIGHT, " ")
    assert page.texts("#list li") == ["👨‍👩‍👧 e\u0301 b"]


@pytest.mark.parametrize(
    "words",
    [
        HOSTILE,
        ["km/h", "m/s"],
        ["变量_a", "变量_b"],
        ["甲-乙|丙", "丁-戊"],
        ["甲", "B"],
        ["#", "话题"],
        ['{"words":', '["甲"]}'],
        ["\ufeff甲", "\\", "𠮷野家", "🇨🇳", "e\u0301", "iPhone", " ", "Pro", "\u2028", "乙"],
    ],
)
def test_any_text_is_shown_and_read_back_as_it_is(page, words):
    page.open(sure_page(words))
    expected = [word for word in words if word.strip()]
    assert page.texts("#list li") == [" ".join(expected)]
    assert page.all("img") == []
    page.press(Keys.ENTER)
    assert read_corpus(page.download(page.one("#save").click)).sentences == [Segmentation.from_gold(words)]


def test_bad_input():
    with pytest.raises(NncorrError, match="no sentences to label"):
        sure_page([" "])
    with pytest.raises(NncorrError, match="one more value"):
        labelling_page([Segmentation.from_words(["下雨"])], [np.ones(2)])
