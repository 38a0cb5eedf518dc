"""The decoder against a search through every segmentation."""

from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny_models import tiny_model

from nncorr.corpus.word_lists import parse_entry
from nncorr.kernels.constraints import verdict_of
from nncorr.kernels.dictionary import bonus_of, is_hint
from nncorr.kernels.viterbi import make_decoder, marginals, viterbi
from nncorr.runtime.encode import Encoder
from nncorr.runtime.entries import Entries
from nncorr.runtime.user_dictionary import keyed, make_dictionary
from nncorr.text.labels import SCHEMES
from nncorr.text.rules import FORBID, FORCE, RULES
from nncorr.text.segmentation import NO_LENGTHS, UNKNOWN, Segmentation

WORDS = st.text("甲乙", min_size=1, max_size=4)
ENTRIES = st.tuples(WORDS, st.sampled_from([None, 1, 1, 500, 10**7])) | st.tuples(
    WORDS.map("|{}|".format), st.none()
)


class Problem:
    def __init__(self, scheme, text, entries, trust, seed):
        random = np.random.default_rng(seed)
        self.scheme, self.text, self.trust, self.base = scheme, text, trust, None
        lengths = NO_LENGTHS
        if scheme == "uid" or seed % 2:
            flags = np.r_[1, random.integers(0, 2, len(text) - 1), 1]
            lengths = np.diff(np.flatnonzero(flags))
            self.base = Segmentation.from_lengths(text, lengths).gaps
        listed = Entries.of(keyed([parse_entry(*entry) for entry in entries], "test").values())
        encoder = Encoder(RULES, None, make_dictionary(tiny_model(dictionary=listed, temperature=0.5)))
        known = random.choice([0, 1, *[UNKNOWN] * 10], len(text) + 1).astype(np.uint8)
        self.encoded = encoder.encode(text, lengths, known)
        self.scores = random.normal(0, 2, (len(text), 4)).astype(np.float32)
        self.transitions = random.normal(size=(len(SCHEMES[scheme]),) * 2).astype(np.float32)
        self.decoder = make_decoder(scheme, self.transitions, trust)

    def allowed(self):
        choices = {FORBID: [0], FORCE: [1]}
        return list(product(*(choices.get(verdict_of(code), [0, 1]) for code in self.encoded.constraints)))

    def label(self, gaps, t):
        if self.scheme == "bmes":
            name = {(1, 0): "B", (0, 0): "M", (0, 1): "E", (1, 1): "S"}[gaps[t], gaps[t + 1]]
        elif self.scheme == "bn":
            name = "B" if gaps[t] else "N"
        else:
            name = "U" if gaps[t] == self.base[t] else "I" if gaps[t] else "D"
        return SCHEMES[self.scheme].index(name)

    def score(self, gaps, hints=()):
        total = 0.0
        for t, character in enumerate(self.text):
            if character == " ":
                continue
            total += float(self.scores[t, self.label(gaps, t)])
            if t and self.text[t - 1] != " ":
                total += float(self.transitions[self.label(gaps, t - 1), self.label(gaps, t)])
                total += self.trust * (self.base is not None and gaps[t] == self.base[t])
        words = spans(gaps)
        return total + sum(
            bonus_of(value)
            for start, size, value in hints
            if is_hint(value) and (start, start + size) in words
        )

    def arguments(self):
        return self.decoder, self.scores, self.encoded.tags, self.encoded.constraints


def spans(gaps):
    return list(pairwise(np.flatnonzero(gaps)))


def problems(scheme):
    return st.builds(
        Problem,
        st.just(scheme),
        st.text(st.sampled_from("甲乙甲乙甲乙a。 "), min_size=1, max_size=8),
        st.lists(ENTRIES, max_size=5),
        st.sampled_from([0, 0.5, 3]),
        st.integers(0, 10**6),
    )


@pytest.mark.parametrize("scheme", SCHEMES)
@given(data=st.data())
def test_viterbi_finds_the_best_allowed_segmentation(scheme, data):
    problem = data.draw(problems(scheme))
    hints, allowed = problem.encoded.entries, problem.allowed()
    found = tuple(viterbi(*problem.arguments(), hints).tolist())
    assert found in allowed
    assert problem.score(found, hints) == pytest.approx(
        max(problem.score(g, hints) for g in allowed), abs=1e-4
    )


@pytest.mark.parametrize("scheme", SCHEMES)
@given(data=st.data())
def test_marginals_are_sums_over_all_allowed_segmentations(scheme, data):
    problem = data.draw(problems(scheme))
    allowed = problem.allowed()
    weights = np.exp([problem.score(gaps) for gaps in allowed])
    weights /= weights.sum()
    chosen = np.array(data.draw(st.sampled_from(allowed)), np.uint8)
    boundaries, words = marginals(*problem.arguments(), chosen)
    assert boundaries == pytest.approx(weights @ np.array(allowed), abs=1e-4)
    expected = [weights @ [span in spans(gaps) for gaps in allowed] for span in spans(chosen)]
    assert words == pytest.approx(expected, abs=1e-4)


def corrected(words, wishes):
    """Decode scores that favour, at each character, the first of its actions, then the second."""
    base = Segmentation.from_words(words)
    encoded = Encoder(RULES, None).encode(base.text, base.lengths())
    scores = np.zeros((len(base.text), 4), np.float32)
    for t, actions in enumerate(wishes.split()):
        for rank, action in enumerate(actions):
            scores[t, "UID".index(action)] = 100 / 10**rank
    decoder = make_decoder("uid", np.zeros((3, 3), np.float32), 0)
    gaps = viterbi(decoder, scores, encoded.tags, encoded.constraints, encoded.entries)
    return Segmentation(base.text, gaps).words()


def test_the_papers_example():
    assert corrected(["苏如微", "笑道"], "U U I D I") == ["苏如", "微笑", "道"]


def test_an_impossible_action_gives_way_to_the_next_best():
    assert corrected(["苏如微", "笑道"], "DU DU DI ID DI") == ["苏如", "微笑", "道"]
    assert corrected(["苏如微", "笑道"], "IU DU DU IU DU") == ["苏如微", "笑道"]
