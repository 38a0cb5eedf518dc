"""Rebuild nncorr/text/tables.npz: each code point's symbol, and the automata of the rules' patterns.

Run it after a change to `characters.CLASSES` or `rules.PATTERNS`, or to follow a newer Unicode version,
which comes from the installed regex package.
"""

from typing import Any

import interegular
import numpy as np
import regex
from numpy.typing import NDArray

from nncorr.text import characters as c
from nncorr.text.rules import FORWARD, PATTERNS, STATE_SIZE

# Patterns of one group share a backward automaton, whose size can be the product of theirs. One group
# of all would have 68,000 states; a group for each rule would take more passes.
GROUPS = (
    ("grapheme", "url", "email", "number", "word", "punctuation"),
    ("code",),
    ("date", "wide_hyphen", "superscript", "stop"),
)


def main() -> None:
    tables = {"symbols": build_symbols(), "regex_version": regex.__version__, **build_automata()}
    np.savez_compressed(c.TABLES_FILE, **tables)
    print(f"Wrote {c.TABLES_FILE}")


def build_symbols() -> NDArray[np.uint8]:
    """The table that `characters.symbol_table` returns."""
    table = np.zeros(c.CODE_POINTS, np.uint8)
    table[0x20000:0x40000] = ord(c.HAN)  # These planes are set aside for ideographs, future ones too.
    text = c.from_code_points(np.arange(c.CODE_POINTS, dtype=np.uint32))
    for symbol, members in reversed(c.CLASSES.items()):
        for run in regex.finditer(f"(?V1){members}+", text):
            table[run.start() : run.end()] = ord(symbol)
    ascii_ = np.arange(0x21, 0x7F)
    table[ascii_] = ascii_
    wide = table[0xFF01:0xFF5F]
    wide[:] = np.where(
        np.isin(wide, c.code_points(c.PUNCTUATION + c.COLON + c.COMMA + c.WIDE_HYPHEN)), wide, ascii_
    )
    return table


def build_automata() -> dict[str, Any]:
    """`automata`, `backward` and `linked`, which `rules.RuleTables` describes."""
    forward, owners = _forward()
    parts, backward = [forward], []
    for rules in GROUPS:
        backward.append(sum(map(len, parts)))
        members = [p for p, pattern in enumerate(PATTERNS) if pattern.rule in rules]
        parts.append(_backward(forward, np.isin(owners, members), backward[-1]))
    table = np.vstack(parts)
    table[:, : c.SYMBOLS] *= STATE_SIZE
    moves = forward[:, : c.SYMBOLS]
    return {
        "automata": table.ravel(),
        "backward": np.array(backward, np.uint32) * STATE_SIZE,
        "linked": (moves[moves] > 0).any(axis=0),
    }


def _forward() -> tuple[NDArray[np.uint32], list[int]]:
    """The rows of every pattern's automaton, and each row's pattern. States are still row numbers."""
    machines = [interegular.parse_pattern(pattern.expression).to_fsm().reduce() for pattern in PATTERNS]
    first = FORWARD // STATE_SIZE
    states = [(p, machine.initial) for p, machine in enumerate(machines)]
    rows = [[0] * STATE_SIZE] * first
    for p, state in states:  # The list grows, in an order that doesn't depend on the library's numbering.
        machine, row = machines[p], []
        live = {target for target in set(machine.map[state].values()) if machine.islive(target)}
        for symbol in range(c.SYMBOLS):
            target = machine.map[state].get(machine.alphabet[chr(symbol)])
            if target in live and (p, target) not in states:
                states.append((p, target))
            row.append(first + states.index((p, target)) if target in live else 0)
        rows.append([*row, (state in machine.finals) << p])
    return np.array(rows, np.uint32), [-1] * first + [p for p, _ in states]


def _backward(forward: NDArray[np.uint32], chosen: NDArray[np.bool_], first: int) -> NDArray[np.uint32]:
    """The rows of the backward automaton of the chosen forward states, numbered from `first`.

    A backward state is the set of forward states from which some prefix of the rest is accepted.
    """
    accepting = chosen & (forward[:, c.SYMBOLS] > 0)
    moves = forward[:, : c.SYMBOLS].T.astype(np.intp, order="C")
    sets, rows = [accepting], []
    numbers = {accepting.tobytes(): first}
    for hopeful in sets:
        row = []
        for before in hopeful[moves] | accepting:
            if (key := before.tobytes()) not in numbers:
                numbers[key] = first + len(sets)
                sets.append(before)
            row.append(numbers[key])
        rows.append([*row, sum(int(hopeful[FORWARD // STATE_SIZE + p]) << p for p in range(len(PATTERNS)))])
    return np.array(rows, np.uint32)


if __name__ == "__main__":
    main()
