import json
import re
from itertools import accumulate
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import regex
from hypothesis import example, given, settings
from hypothesis import strategies as st

from nncorr.kernels import rules
from nncorr.kernels.constraints import priority_of, verdict_of
from nncorr.kernels.rules import apply_rules, rule_constraints
from nncorr.text.characters import code_points, stored_table, symbol_table
from nncorr.text.rules import FORBID, FORCE, FREE, PATTERNS, RULES, TEXT_EDGE, USER, rule_tables

TESTS = Path(__file__).parents[1]
CASES = [json.loads(line) for line in (TESTS / "cases.jsonl").read_bytes().splitlines()]

# One character of each kind that grapheme clusters tell apart.
CLUSTER_PARTS = (
    "a好 \r\n\t\x00\xad\u200b\u200c\u200d\u0301\ufe0f\u0600\u0903\u0915\u094d\u1cf5\u0e33"
    "\u1100\u1161\u11a8\uac00\uac01👩🏽🇸©\ud800"
)
FRAGMENTS = [
    *"a1é好.,:/@-_?#%'()[] \n，：。’…\u0301\u200d\u094d\u0915\u0600👩🇸\xad",
    *["http://", "www.", ".com", ".cn", "a@b", "a.b", "000", ",000", "，000", ":80", "[::1]"],
    *[*"CTZk+&^²－", "++", "2020", "-11", "09:30", "5kg", ".NET", ".txt", "Mr", "U.", "__", "010-12345678"],
]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=20).map("".join)
rule_sets = st.sets(st.sampled_from(RULES)).map(lambda names: tuple(sorted(names)))


def verdicts(text, names=RULES):
    return verdict_of(rule_constraints(text, names))


def drawn(text, names=RULES):
    """The text with ¦ at each forced gap and · at each free one."""
    signs = [{FORCE: "¦", FREE: "·", FORBID: ""}[verdict] for verdict in verdicts(text, names)]
    return "".join(sign + character for sign, character in zip(signs, text, strict=False))[1:]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_constraints_alone_guarantee_each_case(case):
    found = verdicts(case["text"])
    assert (found[case["must_split"]] == FORCE).all()
    for whole in case["keep_whole"]:
        for match in re.finditer(re.escape(whole), case["text"]):
            assert (found[match.start() + 1 : match.end()] == FORBID).all()


@pytest.mark.parametrize(
    "drawing",
    [
        "见¦http://a.org/x?y=1,2¦.·好",
        "(¦https://a.org/wiki/B_(c)¦)",
        "[¦ftp://me:pw@[::1]:21/a¦]",
        "http://a.org¦,¦http://b.org",
        "http://a.org¦：¦5·折",
        "http://a.org/?to=me@b.org&c=1,2345",
        "file:///tmp/cafe\u0301",
        "上¦ｈｔｔｐ：／／ａ．ｃｎ／１¦看",
        "上¦WWW.A.DE¦!",
        "上¦shop.a.com.cn/b¦看",
        "me@www.a.org",
        "me@a.com¦/¦you@b.com",
        "'¦o'neil@a.ie¦'s",
        "3·@·1.5·元",
        "共·1,234,567.5·元",
        "1380000·,·139",
        "139·,·1380000",
        "1·,·23",
        "1·，·000",
        "1¦，¦23",
        "3·：·2",
        "3·:·2",
        "问¦：¦3¦：¦答",
        "192.168.0.1·.",
        "5·G·-·A",
        "don’t¦ ¦l'eau",
        "‘¦ok¦’¦好",
        "’·98",
        "re\u0301sume\u0301·的·co\xadop",
        "Привет·和·λόγος·和·µm",
        "好¦…·…¦好·—·—·好",
        "（¦《¦书¦》¦）¦！",
        "か·な·カ·ナ",
        "ก·ข·ค",
        "ཀ·་·ཁ",
        "好¦ \u0301¦好¦\u0600 ¦好",
        "好¦！\ufe0f¦好",
        "a¦\r\n¦\n¦ ¦ ¦b",
    ],
)
def test_the_first_six_rules(drawing):
    assert drawn(re.sub("[¦·]", "", drawing), RULES[:6]) == drawing


@pytest.mark.parametrize("drawing", (TESTS / "kernels" / "drawings.txt").read_text("utf-8").splitlines())
def test_default_rules(drawing):
    assert drawn(re.sub("[¦·]", "", drawing)) == drawing


@pytest.mark.parametrize(
    ("name", "drawing"),
    [
        ("grapheme", "👍·🏽¦ ¦\u0301¦\r\n"),
        ("url", "见·ftp¦:¦/·/·a"),
        ("email", "给·a·@¦b.de"),
        ("number", "1·2·.·5"),
        ("word", "a·b·'·c"),
        ("punctuation", "好·，·好"),
        ("punctuation", "好·、·1.5¦、¦2¦、¦3"),
        ("code", "用·a·_·b·1·和·C·+·+"),
        ("date", "于·2029·-·11·-·05·的·9·:·30"),
        ("wide_hyphen", "于·２０２９·－·１１·－·０５"),
        ("superscript", "H·₂·O"),
        ("stop", "ok·.·好·!"),
    ],
)
def test_a_rule_can_be_turned_off(name, drawing):
    text = re.sub("[¦·]", "", drawing)
    assert drawn(text, tuple(rule for rule in RULES if rule != name)) == drawing != drawn(text)


@pytest.mark.parametrize(
    ("text", "gap", "may_cut"),
    [("MAIL", 1, False), ("25", 1, False), ("2.5", 2, False), ("👍🏽", 1, False)]
    + [("www.a.cn", 3, True), ("Tom's", 3, True), ("100,200", 3, True)],
)
def test_which_joins_a_user_may_override(text, gap, may_cut):
    code = rule_constraints(text)[gap]
    assert verdict_of(code) == FORBID
    assert (priority_of(code) < USER) == may_cut


@pytest.mark.skipif(
    stored_table("regex_version") != regex.__version__, reason="perhaps another Unicode version"
)
@settings(max_examples=400)
@given(st.text(st.sampled_from(CLUSTER_PARTS), max_size=12) | st.text())
@example("\u0915\u0301\u094d\u200d\u0915\u094d\u0915\u094d\u200c\u0915a\u094d\u0915")
@example("👩🏽\u200d👩\u200d\u200d👩a\u200d👩🇸🇸🇸🇸🇸")
def test_grapheme_clusters_are_unicodes(text):
    boundaries = [0, *accumulate(map(len, regex.findall(r"\X", text)))]
    assert np.flatnonzero(verdicts(text, ("grapheme",)) != FORBID).tolist() == boundaries
    assert (np.delete(verdicts(text), boundaries) == FORBID).all()


@settings(max_examples=400)
@given(texts, rule_sets)
def test_a_leftmost_first_engine_reads_the_rules_alike(text, names):
    symbols = symbol_table()[code_points(text)]
    expected = np.full(len(text) + 1, TEXT_EDGE, np.uint8)
    expected[1:-1] = rule_tables(names).pairs[symbols[:-1], symbols[1:]]
    for pattern in (pattern for pattern in PATTERNS if pattern.rule in names):
        for match in re.finditer(pattern.expression, symbols.tobytes().decode()):
            start, end = match.span()
            expected[start + 1 : end] = expected[start + 1 : end].clip(pattern.inner)
            expected[[start, end]] = expected[[start, end]].clip(pattern.ends)
    expected[verdict_of(expected) == FREE] = 0
    constraints = np.full(len(text) + 1, 255, np.uint8)
    apply_rules(symbols, rule_tables(names), constraints)
    assert constraints.tolist() == expected.tolist()


@given(texts, texts, rule_sets)
def test_nothing_reaches_across_a_line_feed(first, second, names):
    joined = rule_constraints(f"{first}\n{second}", names)
    apart = np.concatenate([rule_constraints(first, names), rule_constraints(second, names)])
    ends = apart == TEXT_EDGE
    assert (verdict_of(joined[ends]) == FORCE).all()
    assert joined[~ends].tolist() == apart[~ends].tolist()


@given(texts)
def test_the_width_of_letters_and_digits_changes_nothing(text):
    wide = re.sub("[0-9A-Za-z]", lambda match: chr(ord(match[0]) + 0xFEE0), text)
    assert rule_constraints(wide).tolist() == rule_constraints(text).tolist()


class CountedReads(list):
    reads = 0

    def __getitem__(self, index):
        self.reads += 1
        return super().__getitem__(index)


@given(texts, st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=5).map("".join))
@example("", "a")
@example("", "a.")
@example("", "http://")
@example("", "http://a:")
@example("", "a.com/(")
@example("http://a/(", "www.a,")
@example("a@b.cn", "-")
@example("1000,1", ",1")
@example("", "1-")
@example("", "C#a")
@example("", "5k-")
@example("", "a²(")
def test_work_is_linear(prefix, unit):
    def reads(repeats):
        symbols = CountedReads(symbol_table()[code_points(prefix + unit * repeats)])
        with mock.patch.object(rules, "trailing_zeros", lambda mask: int(mask & -mask).bit_length() - 1):
            rules._apply_patterns.py_func(symbols, rule_tables(RULES), np.zeros(len(symbols) + 1, np.uint8))
        return symbols.reads

    assert reads(30) - reads(20) == reads(20) - reads(10)
