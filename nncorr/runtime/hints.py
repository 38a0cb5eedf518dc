"""How much the decoder gives for each entry that isn't forced. The numbers were chosen on dev sets."""

import functools

import numpy as np
from numpy.typing import NDArray

from nncorr.kernels.dictionary import AMOUNT, HINT_UNIT, PLAIN, word_keys
from nncorr.kernels.rules import rule_constraints
from nncorr.runtime.entries import ENTRY_END, NO_FREQUENCY
from nncorr.runtime.model import Model, Network
from nncorr.text.characters import Codes, from_code_points, variant_table
from nncorr.text.rules import CODE_END, DOT, FORCE, constraint
from nncorr.text.word_list import SHORTEST, WordList

Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]

_HINT_STRENGTH, _PER_DECADE, _HIGHEST_FREQUENCY = 3.5, 0.25, 10**8
_NEW_STRENGTH, _KNOWN_STRENGTH = 8.0, 5.0
"""Of a plain word. The model has already weighed a word that it knows, so such an entry tells it less."""
_LARGEST_KNOWN = 1.0
"""A known word's bonus grows no further with its length, since a run of words is joined anyway."""
GENERAL_DICTIONARY, _GENERAL_STRENGTH = 20_000, 1.0
"""A dictionary with more known words than this says still less about each, and they are only weak hints."""


def hint_values(model: Model, codes: Codes, frequencies: Numbers, is_correction: Flags) -> Numbers:
    """The value that each entry has if it is a plain word or a hint. `codes` holds the folded entries."""
    lengths = np.diff(np.flatnonzero(codes == ord(ENTRY_END)), prepend=-1) - 1
    is_plain = frequencies == NO_FREQUENCY
    is_new = is_plain & ~is_correction & (lengths >= SHORTEST)
    if is_new.any():
        is_new &= ~_known(model, codes)
    is_known = is_plain & ~is_correction & ~is_new
    is_general = is_known & (is_known.sum() > GENERAL_DICTIONARY)
    is_plain &= ~is_general

    of_hints = _HINT_STRENGTH + _PER_DECADE * np.log10(frequencies.clip(1, _HIGHEST_FREQUENCY))
    strengths = np.select(
        [is_new, is_plain, is_general], [_NEW_STRENGTH, _KNOWN_STRENGTH, _GENERAL_STRENGTH], of_hints
    )
    sizes = np.maximum(lengths - 1.25, 0.25)  # short words often occur by accident, so they get less
    sizes = np.where(is_known, sizes.clip(max=_LARGEST_KNOWN), sizes)
    # A hint is worth the same odds under any model. So it grows with the model's temperature, and makes up
    # for its trust in the base at each gap inside the word.
    bonuses = (model.temperature * strengths * sizes + model.trust * (lengths - 1)) / HINT_UNIT
    return bonuses.clip(1, AMOUNT).astype(np.int64) + PLAIN * (is_plain | _cut_by_code_rules(model, codes))


def _known(model: Model, codes: Codes) -> Flags:
    """Which entries the model's general word list has. Without such a list, any may be a common word."""
    network = model.scorer
    if not isinstance(network, Network) or len(network.lists) < 2:
        return np.array(True)
    keys, listed = word_keys(variant_table(network.variants)[codes]), _sorted_keys(network.lists[1])
    return listed.searchsorted(keys, "right") > listed.searchsorted(keys)


@functools.lru_cache(1)
def _sorted_keys(words: WordList) -> Numbers:
    return np.sort(word_keys(words.codes.copy()))


def _cut_by_code_rules(model: Model, codes: Codes) -> Flags:
    """Which entries are like `COVID-19疫苗`. As mere hints they would never apply."""
    ends = np.flatnonzero(codes == ord(ENTRY_END))
    constraints = rule_constraints(from_code_points(codes), model.rules)
    cuts = np.flatnonzero(np.isin(constraints, [constraint(CODE_END, FORCE), constraint(DOT, FORCE)]))
    return np.bincount(ends.searchsorted(cuts), minlength=len(ends)) > 0
