"""From label scores to boundaries: Viterbi and forward-backward, under constraints.

Both search over true B/M/E/S tags and look up the label that each tag would mean, so every path is a
segmentation whatever the scheme. Bit 1 of a tag says that a word starts, and bit 0 that one ends.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nncorr.kernels.arrays import empty, scratch
from nncorr.kernels.compiler import jit, leaf
from nncorr.kernels.constraints import verdict_of
from nncorr.kernels.dictionary import LONGEST_ENTRY, bonus_of, is_hint
from nncorr.kernels.simd import Floats
from nncorr.kernels.word_table import Matches
from nncorr.text.labels import NO_BASE, PAD_TAG, B, E, M, S, Tags, label_table
from nncorr.text.rules import FORBID, FORCE, FREE
from nncorr.text.segmentation import Gaps

Doubles = NDArray[np.float64]

_NEVER = -1e30
_SUREST_LABEL, _SUREST_STEP = 120.0, 50.0
"""Probabilities take no larger scores than these into account, so that their products stay in range."""


class Decoder(NamedTuple):
    """A label scheme and its transitions, by tag."""

    labels: Tags  # [base's tag, tag]
    transitions: Doubles  # [base's tag before, base's tag, tag before, tag]
    odds: Doubles
    """The transitions as factors."""


def make_decoder(scheme: str, label_transitions: Floats, trust: float) -> Decoder:
    """`trust` is added for each gap that agrees with the base. Steps to and from whitespace are free."""
    labels = label_table(scheme)
    transitions = label_transitions[labels[:, None, :, None], labels[None, :, None, :]].astype(
        np.float64, order="C"
    )
    base, true = np.indices((NO_BASE, 4))
    transitions[:, :NO_BASE] += (trust * (base // 2 == true // 2))[:, None]
    transitions[PAD_TAG] = transitions[:, PAD_TAG] = 0
    return Decoder(labels, transitions, np.exp(transitions.clip(-_SUREST_STEP, _SUREST_STEP)))


@jit
def viterbi(decoder: Decoder, emissions: Floats, tags: Tags, constraints: Gaps, entries: Matches) -> Gaps:
    """The best segmentation. A hint among `entries` earns its bonus only on paths where it is a word."""
    labels, transitions, _ = decoder
    n = len(tags)
    # The low four bits say which of its two possible predecessors each tag took. Above them is the length
    # of the hint that ends here, if the best path to E took one.
    back = scratch((n,), np.uint16)
    hinted = scratch((LONGEST_ENTRY if len(entries) else 0, 2), np.float64)
    for slot in range(len(hinted)):
        hinted[slot, 0] = _NEVER
    gains = scratch((len(entries),), np.float64)
    _score_hints(decoder, emissions, tags, constraints, entries, gains)
    m, e, b, s = _NEVER, _NEVER, _NEVER, 0.0
    before, entry = np.uint8(PAD_TAG), 0
    for t in range(np.uint64(n)):
        tag = tags[t]
        mm, bm = m + transitions[before, tag, M, M], b + transitions[before, tag, B, M]
        me, be = m + transitions[before, tag, M, E], b + transitions[before, tag, B, E]
        eb, sb = e + transitions[before, tag, E, B], s + transitions[before, tag, S, B]
        es, ss = e + transitions[before, tag, E, S], s + transitions[before, tag, S, S]
        choices = (bm > mm) << M | (be > me) << E | (sb > eb) << B | (ss > es) << S
        verdict = _verdict(constraints[t], before, tag)
        joined, split = _NEVER * (verdict == FORCE), _NEVER * (verdict == FORBID)
        m = max(mm, bm) + (emissions[t, labels[tag, M]] + joined)
        e = max(me, be) + (emissions[t, labels[tag, E]] + joined)
        b = max(eb, sb) + (emissions[t, labels[tag, B]] + split)
        s = max(es, ss) + (emissions[t, labels[tag, S]] + split)
        if tag == PAD_TAG:
            s = 0.0
        if len(entries):
            slot = np.int64(t) % LONGEST_ENTRY  # type: ignore[assignment]
            if hinted[slot, 0] > max(e, _NEVER):
                e = hinted[slot, 0]
                choices |= int(hinted[slot, 1]) << 4
            hinted[slot, 0] = _NEVER
            while entry < len(entries) and entries[entry, 0] == np.int64(t):
                length, gain = entries[entry, 1], gains[entry]
                entry += 1
                slot = (np.int64(t) + length - 1) % LONGEST_ENTRY
                if length == 1:
                    s += max(gain, 0.0)
                elif b + gain > hinted[slot, 0]:
                    hinted[slot, 0], hinted[slot, 1] = b + gain, length
        back[t] = choices
        before = tag

    gaps = empty((n + 1,), np.uint8)
    gaps[n] = 1
    state, end = np.int64(S if s > e else E), n
    while end:
        start = end - 1
        if back[np.uint64(start)] > 15 and state == E:
            state, start = np.int64(B), end - (back[start] >> 4)
            for inside in range(start + 1, end):
                gaps[inside] = 0
        here, end = np.uint64(start), start
        gaps[here] = (state >> 1) & (verdict_of(constraints[here]) != FORBID)
        state = (state >> 1) + 2 * (back[here] >> state & 1)
    return gaps


@jit
def marginals(
    decoder: Decoder, emissions: Floats, tags: Tags, constraints: Gaps, gaps: Gaps
) -> tuple[Floats, Floats]:
    """Each gap's probability of being a boundary, and for each token of `gaps` that of being one."""
    n = len(tags)
    ending = scratch((n, 4), np.float64)
    _chances_of_ending(decoder, emissions, tags, constraints, ending)
    boundaries, words, count = empty((n + 1,), np.float32), empty((n + 1,), np.float32), 0
    boundaries[0] = 1.0
    m, e, b, s = 0.0, 0.0, 0.0, 1.0  # the probability of each tag at the character before
    whole = m, e, b, s  # the same, on paths where the token is whole so far
    for t in range(n):
        whole = _step((0.0, e, 0.0, s) if gaps[t] else whole, ending, t)
        m, e, b, s = _step((m, e, b, s), ending, t)
        ruled = verdict_of(constraints[t + 1]) != FREE
        boundaries[t + 1] = gaps[t + 1] if ruled else e + s
        words[count] = whole[E] + whole[S]
        count += gaps[t + 1]
        if not ruled:
            whole = whole[M], 0.0, whole[B], 0.0
    return boundaries, words[:count]


@leaf
def _chances_of_ending(
    decoder: Decoder, emissions: Floats, tags: Tags, constraints: Gaps, ending: Doubles
) -> None:
    """Fill `ending[t, tag before]` with the probability that a word ends at t, given all that follows."""
    labels, _, odds = decoder
    m, e, b, s = 0.0, 1.0, 0.0, 1.0  # the weight of all ways on from each tag, scaled to a sum of 1 or so
    for t in range(len(tags) - 1, -1, -1):
        before, tag = tags[t - 1] if t else np.uint8(PAD_TAG), tags[t]
        verdict, single = _verdict(constraints[t], before, tag), emissions[t, labels[tag, S]]
        m *= _odds(emissions[t, labels[tag, M]] - single)
        e *= _odds(emissions[t, labels[tag, E]] - single)
        b *= _odds(emissions[t, labels[tag, B]] - single)
        me, be = e * odds[before, tag, M, E], e * odds[before, tag, B, E]
        es, ss = s * odds[before, tag, E, S], s * odds[before, tag, S, S]
        from_m, from_b = me + m * odds[before, tag, M, M], be + m * odds[before, tag, B, M]
        from_e, from_s = es + b * odds[before, tag, E, B], ss + b * odds[before, tag, S, B]
        ending[t, M], ending[t, B] = me / from_m, be / from_b
        ending[t, E], ending[t, S] = es / from_e, ss / from_s
        joined, split = verdict != FORCE, verdict != FORBID
        scale = 1 / (joined * (from_m + from_b) + split * (from_e + from_s))
        joined_scale, split_scale = joined * scale, split * scale
        m, e, b, s = from_m * joined_scale, from_e * split_scale, from_b * joined_scale, from_s * split_scale


@leaf
def _step(before: tuple[float, ...], ending: Doubles, t: int) -> tuple[float, float, float, float]:
    """From the probabilities of the tags at one character to those at the next, which is t."""
    m, e, b, s = before
    word_ends, single = m * ending[t, M] + b * ending[t, B], e * ending[t, E] + s * ending[t, S]
    return max(m + b - word_ends, 0.0), word_ends, max(e + s - single, 0.0), single


@leaf
def _odds(score: float) -> float:
    return math.exp(min(max(score, -_SUREST_LABEL), _SUREST_LABEL))


@leaf
def _verdict(constraint: int, before: int, tag: int) -> int:
    """Whitespace ends the sequence for the model, also where a rule keeps it in a token."""
    return FORCE if before == PAD_TAG or tag == PAD_TAG else verdict_of(constraint)


@leaf
def _score_hints(
    decoder: Decoder, emissions: Floats, tags: Tags, constraints: Gaps, entries: Matches, gains: Doubles
) -> None:
    """For each hint, its bonus and the score of its characters after the first."""
    labels, transitions, _ = decoder
    for entry in range(len(entries)):
        start, end, value = entries[entry, 0], entries[entry, 0] + entries[entry, 1], entries[entry, 2]
        gain, last = bonus_of(value) if is_hint(value) else _NEVER, B
        for t in range(start + 1, end):
            tag = E if t == end - 1 else M
            gain += transitions[tags[t - 1], tags[t], last, tag] + emissions[t, labels[tags[t], tag]]
            gain += _NEVER * (verdict_of(constraints[t]) == FORCE)
            last = tag
        gains[entry] = gain
