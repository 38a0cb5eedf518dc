"""What word lists say about each character. Neither paper has this layer."""

from typing import Any

from nncorr.layers.backend import Shape, keras, serializable, tf
from nncorr.text.word_list import PLACE_TABLE, PLACES, SHORTEST


@serializable
class LexiconFeatures(keras.layers.Layer):
    """What the lists say about the words that start at, cover or end at each character.

    Input: [batch, time, length - SHORTEST, list], the value of the word that starts there, or 0. A word must
    end inside its row. Output: [batch, time, features]. Each word adds its attributes to each of its
    characters, through the kernel of that character's place in it. No weight belongs to any one word, so
    the lists can change without retraining. Each value's attributes are set, not learnt.
    """

    def __init__(self, attributes: int, features: int, **options: Any) -> None:
        super().__init__(**options)
        self.attributes, self.features = attributes, features

    def build(self, values_shape: Shape) -> None:
        self.attribute_table = self.add_weight(
            name="attribute_table",
            shape=(values_shape[-1], 256, self.attributes),
            initializer="zeros",
            trainable=False,
        )
        self.kernel = self.add_weight(name="kernel", shape=(PLACES, self.attributes, self.features))
        self.built = True

    def call(self, values: tf.Tensor) -> tf.Tensor:
        batch, time = tf.shape(values)[0], tf.shape(values)[1]
        found = tf.cast(tf.where(values > 0), tf.int32)
        row, start, length, channel = tf.unstack(found, num=4, axis=1)
        length += SHORTEST
        word, offset = tf.unstack(tf.cast(tf.where(tf.sequence_mask(length)), tf.int32), num=2, axis=1)
        kind = tf.gather(channel * 256 + tf.gather_nd(values, found), word)
        place = tf.gather_nd(PLACE_TABLE, tf.stack([tf.gather(length, word), offset], axis=1))
        rows = tf.gather(self.table(), kind * PLACES + place)
        summed = tf.math.unsorted_segment_sum(
            rows, tf.gather(row * time + start, word) + offset, batch * time
        )
        return tf.reshape(summed, [batch, time, self.features])

    def table(self) -> tf.Tensor:
        """[list * value * place, features]: what a word adds to one of its characters."""
        attributes = tf.reshape(self.attribute_table, [-1, self.attributes])
        kernel = tf.reshape(tf.transpose(self.kernel, [1, 0, 2]), [self.attributes, -1])
        return tf.reshape(attributes @ kernel, [-1, self.features])

    def compute_output_shape(self, values_shape: Shape) -> Shape:
        return *values_shape[:2], self.features

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"attributes": self.attributes, "features": self.features}
