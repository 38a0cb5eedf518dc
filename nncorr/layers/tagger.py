"""The Keras model of every neural recipe."""

from dataclasses import replace
from typing import Any

import numpy as np

from nncorr.errors import NncorrError
from nncorr.layers.backend import keras, serializable, tf
from nncorr.layers.crf import CRF, Outputs
from nncorr.layers.dual_embedding import DualEmbedding
from nncorr.layers.lexicon_features import LexiconFeatures
from nncorr.layers.recurrent import FusedGRU, recurrent_layer
from nncorr.layers.window_concat import WindowConcat
from nncorr.runtime.model import Floats, Network
from nncorr.text.char_classes import PAD_ID
from nncorr.text.word_list import LENGTHS

CELLS = ("gru", "lstm", "fused_gru", "dense")
Inputs = dict[str, tf.Tensor]


@serializable
class Tagger(keras.Model):
    """Figure 2 of the corrector paper. With only `characters` given, it has the sizes of its section 4.1.5.

    Inputs: `ids` and `tags`, each [batch, time], padded with PAD_ID and PAD_TAG; with a `lexicon`, also
    `words`, as `LexiconFeatures` takes them. No row is empty. The outputs are those of `CRF`. The model has
    its own loss, so `compile` needs only an optimiser. The `y` of `fit` is the gold labels, [batch, time].

    >>> Tagger(characters=2000).functional().count_params()
    169672

    Args:
        characters: How many character ids there are.
        labels: How many labels it chooses among: 3 for U/I/D, 4 for B/M/E/S.
        embedding, tag_embedding: The sizes of the two vectors. The second is 0 if there is no base.
        window: How many neighbours it reads, to the left and to the right.
        lexicon: The numbers of word lists, of their attributes, and of the features made from those.
        cell: Keras's `gru` or `lstm`; our `fused_gru`; or `dense`, rectified units with no recurrence.
        dropout, output_dropout: The rates before the hidden layer, and after it.
        margin: The max-margin loss's cost of a wrong label; 0 for the CRF's likelihood.
        seed: Of the dropout, and of the starting weights of Keras's cells.
    """

    built: bool

    def __init__(
        self,
        characters: int,
        labels: int = 3,
        embedding: int = 50,
        tag_embedding: int = 10,
        window: tuple[int, int] = (1, 1),
        lexicon: tuple[int, int, int] | None = None,
        cell: str = "gru",
        units: int = 50,
        directions: int = 2,
        dropout: float = 0.2,
        output_dropout: float = 0.0,
        margin: float = 0.0,
        seed: int | None = None,
        **options: Any,
    ) -> None:
        if cell not in CELLS or directions not in (1, 2):
            raise NncorrError(
                f"The cell must be one of {', '.join(CELLS)}, in 1 or 2 directions, "
                f"not {cell!r} in {directions}."
            )
        super().__init__(**options)
        self.cell, self.margin, self.seed = cell, margin, seed
        self.units, self.directions = units, 1 if cell == "dense" else directions
        self.lists = lexicon[0] if lexicon else 0
        seeds = [None, None] if seed is None else [2 * seed + 1, 2 * seed + 2]

        self.embedding = DualEmbedding(characters, embedding, tag_embedding, window, name="dual_embedding")
        self.window = WindowConcat(*window, name="window_concat")
        if lexicon:
            self.lexicon = LexiconFeatures(*lexicon[1:], name="lexicon_features")
            self.join = keras.layers.Concatenate(name="join")
        self.dropout = keras.layers.Dropout(dropout, seed=seeds[0], name="dropout")
        if cell == "dense":
            self.hidden = keras.layers.Dense(units, activation="relu", name="dense")
        elif cell == "fused_gru":
            self.hidden = FusedGRU(units, directions, name="fused_gru")
        else:
            self.hidden = recurrent_layer(cell, units, directions, seed)
        self.output_dropout = keras.layers.Dropout(output_dropout, seed=seeds[1], name="output_dropout")
        self.crf = CRF(labels, name="crf")
        self.mean_loss = keras.metrics.Mean(name="loss")
        self.build()

    def call(self, inputs: Inputs, training: bool = False, decode: bool = True) -> Outputs:
        """Without `decode`, it gives only the emissions, for a decoder that knows of rules."""
        mask = inputs["ids"] != PAD_ID
        v = self.embedding(inputs["ids"], inputs.get("tags"))  # equation 2
        x = self.window(v)  # equation 3
        if self.lists:
            x = self.join([x, self.lexicon(inputs["words"])])
        x = self.dropout(x, training=training)
        h = self.hidden(x) if self.cell == "dense" else self.hidden(x, mask=mask)  # equations 4 to 10
        h = self.output_dropout(h, training=training)
        if not decode:
            return {"emissions": self.crf.projection(h)}
        return self.crf(h, mask=mask)  # equations 11 to 13

    def emissions(self, inputs: Inputs) -> tf.Tensor:
        """The score of each [row, time, label]."""
        return self.call(inputs, decode=False)["emissions"]

    def row_loss(self, outputs: Outputs, gold: tf.Tensor) -> tf.Tensor:
        """The mean loss of a row: equation 14, or the max-margin loss."""
        gold = tf.cast(gold, tf.int32)
        if self.margin:
            return tf.reduce_mean(self.crf.margin_loss(outputs, gold, self.margin))
        return tf.reduce_mean(self.crf.likelihood_loss(outputs, gold))

    def compute_loss(
        self,
        x: Any = None,
        y: Any = None,
        y_pred: Any = None,
        sample_weight: Any = None,
        training: bool = True,
    ) -> tf.Tensor:
        """What Keras's `fit` and `evaluate` call."""
        if sample_weight is not None:
            raise NncorrError("A Tagger takes no sample weights. Repeat a row to give it more weight.")
        loss = self.row_loss(y_pred, y)
        self.mean_loss.update_state(loss, sample_weight=tf.shape(y)[0])
        return loss

    def build(self, input_shape: object = None) -> None:
        """The sizes say everything, so a Tagger has its weights from the start."""
        if self.built:
            return
        self.embedding.build((None, None))
        size = (self.window.left + 1 + self.window.right) * (self.embedding.size + self.embedding.tag_size)
        if self.lists:
            self.lexicon.build((None, None, LENGTHS, self.lists))
            size += self.lexicon.features
        self.hidden.build((None, None, size))
        self.crf.build((None, None, self.directions * self.units))
        self.built = True

    def functional(self) -> keras.Model:
        """The same layers as a functional model, which knows their shapes and connections."""
        shapes = {"ids": (None,), "tags": (None,), "words": (None, LENGTHS, self.lists)}
        used = ["ids", *["tags"] * bool(self.embedding.tag_size), *["words"] * bool(self.lists)]
        inputs = {name: keras.Input(shapes[name], dtype="int32", name=name) for name in used}
        return keras.Model(inputs, self.call(inputs), name=self.name)

    def summary(self, *arguments: Any, **options: Any) -> None:
        """Print each layer with its shape and its number of weights."""
        self.functional().summary(*arguments, **options)

    def get_config(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "characters": self.embedding.characters,
            "labels": self.crf.labels,
            "embedding": self.embedding.size,
            "tag_embedding": self.embedding.tag_size,
            "window": (self.window.left, self.window.right),
            "lexicon": (self.lists, self.lexicon.attributes, self.lexicon.features) if self.lists else None,
            "cell": self.cell,
            "units": self.units,
            "directions": self.directions,
            "dropout": self.dropout.rate,
            "output_dropout": self.output_dropout.rate,
            "margin": self.margin,
            "seed": self.seed,
        }

    @classmethod
    def of(cls, network: Network, transitions: Floats, **settings: Any) -> "Tagger":
        """With a network's sizes and weights. A GRU is fused, unless `settings` name another cell."""
        directions, units, _ = network.recurrent.shape
        _, attributes, features = network.word_kernel.shape
        tagger = cls(
            len(network.embeddings),
            network.labels,
            network.embeddings.shape[1],
            network.tag_embeddings.shape[1],
            network.window,
            (len(network.lists), attributes, features) if network.lists else None,
            units=units,
            directions=directions,
            **{"cell": "fused_gru" if network.cell == "gru" else network.cell, **settings},
        )
        tagger.assign(network, transitions)
        return tagger

    def assign(self, network: Network, transitions: Floats) -> None:
        """Take the weights of a network of the same sizes. No network holds an LSTM's."""
        for name, weights in self._stored().items():
            values = getattr(network, name).reshape(len(weights), *weights[0].shape)
            for weight, value in zip(weights, values, strict=True):
                weight.assign(value)
        self.crf.transitions.assign(transitions)

    def extract(self, network: Network) -> tuple[Network, Floats]:
        """The inverse of `assign`: `network` with the current weights, and the transitions."""
        if self.cell == "lstm":
            raise NncorrError("A model file can't hold an LSTM. Use the cell gru or dense.")
        arrays = {
            name: np.stack([weight.numpy() for weight in weights]).reshape(getattr(network, name).shape)
            for name, weights in self._stored().items()
        }
        return replace(network, **arrays), self.crf.transitions.numpy()

    def _stored(self) -> dict[str, list[tf.Variable]]:
        """The weights that each array of a `Network` holds: one, or one for each direction."""
        weights = {
            "embeddings": [self.embedding.character_table],
            "output": [self.crf.projection.kernel],
            "output_bias": [self.crf.projection.bias],
        }
        if self.embedding.tag_size:
            weights["tag_embeddings"] = [self.embedding.tag_table]
        if self.lists:
            weights |= {"attributes": [self.lexicon.attribute_table], "word_kernel": [self.lexicon.kernel]}
        if self.cell != "lstm":
            names = ("kernel", "bias") if self.cell == "dense" else ("kernel", "recurrent", "bias")
            weights |= {name: self.hidden.weights[n :: len(names)] for n, name in enumerate(names)}
        return weights
