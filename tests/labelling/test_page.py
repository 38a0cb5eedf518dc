import json
import re

import numpy as np
import pytest
from browser import HOSTILE, chromium, each_page, firefox, page  # noqa: F401

from nncorr.corpus.reading import read_corpus
from nncorr.errors import NncorrError
from nncorr.labelling.page import earlier_pages, labelling_page
from nncorr.text.segmentation import UNKNOWN, Segmentation

# ruff: noqa: F811

Keys = pytest.importorskip("selenium.webdriver").Keys

WEATHER = ["今 天 下雨", "明天 下雪", "后天 放晴"]
# What nncorr 0.1 put in its page for those sentences.
RELEASED_KEY = "0dc52f97a152657c034a9b16591f054d"
RELEASED_DATA = {
    "key": RELEASED_KEY,
    "sentences": [
        {"doubts": {}, "marks": marks, "text": text, "units": list(text)}
        for text, marks in [("今天下雨", "||-"), ("明天下雪", "-|-"), ("后天放晴", "-|-")]
    ],
}
RELEASED_PAGE = f'<ol></ol>\n<script type="application/json" id="data">{json.dumps(RELEASED_DATA)}</script>\n'


def page_of(*lines, earlier=()):
    sentences = [Segmentation.from_words(line.split() if isinstance(line, str) else line) for line in lines]
    return labelling_page(sentences, [sentence.gaps.astype(np.float32) for sentence in sentences], earlier)


def rows(page, state=""):
    return page.texts(f"#list li{state and '.' + state} bdi")


def lines_in(path):
    return [" ".join(sentence.words()) for sentence in read_corpus(path).sentences]


def test_each_save_names_its_own_file_and_says_what_it_left_out(each_page):
    page = each_page
    page.open(page_of(*WEATHER))
    page.press("s")
    assert "nothing to save" in page.text("#message")
    page.all(".gap")[0].click()
    page.all(".gap")[2].click()
    page.one("#confirm").click()
    assert lines_in(page.save()) == ["今天 下 雨"]
    page.all(".gap")[0].click()
    page.all("#list li")[2].click()
    page.press(Keys.ENTER)
    assert (page.text("#position"), page.text("#count")) == ("Sentence 2", "2 of 3 confirmed")
    assert lines_in(page.save()) == ["今天 下 雨", "后天 放晴"]
    assert "your edits to 1 unconfirmed sentence" in page.text("#message")
    page.one("#show-edited").click()
    assert rows(page) == ["明 天 下雪"]


def test_keys_and_undo_across_sentences(page):
    page.open(page_of(*WEATHER))
    page.press(" ", Keys.LEFT, " ", Keys.ENTER, Keys.DOWN, Keys.RIGHT, " ", Keys.ENTER)
    assert rows(page, "confirmed") == ["今天 下 雨", "后天放晴"]
    page.press(Keys.DOWN, "u", Keys.UP, Keys.UP, " ")
    assert (rows(page, "confirmed"), rows(page, "edited")) == ([], ["今 天 下 雨", "后天放晴"])
    page.press("z", Keys.CONTROL, "z")
    assert rows(page, "confirmed.current") == ["后天放晴"]
    page.press("zzzzz")
    assert rows(page, "untouched") == WEATHER


def test_a_double_click_confirms_one_sentence(page):
    page.open(page_of(*WEATHER))
    # A driver on a busy machine can't promise two clicks within the browser's time, so it is told the count.
    page.one("#confirm").click()
    page.driver.execute_script(
        "arguments[0].dispatchEvent(new MouseEvent('click', {detail: 2}))", page.one("#confirm")
    )
    assert rows(page, "confirmed") == WEATHER[:1]


def test_skipped_junk_is_never_confirmed_by_enter(page):
    page.open(page_of("& nbsp", "明天 下雪", "点击 这里"))
    page.press("x", Keys.ENTER, "x", Keys.ENTER, Keys.ENTER, Keys.UP, Keys.UP, Keys.ENTER)
    assert page.text("#count") == "1 of 3 confirmed, 2 skipped"
    assert "All done" in page.text("#status")
    page.one("[value=skipped]").click()
    assert rows(page) == ["& nbsp", "点击 这里"]
    page.press("u", Keys.ENTER)
    assert page.texts("#filters button") == ["All 3", "Untouched 0", "Edited 0", "Confirmed 2", "Skipped 1"]


def test_a_dragged_word_is_offered_for_the_other_open_places(each_page):
    page = each_page
    page.open(
        page_of(
            "陆雪 琪 走", "见 陆雪 琪道", "陆 雪琪 和 陆雪 琪是 谁", "陆雪琪 笑", "陆雪 琪 来", ["陆雪 琪"]
        )
    )
    page.press(Keys.ENTER)
    units = page.all(".unit")
    page.pointer().click_and_hold(units[3]).move_to_element(units[1]).release().perform()
    assert page.texts("#places .before") == ["陆雪琪", "陆雪琪是", "陆雪琪"]
    assert page.texts("#places .after bdi") == ["陆雪琪", "陆雪琪", "是", "陆雪琪"]
    page.all("#places input")[2].click()
    page.press("a")
    expected = ["陆雪 琪 走", "见 陆雪琪 道", "陆雪琪 和 陆雪琪 是 谁", "陆雪琪 笑", "陆雪 琪 来", "陆雪 琪"]
    assert (rows(page), rows(page, "confirmed"), page.texts("#offer")) == (expected, expected[:1], [])
    page.press("z")
    assert rows(page, "edited") == ["见 陆雪琪 道"]


def test_a_split_is_offered_too(page):
    page.open(page_of("笑道 好", "他 笑道", "笑 道"))
    page.press(" ", "a")
    assert rows(page) == ["笑 道 好", "他 笑 道", "笑 道"]


def test_keys_and_search_under_an_input_method(page):
    def press(code):
        key = {"key": "Process", "code": code, "windowsVirtualKeyCode": 229}
        page.driver.execute_cdp_cmd("Input.dispatchKeyEvent", {"type": "rawKeyDown", **key})

    page.open(page_of(*WEATHER))
    for code in ["Space", "Enter", "KeyX", "KeyF"]:
        press(code)
    assert (rows(page, "confirmed"), rows(page, "skipped")) == (["今天 下雨"], ["明天 下雪"])
    composition = {"text": "xia'xue", "selectionStart": 7, "selectionEnd": 7}
    page.driver.execute_cdp_cmd("Input.imeSetComposition", composition)
    for code in ["KeyX", "Space", "Enter"]:
        press(code)
    assert (len(rows(page)), rows(page, "untouched")) == (3, ["后天 放晴"])
    page.driver.execute_cdp_cmd("Input.insertText", {"text": "天下雪"})
    assert rows(page) == ["明天 下雪"]
    page.press(Keys.ENTER)
    assert page.text("#position") == "Sentence 2"


def test_progress_is_kept_by_sentence_and_the_page_reopens_where_it_was_left(each_page):
    page = each_page
    page.open(page_of(*WEATHER))
    page.press(" ", Keys.ENTER, Keys.DOWN, " ")
    page.open(page_of(*WEATHER, "刮 风"))
    assert (rows(page, "confirmed"), rows(page, "edited.current")) == (["今天 下雨"], ["后 天 放晴"])
    page.open(page_of("刮 风", "明天 下雪"))
    assert rows(page, "untouched") == rows(page) == ["刮 风", "明天 下雪"]
    page.one("#others").click()
    assert rows(page, "confirmed") == ["今天 下雨"]


def test_progress_is_found_however_fast_the_page_loads(page):
    page.open(page_of(*WEATHER))
    page.press(Keys.ENTER)
    for _ in range(10):
        page.open(page_of(*WEATHER))
        assert rows(page, "confirmed") == ["今 天 下雨"]


def test_two_tabs_share_their_progress(each_page):
    page, driver = each_page, each_page.driver
    page.open(page_of(*WEATHER))
    first = driver.current_window_handle
    driver.switch_to.new_window("tab")
    second = driver.current_window_handle
    page.open(page_of(*WEATHER))
    page.press(Keys.DOWN, Keys.ENTER)
    # A write leaves its tab a little later, so the tab stays open until it has arrived.
    driver.switch_to.window(first)
    page.wait_for(lambda: rows(page, "confirmed"))
    driver.switch_to.window(second)
    driver.close()
    driver.switch_to.window(first)
    page.press(Keys.ENTER)
    assert rows(page, "confirmed") == WEATHER[:2]


def test_a_saved_file_moves_the_work_to_another_computer(each_page):
    page = each_page
    page.open(page_of(*WEATHER))
    page.press(" ", Keys.ENTER, Keys.ENTER, Keys.ENTER)
    saved = page.save()
    page.forget()
    smaller = page_of(*WEATHER[:2], "刮 风")
    page.open(smaller)
    page.press(Keys.DOWN, " ", Keys.ENTER)
    page.load(saved)
    assert rows(page, "confirmed") == ["今天 下雨", "明 天 下雪", "后天 放晴"]
    assert "Your own work differs on 1 sentence" in page.text("#message")
    page.one("#replace").click()
    page.open(smaller)
    assert lines_in(page.save()) == lines_in(saved)


@pytest.mark.parametrize("line", ["今天 下雨", '{"text": "今天下雨", "words": ["今天", "下雪"]}'])
def test_another_kind_of_file_is_refused_whole(page, line, tmp_path):
    (tmp_path / "other.jsonl").write_text(f'\ufeff{{"words": ["明天", "下雪"]}}\r\n\r\n{line}', "utf-8")
    page.open(page_of(*WEATHER))
    page.load(tmp_path / "other.jsonl")
    assert "other.jsonl, line 3, isn't what this page saves" in page.text("#message")
    assert rows(page, "untouched") == WEATHER


@pytest.mark.parametrize("way", ["made again", "overwritten twice", "opened"])
def test_progress_from_the_released_page_is_taken_over(page, way, tmp_path):
    old = tmp_path / "old.html"
    old.write_text(RELEASED_PAGE, "utf-8")
    page.open(page_of("刮 风"))
    page.store(f"nncorr/{RELEASED_KEY}/0", {"marks": "-|-", "confirmed": True})
    page.store(f"nncorr/{RELEASED_KEY}/2", {"marks": "---", "confirmed": False})
    if way == "made again":
        page.open(page_of(*WEATHER))
    elif way == "opened":
        page.load(old)
    else:
        old.write_text(page_of("打 雷", earlier=earlier_pages(old)), "utf-8")
        page.open(page_of("今天下雨", earlier=earlier_pages(old)))
    assert (rows(page, "confirmed"), rows(page, "edited")) == (["今天 下雨"], ["后天放晴"])


def test_labelling_works_with_a_warning_when_storage_is_full(page):
    page.open(page_of(*WEATHER))
    assert page.texts("#warning") == []
    page.driver.execute_script(
        "for (let n = 2 ** 23; n >= 1; n /= 2) try { localStorage.setItem(n, 'x'.repeat(n)) } catch {}"
    )
    page.press(Keys.ENTER)
    assert "isn't keeping your progress" in page.text("#warning")
    assert lines_in(page.save()) == WEATHER[:1]


def test_chinese_on_a_phone(page):
    def set_language(language):
        agent = page.driver.execute_script("return navigator.userAgent")
        page.driver.execute_cdp_cmd(
            "Emulation.setUserAgentOverride", {"userAgent": agent, "acceptLanguage": language}
        )

    page.be_a_phone()
    set_language("zh-TW,en")
    page.open(page_of("下雨 " * 100, *WEATHER))
    set_language("en")
    page.press(Keys.ENTER, Keys.UP)
    page.save()
    assert re.findall("[A-Za-z]+", page.text("body").replace(page.text("code"), "")) == ["English"]
    on_screen = """const {top, bottom, left, right} = arguments[0].getBoundingClientRect();
        return top >= 0 && left >= 0 && bottom <= 700 && right <= 390"""
    assert all(page.driver.execute_script(on_screen, page.one(part)) for part in ("#confirm", "#message"))


def test_the_chosen_language_is_remembered(page):
    page.open(page_of(*WEATHER))
    page.one("#language").click()
    page.open(page_of("刮 风"))
    assert page.text("#position") == "第 1 句"


def test_doubtful_and_unlabelled_gaps(page):
    sentence = Segmentation("𠀀天 下雨了吗", np.array([1, 0, 1, 1, UNKNOWN, 1, 1, 1], np.uint8))
    page.open(labelling_page([sentence], [np.array([1, 0.02, 0.5, 0.5, 0.4, 0.99, 0.7, 1])]))
    assert page.texts(".cell:has(.doubt)") == ["下", "了"]
    assert rows(page) == ["𠀀天 下雨 了 吗"]
    page.press("d", " ", "d", " ")
    assert rows(page) == ["𠀀天 下 雨 了吗"]


def test_whitespace_and_clusters_cannot_be_edited(page):
    page.open(page_of([" 👨‍👩‍👧e\u0301\u3000\tb "]))
    assert page.texts(".unit") == ["👨‍👩‍👧", "e\u0301", "b"]
    page.one(".space").click()
    page.press(Keys.RIGHT, " ")
    assert rows(page) == ["👨‍👩‍👧 e\u0301 b"]


def test_any_text_is_shown_saved_and_opened_as_it_is(page):
    sentences = [
        HOSTILE,
        ["km/h", "m/s"],
        ["变量_a", "变量_b"],
        ["甲-乙|丙", "丁-戊"],
        ["#", "话题"],
        ['{"words":', '["甲"]}'],
        ["\ufeff甲", "\\", "𠮷野家", "🇨🇳", "e\u0301", "iPhone", " ", "Pro", "\u2028", "乙", "\x85", "丙"],
    ]
    page.open(page_of(*sentences))
    page.press(Keys.ENTER * len(sentences))
    saved = page.save()
    assert read_corpus(saved).sentences == list(map(Segmentation.from_gold, sentences))
    page.forget()
    page.open(page_of(HOSTILE))
    page.load(saved)
    assert rows(page)[:-1] == [" ".join(words) for words in sentences[:-1]]
    assert page.all("img") == []
    assert page.save().read_bytes() == saved.read_bytes()


def test_bad_input():
    with pytest.raises(NncorrError, match="no sentences to label"):
        page_of([" "])
    with pytest.raises(NncorrError, match="one more value"):
        labelling_page([Segmentation.from_words(["下雨"])], [np.ones(2)])
