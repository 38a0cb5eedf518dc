"""From label scores to boundaries: Viterbi and forward-backward, under constraints.

Both search over true B/M/E/S tags and look up the label that each tag would mean, so every path is a
segmentation whatever the scheme. Bit 1 of a tag says that a word starts, and bit 0 that one ends.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nncorr.native.compiler import jit, leaf
from nncorr.runtime.model import Floats
from nncorr.runtime.user_dictionary import FORCED, HINT_UNIT, LONGEST_ENTRY
from nncorr.runtime.word_table import Matches
from nncorr.text.labels import EDGE, NO_BASE, B, E, M, S, Tags, label_table
from nncorr.text.rules import FORBID, FORCE, FREE
from nncorr.text.segmentation import Gaps

_NEVER = -1e30


class Decoder(NamedTuple):
    """A label scheme and its transitions, by tag."""

    labels: Tags  # [base's tag, tag]
    steps: NDArray[np.float64]  # [base's tag before, base's tag, tag before, tag]


def make_decoder(scheme: str, transitions: Floats, trust: float) -> Decoder:
    """`trust` is added for each gap that agrees with the base. Steps to and from whitespace are free."""
    labels = label_table(scheme)
    steps = transitions[labels[:, None, :, None], labels[None, :, None, :]].astype(np.float64, order="C")
    base, true = np.indices((NO_BASE, 4))
    steps[:, :NO_BASE] += (trust * (base // 2 == true // 2))[:, None]
    steps[EDGE] = steps[:, EDGE] = 0
    return Decoder(labels, steps)


@jit
def viterbi(decoder: Decoder, scores: Floats, tags: Tags, constraints: Gaps, entries: Matches) -> Gaps:
    """The best segmentation. A hint among `entries` earns its bonus only on paths where it is a word."""
    labels, steps = decoder
    n = len(tags)
    # The low four bits say which of its two possible predecessors each tag took. Above them is the length
    # of the hint that ends here, if the best path to E took one.
    back = np.empty(n, np.uint16)
    hinted = np.empty((LONGEST_ENTRY if len(entries) else 0, 2))
    for slot in range(len(hinted)):
        hinted[slot, 0] = _NEVER
    m, e, b, s = _NEVER, _NEVER, _NEVER, 0.0
    before, entry = np.uint8(EDGE), 0
    for t in range(np.uint64(n)):
        tag = tags[t]
        mm, bm = m + steps[before, tag, M, M], b + steps[before, tag, B, M]
        me, be = m + steps[before, tag, M, E], b + steps[before, tag, B, E]
        eb, sb = e + steps[before, tag, E, B], s + steps[before, tag, S, B]
        es, ss = e + steps[before, tag, E, S], s + steps[before, tag, S, S]
        choices = (bm > mm) << M | (be > me) << E | (sb > eb) << B | (ss > es) << S
        verdict = _verdict(constraints[t], before, tag)
        joined, split = _NEVER * (verdict == FORCE), _NEVER * (verdict == FORBID)
        m = max(mm, bm) + (scores[t, labels[tag, M]] + joined)
        e = max(me, be) + (scores[t, labels[tag, E]] + joined)
        b = max(eb, sb) + (scores[t, labels[tag, B]] + split)
        s = max(es, ss) + (scores[t, labels[tag, S]] + split)
        if tag == EDGE:
            s = 0.0
        if len(entries):
            slot = np.int64(t) % LONGEST_ENTRY  # type: ignore[assignment]
            if hinted[slot, 0] > max(e, _NEVER):
                e = hinted[slot, 0]
                choices |= int(hinted[slot, 1]) << 4
            hinted[slot, 0] = _NEVER
            while entry < len(entries) and entries[entry, 0] == t:
                start, length, value = entries[entry, 0], entries[entry, 1], entries[entry, 2]
                entry += 1
                if value & FORCED:
                    continue
                if length == 1:
                    s += value * HINT_UNIT
                    continue
                path = b + value * HINT_UNIT + _word(labels, steps, scores, tags, constraints, start, length)
                slot = (start + length - 1) % LONGEST_ENTRY
                if path > hinted[slot, 0]:
                    hinted[slot, 0], hinted[slot, 1] = path, length
        back[t] = choices
        before = tag

    gaps = np.empty(n + 1, np.uint8)
    gaps[n] = 1
    state, inside = (S if s > e else E), 0
    for step in range(n):
        t = np.uint64(n - 1 - step)  # type: ignore[assignment]
        gaps[t] = (state >> 1) & (constraints[t] & 3 != FORBID)
        if back[t] > 15 and state == E:
            inside = back[t] >> 4
        if inside > 1:
            inside -= 1
            state = B if inside == 1 else M
        else:
            state = (state >> 1) + 2 * (back[t] >> state & 1)
    return gaps


@jit
def marginals(
    decoder: Decoder, scores: Floats, tags: Tags, constraints: Gaps, gaps: Gaps
) -> tuple[Floats, Floats]:
    """Each gap's probability of being a boundary, and for each token of `gaps` that of being one."""
    labels, steps = decoder
    n = len(tags)
    ahead = np.zeros((n + 1, 4), np.float32)  # log weight of all ways on from the tag before each gap
    ahead[n, M] = ahead[n, B] = _NEVER
    for t in range(n - 1, -1, -1):
        before = tags[t - 1] if t else np.uint8(EDGE)
        verdict = _verdict(constraints[t], before, tags[t])
        for last in range(4):
            first = 2 * (last & 1)
            stay = (
                steps[before, tags[t], last, first] + scores[t, labels[tags[t], first]] + ahead[t + 1, first]
            )
            end = steps[before, tags[t], last, first + 1] + scores[t, labels[tags[t], first + 1]]
            banned = verdict == (FORBID if first else FORCE)
            ahead[t, last] = _NEVER if banned else np.logaddexp(stay, end + ahead[t + 1, first + 1])
        highest = max(ahead[t, M], ahead[t, E], ahead[t, B], ahead[t, S])
        for last in range(4):
            ahead[t, last] -= highest

    boundaries, words = np.ones(n + 1, np.float32), np.ones(n + 1, np.float32)
    chances, following = np.zeros(4), np.zeros(4)
    chances[S] = 1.0
    alive, alive_following = chances.copy(), np.zeros(4)  # the same, on paths where the token is whole so far
    count = 0
    for t in range(n):
        before = tags[t - 1] if t else np.uint8(EDGE)
        for tag in range(4):
            following[tag] = alive_following[tag] = 0.0
        for last in range(4):
            first = 2 * (last & 1)
            stay = (
                steps[before, tags[t], last, first] + scores[t, labels[tags[t], first]] + ahead[t + 1, first]
            )
            end = steps[before, tags[t], last, first + 1] + scores[t, labels[tags[t], first + 1]]
            ending = 1 / (1 + np.exp(stay - end - ahead[t + 1, first + 1]))
            following[first] += chances[last] * (1 - ending)
            following[first + 1] += chances[last] * ending
            whole = chances[last] * (first > 0) if gaps[t] else alive[last]
            alive_following[first] += whole * (1 - ending)
            alive_following[first + 1] += whole * ending
        chances, following = following, chances
        alive, alive_following = alive_following, alive
        ruled = constraints[t + 1] & 3 != FREE
        boundaries[t + 1] = gaps[t + 1] if ruled else chances[E] + chances[S]
        if gaps[t + 1]:
            words[count] = alive[E] + alive[S]
            count += 1
        elif not ruled:
            alive[E] = alive[S] = 0.0
    return boundaries, words[:count]


@leaf
def _verdict(constraint: int, before: int, tag: int) -> int:
    """Whitespace ends the sequence for the model, also where a rule keeps it in a token."""
    return FORCE if before == EDGE or tag == EDGE else constraint & 3


@leaf
def _word(
    labels: Tags, steps: Floats, scores: Floats, tags: Tags, constraints: Gaps, start: int, length: int
) -> float:
    """The score of a word's characters after the first."""
    score, last = 0.0, B
    for t in range(start + 1, start + length):
        tag = E if t == start + length - 1 else M
        score += steps[tags[t - 1], tags[t], last, tag] + scores[t, labels[tags[t], tag]]
        score += _NEVER * (constraints[t] & 3 == FORCE)
        last = tag
    return score
