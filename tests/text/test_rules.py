import runpy
from pathlib import Path

import numpy as np
import pytest
import regex

from nncorr.errors import NncorrError
from nncorr.text import characters, rules
from nncorr.text.rules import FORBID, FORCE, LABEL, PATTERNS, RULES, STATE_SIZE, USER, constraint, rule_tables

STALE = "run scripts/build_text_tables.py"


@pytest.fixture(scope="module")
def builder():
    return runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "build_text_tables.py"))


def test_the_stored_automata_are_current(builder):
    assert np.array_equal(builder["build_automata"](), rule_tables(RULES).automata), STALE


def test_the_stored_symbols_are_current(builder):
    if characters.stored_table("regex_version") != regex.__version__:
        pytest.skip("another version of regex, and so perhaps of Unicode, built the table")
    assert np.array_equal(builder["build_symbols"](), characters.symbol_table()), STALE


def test_the_automata_stay_in_bounds_and_stop_at_a_line_feed():
    automata = rule_tables(RULES).automata
    rows = automata.reshape(-1, STATE_SIZE)
    assert rows[:, :-1].max() < len(automata)
    assert rows[:, -1].max() < 2 ** len(PATTERNS) <= 2**16
    after_line_feed = rows[:, ord(characters.LF)]
    assert set(after_line_feed) == {0, rules.BACKWARD}
    assert automata[rules.BACKWARD + characters.SYMBOLS] == 0


def test_every_choice_of_rules_gives_the_kernel_the_same_types():
    for full, bare in zip(rule_tables(RULES), rule_tables(()), strict=True):
        assert (full.dtype, full.shape, full.flags.writeable) == (bare.dtype, bare.shape, False)


def test_priority_counts_before_verdict():
    assert constraint(LABEL, FORCE) < constraint(rules.PUNCTUATION, FORBID) < constraint(USER, FORBID)


def test_an_unknown_rule_is_refused():
    with pytest.raises(NncorrError, match="no rule named 'emoji'.*grapheme, url"):
        rule_tables(("url", "emoji"))
