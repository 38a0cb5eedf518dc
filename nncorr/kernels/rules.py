"""Applying the rules to a text: one constraint code for each gap."""

import numpy as np
from numpy.typing import NDArray

from nncorr.kernels.compiler import jit
from nncorr.kernels.constraints import verdict_of
from nncorr.text.characters import SYMBOLS, code_points, symbol_table
from nncorr.text.rules import BACKWARD, FORWARD, FREE, RULES, STATE_SIZE, TEXT_EDGE, RuleTables, rule_tables


def rule_constraints(text: str, names: tuple[str, ...] = RULES) -> NDArray[np.uint8]:
    """The code of each of the text's `len(text) + 1` gaps under the named rules."""
    constraints = np.empty(len(text) + 1, np.uint8)
    apply_rules(symbol_table()[code_points(text)], rule_tables(names), constraints)
    return constraints


@jit
def apply_rules(symbols: NDArray[np.uint8], tables: RuleTables, constraints: NDArray[np.uint8]) -> None:
    """Overwrite `constraints`, which is one longer than `symbols`.

    A pass from the right finds where matches start, so no pattern is ever tried where it would fail.
    """
    pairs, codes, automata = tables
    n = len(symbols)
    starts = np.empty(n, np.uint16)
    # Unsigned indices spare Numba's check for negative ones, which would lengthen each step.
    state = np.uint64(BACKWARD)
    right = np.uint8(0)
    found = 0
    for back in range(n):
        i = np.uint64(n - 1 - back)
        left = symbols[i]
        constraints[np.uint64(n - back)] = pairs[left, right]
        state = np.uint64(automata[state + np.uint64(left)])
        starts[i] = automata[state + np.uint64(SYMBOLS)]
        found |= starts[i]
        right = left
    constraints[0] = constraints[n] = TEXT_EDGE
    if not found:
        return

    for start in range(n):
        if not starts[start]:
            continue
        for pattern in range(len(codes)):
            if not starts[start] >> pattern & 1:
                continue
            state = np.uint64(FORWARD + pattern * STATE_SIZE)
            end = start
            for ahead in range(start, n):
                state = np.uint64(automata[state + np.uint64(symbols[np.uint64(ahead)])])
                if not state:
                    break
                if automata[state + np.uint64(SYMBOLS)]:
                    end = ahead + 1
            inner, ends = codes[pattern, 0], codes[pattern, 1]
            for gap in range(np.uint64(start + 1), np.uint64(end)):
                constraints[gap] = max(constraints[gap], inner)
                starts[gap] &= ~(1 << pattern)
            constraints[start] = max(constraints[start], ends)
            constraints[end] = max(constraints[end], ends)
    for gap in range(n):
        constraints[gap] = 0 if verdict_of(constraints[gap]) == FREE else constraints[gap]
