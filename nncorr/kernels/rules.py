"""Applying the rules to a text: one constraint code for each gap."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from nncorr.kernels.compiler import jit
from nncorr.kernels.constraints import verdict_of
from nncorr.text.characters import SYMBOLS, code_points, symbol_table
from nncorr.text.rules import FORWARD, FREE, RULES, STATE_SIZE, TEXT_EDGE, RuleTables, rule_tables


def rule_constraints(text: str, names: tuple[str, ...] = RULES) -> NDArray[np.uint8]:
    """The code of each of the text's `len(text) + 1` gaps under the named rules."""
    constraints = np.empty(len(text) + 1, np.uint8)
    apply_rules(symbol_table()[code_points(text)], rule_tables(names), constraints)
    return constraints


@jit
def apply_rules(symbols: NDArray[np.uint8], tables: RuleTables, constraints: NDArray[np.uint8]) -> None:
    """Overwrite `constraints`, which is one longer than `symbols`.

    Patterns are only tried in runs of linked gaps, which Chinese text has few of.
    """
    pairs, linked = tables.pairs, tables.linked
    n = len(symbols)
    any_linked = False
    # Unsigned indices spare Numba's check for negative ones, which would lengthen each step.
    for gap in range(np.uint64(1), np.uint64(n)):
        left, right = symbols[gap - np.uint64(1)], symbols[gap]
        constraints[gap] = pairs[left, right]
        any_linked |= linked[left, right]
    constraints[0] = constraints[n] = TEXT_EDGE
    if any_linked:
        _apply_patterns(symbols, tables, constraints)


@jit
def _apply_patterns(symbols: NDArray[np.uint8], tables: RuleTables, constraints: NDArray[np.uint8]) -> None:
    """In each run, passes from the right find where matches start, so none is tried where it would fail."""
    _, codes, linked, active, automata, backward = tables
    one, n = np.uint64(1), np.uint64(len(symbols))
    starts = np.zeros(len(symbols), np.uint32)
    last = np.uint64(0)
    while last + one < n:
        first = last
        while last + one < n and linked[symbols[last], symbols[last + one]]:
            last += one
        last += one
        if last == first + one:
            continue

        found = 0
        for group in range(len(backward)):
            state = np.uint64(backward[group])
            for back in range(one, last - first + one):
                here = last - np.uint64(back)
                state = np.uint64(automata[state + np.uint64(symbols[here])])
                starts[here] |= automata[state + np.uint64(SYMBOLS)] & active
                found |= starts[here]
        if not found:
            continue

        for start in range(first, last):
            while starts[start]:
                pattern = trailing_zeros(np.int64(starts[start]))
                state, end = np.uint64(FORWARD + pattern * STATE_SIZE), np.uint64(start)
                for ahead in range(start, last):
                    state = np.uint64(automata[state + np.uint64(symbols[ahead])])
                    if not state:
                        break
                    if automata[state + np.uint64(SYMBOLS)]:
                        end = np.uint64(ahead) + one
                inner, ends = codes[pattern, 0], codes[pattern, 1]
                starts[start] &= ~(1 << pattern)
                for gap in range(np.uint64(start) + one, end):
                    constraints[gap] = max(constraints[gap], inner)
                    starts[gap] &= ~(1 << pattern)
                constraints[start] = max(constraints[start], ends)
                constraints[end] = max(constraints[end], ends)
        for gap in range(first + one, last):
            if verdict_of(constraints[gap]) == FREE:
                constraints[gap] = 0
