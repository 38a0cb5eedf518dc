import runpy
from pathlib import Path

import numba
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
    for name, table in builder["build_automata"]().items():
        assert np.array_equal(table, characters.stored_table(name)), STALE


def test_the_stored_symbols_are_current(builder):
    if characters.stored_table("regex_version") != regex.__version__:
        pytest.skip("another version of regex, and so perhaps of Unicode, built the table")
    assert np.array_equal(builder["build_symbols"](), characters.symbol_table()), STALE


def test_the_automata_stay_in_bounds_and_stop_at_a_line_feed():
    tables = rule_tables(RULES)
    rows = tables.automata.reshape(-1, STATE_SIZE)
    assert rows[:, :-1].max() < len(tables.automata)
    assert len(PATTERNS) <= 32
    assert set(rows[:, ord(characters.LF)]) == {0, *tables.backward}


def test_no_pattern_matches_fewer_than_two_symbols():
    for pattern in PATTERNS:
        assert not any(regex.fullmatch(pattern.expression, text) for text in ["", *map(chr, range(128))])


def test_every_choice_of_rules_gives_the_kernel_the_same_types():
    assert numba.typeof(rule_tables(RULES)) == numba.typeof(rule_tables(()))


def test_priority_counts_before_verdict():
    assert constraint(LABEL, FORCE) < constraint(rules.PUNCTUATION, FORBID) < constraint(USER, FORBID)


def test_an_unknown_rule_is_refused():
    with pytest.raises(NncorrError, match="no rule named 'emoji'.*grapheme, url"):
        rule_tables(("url", "emoji"))
