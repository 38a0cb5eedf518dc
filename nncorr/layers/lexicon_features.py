"""The word-list channels."""

from typing import Any

import numpy as np

from nncorr.layers.backend import tf
from nncorr.runtime.model import Floats
from nncorr.text.word_list import PLACE_TABLE, PLACES, SHORTEST


class LexiconFeatures(tf.keras.layers.Layer):
    """What the lists say about the words that start at, cover or end at each character.

    Input: [batch, time, length - SHORTEST, list], the value of the word that starts there, or 0. A word must
    end inside its row. Output: [batch, time, features]. Each word adds its attributes to each of its
    characters, through the kernel of that character's place in it. No weight belongs to any one word, so
    the lists can change without retraining.
    """

    def __init__(self, attributes: Floats, features: int, **options: Any) -> None:
        super().__init__(**options)
        self.attributes = attributes
        self.kernel = self.add_weight("kernel", (PLACES, attributes.shape[2], features))

    def call(self, values: tf.Tensor) -> tf.Tensor:
        batch, time = tf.shape(values)[0], tf.shape(values)[1]
        _, count, features = self.kernel.shape
        found = tf.cast(tf.where(values > 0), tf.int32)
        row, start, length, channel = tf.unstack(found, num=4, axis=1)
        length += SHORTEST
        word, offset = tf.unstack(tf.cast(tf.where(tf.sequence_mask(length)), tf.int32), num=2, axis=1)
        kind = tf.gather(channel * 256 + tf.gather_nd(values, found), word)
        place = tf.gather_nd(PLACE_TABLE, tf.stack([tf.gather(length, word), offset], axis=1))
        table = tf.matmul(
            np.vstack(list(self.attributes)), tf.reshape(tf.transpose(self.kernel, [1, 0, 2]), [count, -1])
        )
        rows = tf.gather(tf.reshape(table, [-1, features]), kind * PLACES + place)
        summed = tf.math.unsorted_segment_sum(
            rows, tf.gather(row * time + start, word) + offset, batch * time
        )
        return tf.reshape(summed, [batch, time, features])
