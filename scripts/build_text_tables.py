"""Rebuild nncorr/text/tables.npz: each code point's symbol, and the automata of the rules' patterns.

Run it after a change to `characters.CLASSES` or `rules.PATTERNS`, or to follow a newer Unicode version,
which comes from the installed regex package.
"""

import interegular
import numpy as np
import regex
from numpy.typing import NDArray

from nncorr.text import characters as c
from nncorr.text.rules import BACKWARD, FORWARD, PATTERNS, STATE_SIZE


def main() -> None:
    np.savez_compressed(
        c.TABLES_FILE, symbols=build_symbols(), automata=build_automata(), regex_version=regex.__version__
    )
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
    wide[:] = np.where(np.isin(wide, [ord(c.PUNCTUATION), ord(c.COLON), ord(c.COMMA)]), wide, ascii_)
    return table


def build_automata() -> NDArray[np.uint32]:
    """The table that `rules.RuleTables` describes."""
    table = _add_backward(_forward())
    table[:, : c.SYMBOLS] *= STATE_SIZE
    return table.ravel()


def _forward() -> NDArray[np.uint32]:
    """The rows of every pattern's automaton. States are still row numbers."""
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
    return np.array(rows, np.uint32)


def _add_backward(forward: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """A backward state is the set of forward states from which some prefix of the rest is accepted."""
    accepting = forward[:, c.SYMBOLS] > 0
    sets, rows = [accepting], []
    numbers = {accepting.tobytes(): BACKWARD // STATE_SIZE}
    for hopeful in sets:
        row = []
        for before in hopeful[forward[:, : c.SYMBOLS].T] | accepting:
            if before.tobytes() not in numbers:
                numbers[before.tobytes()] = len(forward) + len(sets) - 1
                sets.append(before)
            row.append(numbers[before.tobytes()])
        rows.append([*row, sum(int(hopeful[FORWARD // STATE_SIZE + p]) << p for p in range(len(PATTERNS)))])
    table = np.vstack([forward, np.array(rows[1:], np.uint32)])
    table[BACKWARD // STATE_SIZE] = rows[0]
    return table


if __name__ == "__main__":
    main()
