"""The embedding layer: section 3.1 of the corrector paper."""

from typing import Any

from nncorr.layers.backend import Shape, keras, serializable, tf
from nncorr.text.char_classes import PAD_ID
from nncorr.text.labels import PAD_TAG, TAGS


@serializable
class DualEmbedding(keras.layers.Layer):
    """Each character's vector, joined to the vector of the base's B/M/E/S tag for it.

        v_t = [E_c[c_t], E_l[l_t]]                                                    (2)

    Inputs: character ids and tags, each [batch, time], padded with PAD_ID and PAD_TAG.
    Output: [batch, left + time + right, size + tag_size]. `edges` says how many more paddings are embedded
    to the left and the right of each row, so that a window has learnt vectors to read there.
    With a `tag_size` of 0 there is no base, and no tags are needed.

    >>> embedding = DualEmbedding(9, size=50, tag_size=10, edges=(1, 1))
    >>> embedding(tf.constant([[7, 8]]), tf.constant([[2, 1]])).shape
    TensorShape([1, 4, 60])
    """

    def __init__(
        self, characters: int, size: int, tag_size: int, edges: tuple[int, int] = (0, 0), **options: Any
    ) -> None:
        super().__init__(**options)
        self.characters, self.size, self.tag_size, self.edges = characters, size, tag_size, tuple(edges)

    def build(self, ids_shape: Shape) -> None:
        self.character_table = self.add_weight(
            name="character_table", shape=(self.characters, self.size), initializer="uniform"
        )
        if self.tag_size:
            self.tag_table = self.add_weight(
                name="tag_table", shape=(TAGS, self.tag_size), initializer="uniform"
            )
        self.built = True

    def call(self, ids: tf.Tensor, tags: tf.Tensor | None = None) -> tf.Tensor:
        vectors = self._embedded(self.character_table, ids, PAD_ID)
        if not self.tag_size:
            return vectors
        return tf.concat([vectors, self._embedded(self.tag_table, tags, PAD_TAG)], axis=-1)

    def compute_output_shape(self, ids_shape: Shape) -> Shape:
        batch, time = ids_shape
        return batch, time and time + sum(self.edges), self.size + self.tag_size

    def get_config(self) -> dict[str, Any]:
        sizes = {"characters": self.characters, "size": self.size, "tag_size": self.tag_size}
        return super().get_config() | sizes | {"edges": self.edges}

    def _embedded(self, table: tf.Variable, rows: tf.Tensor, padding: int) -> tf.Tensor:
        return tf.gather(
            table, tf.pad(tf.cast(rows, tf.int32), [(0, 0), self.edges], constant_values=padding)
        )
