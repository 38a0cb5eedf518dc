"""Finding a dictionary's entries in a text, and turning the forced ones into constraints."""

from typing import NamedTuple

import numpy as np

from nncorr.kernels.compiler import jit
from nncorr.kernels.constraints import priority_of, verdict_of
from nncorr.kernels.word_table import Matches, WordTable, by_start, find_words
from nncorr.text.characters import Codes
from nncorr.text.rules import FORBID, FORCE, USER, constraint
from nncorr.text.segmentation import Gaps

LONGEST_ENTRY = 128

# An entry's value is FORCED plus its row of `Dictionary.cuts`, or else a hint's bonus in HINT_UNITs.
FORCED = 2**30
HINT_UNIT = 1 / 256
JOINED, CUT = constraint(USER, FORBID), constraint(USER, FORCE)


class Dictionary(NamedTuple):
    """Entries as the kernels read them."""

    words: WordTable
    cuts: Gaps  # [row, gap]: the constraints inside a forced entry. Row 0 is for those that aren't split


@jit
def apply_dictionary(dictionary: Dictionary, codes: Codes, constraints: Gaps) -> Matches:
    """Add the forced entries to the constraints. Returns all entries in the text, for the decoder."""
    matches = find_words(dictionary.words, codes)
    force_entries(matches, dictionary.cuts, constraints)
    return by_start(matches, len(codes))


@jit
def force_entries(matches: Matches, cuts: Gaps, constraints: Gaps) -> None:
    """Apply the forced entries, longest first and then from the left, each one whole or not at all."""
    if not len(matches):
        return
    # One chain of matches for each length: its head, then each match's successor.
    chains = np.empty(LONGEST_ENTRY + 1 + len(matches), np.int64)
    longest = 0
    for match in range(len(matches) - 1, -1, -1):
        if matches[match, 2] & FORCED:
            length = matches[match, 1]
            while longest < length:
                longest += 1
                chains[longest] = -1
            chains[LONGEST_ENTRY + 1 + match], chains[length] = chains[length], match
    for length in range(longest, 0, -1):
        match = chains[length]
        while match >= 0:
            start, row = matches[match, 0], matches[match, 2] - FORCED
            fits = True
            for gap in range(length + 1):
                wanted, held = cuts[row, gap] if 0 < gap < length else CUT, constraints[start + gap]
                fits &= priority_of(held) < USER or verdict_of(held) == verdict_of(wanted)
            for gap in range(length + 1 if fits else 0):
                wanted = cuts[row, gap] if 0 < gap < length else CUT
                constraints[start + gap] = max(constraints[start + gap], wanted)
            match = chains[LONGEST_ENTRY + 1 + match]
