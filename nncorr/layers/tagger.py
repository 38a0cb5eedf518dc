"""The Keras model of every neural recipe."""

from dataclasses import replace

from nncorr.layers.backend import CRF, tf
from nncorr.layers.lexicon_features import LexiconFeatures
from nncorr.layers.recurrent import GRU, LSTM
from nncorr.layers.window_concat import WindowConcat
from nncorr.runtime.model import Floats, Network
from nncorr.text import char_classes, labels

layers = tf.keras.layers


class Tagger(tf.keras.Model):
    """Embeddings, window concat, GRU and CRF: figure 2 of the first paper, with optional lexicon features.

    The network gives the sizes and the starting weights; the recipe gives the cell and the dropout.
    Inputs: `ids` and `tags`, [batch, time], padded with their EDGE; `words`, as `LexiconFeatures` takes them.
    No row is empty. Output: the label scores, [batch, time, label], which mean nothing past a row's end.
    """

    def __init__(
        self,
        network: Network,
        transitions: Floats,
        dropout: float = 0,
        output_dropout: float = 0,
        seed: int = 0,
        lstm: bool = False,
    ) -> None:
        super().__init__()
        directions, units, _ = network.recurrent.shape
        self.cell = "lstm" if lstm else network.cell
        self.id_window = WindowConcat(*network.window, edge=char_classes.PAD_ID)
        self.tag_window = WindowConcat(*network.window, edge=labels.PAD_TAG)
        self.characters = layers.Embedding(*network.embeddings.shape)
        self.tags = layers.Embedding(*network.tag_embeddings.shape) if network.tag_embeddings.size else None
        self.words = (
            LexiconFeatures(network.attributes, network.word_kernel.shape[2]) if network.lists else None
        )
        self.dropout = layers.Dropout(dropout, seed=2 * seed + 1)
        if self.cell == "dense":
            self.rnn = layers.Dense(units, "relu")
            self.rnn.build((None, network.kernel.shape[1]))
        else:
            self.rnn = (LSTM if lstm else GRU)(network.kernel.shape[1], units, directions, seed)
        self.output_dropout = layers.Dropout(output_dropout, seed=2 * seed + 2)
        self.dense = layers.Dense(network.labels)
        self.crf = CRF(network.labels, use_boundary=False, use_kernel=False)
        for layer in filter(None, [self.characters, self.tags]):
            layer.build(None)
        self.dense.build((None, directions * units))
        self.assign(network, transitions)

    def call(self, inputs: dict[str, tf.Tensor], training: bool = False) -> tf.Tensor:
        ids = inputs["ids"]
        windows = self.characters(self.id_window(ids))
        if self.tags is not None:
            windows = tf.concat([windows, self.tags(self.tag_window(inputs["tags"]))], axis=-1)
        x = tf.reshape(windows, [tf.shape(ids)[0], tf.shape(ids)[1], windows.shape[2] * windows.shape[3]])
        if self.words is not None:
            x = tf.concat([x, self.words(inputs["words"])], axis=-1)
        x = self.dropout(x, training=training)
        states = self.rnn(x) if self.cell == "dense" else self.rnn(x, row_lengths(ids))
        return self.dense(self.output_dropout(states, training=training))

    def assign(self, network: Network, transitions: Floats) -> None:
        """Take the weights of a network of the same sizes."""
        for name, variable in self._variables().items():
            variable.assign(getattr(network, name).reshape(variable.shape))
        self.crf.chain_kernel.assign(transitions)

    def extract(self, network: Network) -> tuple[Network, Floats]:
        """The inverse of `assign`: `network` with the current weights, and the transitions."""
        weights = {
            name: variable.numpy().reshape(getattr(network, name).shape)
            for name, variable in self._variables().items()
        }
        return replace(network, **weights), self.crf.chain_kernel.numpy()

    def _variables(self) -> dict[str, tf.Variable]:
        variables = {
            "embeddings": self.characters.embeddings,
            "output": self.dense.kernel,
            "output_bias": self.dense.bias,
        }
        if self.tags is not None:
            variables["tag_embeddings"] = self.tags.embeddings
        if self.words is not None:
            variables["word_kernel"] = self.words.kernel
        if self.cell != "lstm":
            variables |= {"kernel": self.rnn.kernel, "bias": self.rnn.bias}
        if self.cell == "gru":
            variables["recurrent"] = self.rnn.recurrent
        return variables


def row_lengths(ids: tf.Tensor) -> tf.Tensor:
    """How many characters each row has."""
    return tf.reduce_sum(tf.cast(ids != char_classes.PAD_ID, tf.int32), axis=1)
