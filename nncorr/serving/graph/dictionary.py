"""A dictionary in the graph. `kernels/dictionary.py` has the same steps, a match at a time."""

import numpy as np

from nncorr.kernels.constraints import priority_of, verdict_of
from nncorr.kernels.dictionary import AMOUNT, CORRECTION, CORRECTION_PRIORITY, FORCED, PLAIN, REMOVED, is_hint
from nncorr.layers.backend import tf
from nncorr.runtime.model import Model
from nncorr.runtime.user_dictionary import NO_DICTIONARY, fold_table, listed_entries
from nncorr.serving.graph.tables import Keys, Matches, Words, indices, replaced
from nncorr.text.rules import FORBID, FORCE, USER, constraint
from nncorr.text.segmentation import Gaps


class Dictionary(tf.Module):
    """A model's corrections and its user's entries. A kind of entry that it lacks adds no op to the graph."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        listed, self._cuts = listed_entries(model)
        self._words = Words([listed])
        self._kinds = frozenset(np.unique(listed.values - (listed.values & AMOUNT)).tolist())

    def find(self, codes: tf.Tensor) -> Matches:
        """All entries in normalised text."""
        return self._words.find(Keys(replaced(fold_table(), codes)))

    def force(self, matches: Matches, constraints: tf.Tensor) -> tf.Tensor:
        """The constraints with the forced entries: the user's, and then the corrections."""
        for kind in sorted(self._kinds & {FORCED, FORCED + CORRECTION}):
            forced = matches.where(matches.values - (matches.values & AMOUNT) == kind)
            constraints = _force(forced._replace(values=forced.values & AMOUNT), self._cuts, constraints)
        return constraints

    def hints(self, matches: Matches) -> Matches | None:
        """The matches that earn a bonus, which becomes their value."""
        if not any(map(is_hint, self._kinds)):
            return None
        return matches._replace(values=matches.values & AMOUNT).where(is_hint(matches.values))

    def settle(self, matches: Matches, constraints: tf.Tensor, starts: tf.Tensor) -> tf.Tensor:
        """Change the decoder's answer: join plain entries that are runs of words, and cut removed words."""
        if any(kind & PLAIN for kind in self._kinds):
            starts = _join(matches.where((matches.values & PLAIN) > 0), constraints, starts)
        if any(kind & REMOVED for kind in self._kinds):
            starts = _cut(matches.where((matches.values & REMOVED) > 0), constraints, starts)
        return starts


def inside_words(matches: Matches, joined: tf.Tensor) -> tf.Tensor:
    """The gaps that are `joined`, and those inside each match that can then be a word, longest first."""
    whole = matches._replace(values=tf.zeros_like(matches.values))
    held = tf.where(joined, constraint(USER, FORBID), 0)
    return verdict_of(_force(whole, NO_DICTIONARY.cuts, held)) == FORBID


def _force(matches: Matches, cuts: Gaps, constraints: tf.Tensor) -> tf.Tensor:
    """Apply the rows of `cuts` that the values name, longest first and then from the left, if they fit."""
    table = tf.constant(cuts, tf.uint8)

    def apply(constraints: tf.Tensor, length: tf.Tensor) -> tf.Tensor:
        starts, _, rows = matches.where(matches.lengths == length)
        offsets = tf.range(length + 1)
        wanted = tf.cast(tf.gather(tf.gather(table, rows), offsets % length, axis=1), tf.int32)
        gaps = starts[:, None] + offsets
        fitting = indices(tf.reduce_all(_allows(tf.gather(constraints, gaps), wanted), axis=1))
        taken = tf.gather(fitting, _from_the_left(tf.gather(starts, fitting), tf.gather(wanted, fitting)))
        return tf.tensor_scatter_nd_max(
            constraints, tf.gather(gaps, taken)[..., None], tf.gather(wanted, taken)
        )

    return tf.foldl(apply, tf.unique(matches.lengths).y, constraints, parallel_iterations=1)


def _allows(held: tf.Tensor, wanted: tf.Tensor) -> tf.Tensor:
    return (priority_of(held) < priority_of(wanted)) | (verdict_of(held) == verdict_of(wanted))


def _from_the_left(starts: tf.Tensor, wanted: tf.Tensor) -> tf.Tensor:
    """Which matches of one length are taken, given the codes that each wants for its gaps.

    The last one taken covers every gap that an earlier one shares with the next, so only it can object.
    Only a match that overlaps the one before it needs a turn of the loop.
    """
    width = tf.shape(wanted)[1]
    contested = indices(starts[1:] - starts[:-1] < width - 1) + 1

    def last_taken(last: tf.Tensor, now: tuple[tf.Tensor, tf.Tensor]) -> tf.Tensor:
        match, follows_contested = now
        last = tf.where(follows_contested, last, match - 1)
        shift = tf.minimum(starts[match] - starts[last], width)
        return tf.where(
            tf.reduce_all(_allows(wanted[last, shift:], wanted[match, : width - shift])), match, last
        )

    lasts = tf.scan(last_taken, (contested, tf.roll(contested, 1, 0) == contested - 1), tf.constant(0))
    taken = tf.fill(tf.shape(starts), True)
    return indices(tf.tensor_scatter_nd_update(taken, contested[:, None], lasts == contested))


def _join(plain: Matches, constraints: tf.Tensor, starts: tf.Tensor) -> tf.Tensor:
    plain = plain.where(_has_both_ends(plain, starts) & _holds_any(plain, starts))
    demands = tf.where(verdict_of(constraints) == FORCE, priority_of(constraints), 0)
    must_be_cut = tf.where(
        (plain.values & CORRECTION) > 0,
        _holds_any(plain, demands >= CORRECTION_PRIORITY),
        _holds_any(plain, demands >= USER),
    )
    return ~inside_words(plain.where(~must_be_cut), ~starts)


def _cut(removed: Matches, constraints: tf.Tensor, starts: tf.Tensor) -> tf.Tensor:
    kept = (verdict_of(constraints) == FORBID) & (priority_of(constraints) > CORRECTION_PRIORITY)

    def apply(starts: tf.Tensor, length: tf.Tensor) -> tf.Tensor:
        words = removed.where(removed.lengths == length)
        words = words.where(_has_both_ends(words, starts) & ~_holds_any(words, starts))
        cuts = words.starts + tf.minimum(words.values & AMOUNT, length - 1)
        return starts | tf.tensor_scatter_nd_update(starts, cuts[:, None], ~tf.gather(kept, cuts))

    return tf.foldl(apply, tf.unique(removed.lengths).y, starts, parallel_iterations=1)


def _has_both_ends(matches: Matches, starts: tf.Tensor) -> tf.Tensor:
    return tf.gather(starts, matches.starts) & tf.gather(starts, matches.starts + matches.lengths)


def _holds_any(matches: Matches, gaps: tf.Tensor) -> tf.Tensor:
    """Whether a flagged gap is inside each match."""
    counts = tf.cumsum(tf.cast(gaps, tf.int32))
    return tf.gather(counts, matches.starts + matches.lengths - 1) > tf.gather(counts, matches.starts)
