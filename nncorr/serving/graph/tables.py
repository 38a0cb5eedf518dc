"""The runtime's tables in the graph: those indexed by code point, and those of words."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nncorr.kernels.word_table import WordTable, find_words
from nncorr.layers.backend import tf
from nncorr.text.characters import Codes
from nncorr.text.word_list import HASH_FACTOR

_INVERSE = np.array(pow(HASH_FACTOR, -1, 2**64), np.uint64).astype(np.int64)


def look_up(table: NDArray[Any], codes: tf.Tensor) -> tf.Tensor:
    """`table[codes]`. Only the places where the value changes are stored, of the table's million."""
    changes = np.flatnonzero(table[1:] != table[:-1]).astype(np.int32) + 1
    return tf.gather(table[np.append(0, changes)].astype(np.int32), tf.searchsorted(changes, codes, "right"))


def indices(flags: tf.Tensor) -> tf.Tensor:
    """Where a vector is true."""
    return tf.cast(tf.where(flags)[:, 0], tf.int32)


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
    """A word table. `codes` holds its words, each followed by a line feed."""

    def __init__(self, table: WordTable, codes: Codes) -> None:
        super().__init__()
        starts, lengths, values = find_words(table, codes).T
        whole = (codes[starts - 1] == ord("\n")) & (codes[starts + lengths] == ord("\n"))
        keys = Keys(codes).of(starts[whole], (starts + lengths)[whole]).numpy()
        # The key 0 is there because TensorFlow refuses an empty table.
        keys, first = np.unique(np.append(keys, 0), return_index=True)
        self.listed = np.append(values[whole], 0)[first].astype(np.int32)
        self._table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(keys, self.listed), 0)
        self._lengths = np.unique(lengths).astype(np.int32)[::-1]

    def values(self, keys: tf.Tensor) -> tf.Tensor:
        """Each key's value, or 0."""
        return self._table.lookup(keys)

    def find(self, keys: Keys) -> Matches:
        """Every occurrence in the text."""
        starts = tf.range(keys.size)

        def of_length(length: tf.Tensor) -> tf.Tensor:
            values = self.values(
                keys.of(starts, tf.where(starts + length < keys.size, starts + length, starts))
            )
            return tf.stack(Matches(starts, tf.fill([keys.size], length), values).where(values > 0), axis=1)

        def step(done: tf.Tensor, found: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            return done + 1, tf.concat([found, of_length(tf.gather(self._lengths, done))], 0)

        _, found = tf.while_loop(
            lambda done, _: done < len(self._lengths),
            step,
            (0, tf.zeros([0, 3], tf.int32)),
            shape_invariants=(tf.TensorShape([]), tf.TensorShape([None, 3])),
            parallel_iterations=1,
        )
        return Matches(*tf.unstack(found, axis=1))
