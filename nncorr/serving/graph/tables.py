"""The runtime's tables in the graph: those indexed by code point, and those of words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nncorr.layers.backend import tf
from nncorr.text.characters import Codes
from nncorr.text.word_list import HASH_FACTOR, WordList

_INVERSE = np.array(pow(HASH_FACTOR, -1, 2**64), np.uint64).astype(np.int64)
_MOST_KEYS = 2**20


def look_up(table: NDArray[Any], codes: tf.Tensor) -> tf.Tensor:
    """`table[codes]`. Only the places where the value changes are stored, of the table's million."""
    changes = np.flatnonzero(table[1:] != table[:-1]).astype(np.int32) + 1
    return tf.gather(table[np.append(0, changes)].astype(np.int32), tf.searchsorted(changes, codes, "right"))


def replaced(table: Codes, codes: tf.Tensor) -> tf.Tensor:
    """`look_up` in a table that maps most code points, and any past its end, to themselves."""
    return codes + look_up(np.append(table - np.arange(len(table)), 0), codes)


def indices(flags: tf.Tensor) -> tf.Tensor:
    """Where a vector is true."""
    return tf.cast(tf.reshape(tf.where(flags), [-1]), tf.int32)


def ranges(starts: tf.Tensor | int, limits: tf.Tensor, step: int = 1) -> tuple[tf.Tensor, tf.Tensor]:
    """Several ranges end to end, and which one each number is from. `tf.ragged` takes many more ops."""
    splits, numbers = tf.raw_ops.RaggedRange(starts=starts, limits=limits, deltas=step, Tsplits=tf.int32)
    return numbers, tf.searchsorted(splits, tf.range(tf.size(numbers)), "right") - 1


class Keys:
    """The word key of any span of a text, in constant time.

    HASH_FACTOR is odd, so it has an inverse in wrapping arithmetic, and a key is a difference of two sums.
    """

    def __init__(self, codes: tf.Tensor) -> None:
        terms = tf.cast(codes, tf.int64) + 1
        self.size = tf.size(terms)
        self._powers = tf.math.cumprod(tf.fill([self.size], np.int64(HASH_FACTOR)), exclusive=True)
        inverses = tf.math.cumprod(tf.fill([self.size], _INVERSE), exclusive=True)
        self._sums = tf.cumsum(terms * inverses, exclusive=True)

    def of(self, starts: tf.Tensor, ends: tf.Tensor) -> tf.Tensor:
        """Each span ends before the text does. An empty one has the key 0, which no word has."""
        return tf.gather(self._powers, ends) * (tf.gather(self._sums, ends) - tf.gather(self._sums, starts))


class Matches(NamedTuple):
    """Occurrences of listed words, longest first and then from the left."""

    starts: tf.Tensor
    lengths: tf.Tensor
    values: tf.Tensor

    def where(self, flags: tf.Tensor) -> "Matches":
        """Those that are flagged."""
        chosen = indices(flags)
        return Matches(*(tf.gather(part, chosen) for part in self))


class Words(tf.Module):
    """One table for several lists: list `i` gives byte `i` of a value. A lone list may use all four."""

    def __init__(self, lists: Sequence[WordList]) -> None:
        super().__init__()
        codes, lengths = (
            np.concatenate([w.codes for w in lists]),
            np.concatenate([w.lengths() for w in lists]),
        )
        ends = np.cumsum(lengths + 1) - 1
        # The key 0 is there because TensorFlow refuses an empty table.
        keys, word = np.unique(np.append(Keys(codes).of(ends - lengths, ends), 0), return_inverse=True)
        values = np.zeros(len(keys), np.uint32)
        np.bitwise_or.at(values, word[:-1], np.concatenate([w.values << 8 * i for i, w in enumerate(lists)]))
        initializer = tf.lookup.KeyValueTensorInitializer(keys, values.view(np.int32))
        self._table = tf.lookup.StaticHashTable(initializer, 0)
        self._lengths = np.unique(lengths).astype(np.int32)[::-1]

    def values(self, keys: tf.Tensor) -> tf.Tensor:
        """Each key's value, or 0."""
        return self._table.lookup(keys)

    def find(self, keys: Keys) -> Matches:
        """Every occurrence in the text. A short text is searched for all lengths at once."""
        starts, at_once = tf.range(keys.size), tf.maximum(1, _MOST_KEYS // keys.size)

        def turn(done: tf.Tensor, found: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            lengths = tf.constant(self._lengths)[done : done + at_once]
            ends = starts + lengths[:, None]
            values = self.values(keys.of(starts, tf.where(ends < keys.size, ends, starts)))
            places = tf.cast(tf.where(values > 0), tf.int32)
            length, start = tf.unstack(places, num=2, axis=1)
            matches = Matches(start, tf.gather(lengths, length), tf.gather_nd(values, places))
            return done + at_once, tf.concat([found, tf.stack(matches, axis=1)], 0)

        _, found = tf.while_loop(
            lambda done, _: done < len(self._lengths),
            turn,
            (0, tf.zeros([0, 3], tf.int32)),
            shape_invariants=(tf.TensorShape([]), tf.TensorShape([None, 3])),
            parallel_iterations=1,
        )
        return Matches(*tf.unstack(found, axis=1))
