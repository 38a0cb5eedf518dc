"""The Keras tagger in the graph, with the tables that give its inputs."""

from nncorr.layers.backend import tf, tf_variables
from nncorr.layers.tagger import Tagger
from nncorr.runtime.model import Floats, Network
from nncorr.serving.graph.runs import map_spans, runs, stretches
from nncorr.serving.graph.tables import Keys, Words, look_up, replaced
from nncorr.text.char_classes import id_table
from nncorr.text.characters import variant_table
from nncorr.text.word_list import LONGEST, SHORTEST


class Scorer(tf.Module):
    """From an encoded text's codes and tags to the score of each [character, label]."""

    def __init__(self, network: Network, transitions: Floats) -> None:
        super().__init__()
        tagger = Tagger.of(network, transitions)
        if network.lists:  # the weights won't change, so no request need multiply this table out
            table = tagger.lexicon.table().numpy()
            tagger.lexicon.table = lambda: tf.constant(table)  # type: ignore[method-assign]
        # Saving follows attributes. It must find the weights but not the layers, some of which are Addons'.
        self._weights, self._tag = tf_variables(tagger.weights), tagger.emissions
        self._network = network
        self._words = Words(network.lists) if network.lists else None

    def __call__(self, codes: tf.Tensor, tags: tf.Tensor) -> tf.Tensor:
        codes = replaced(variant_table(self._network.variants), codes)
        ids, keys = look_up(id_table(self._network.alphabet), codes), Keys(codes)

        def score(positions: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
            inputs = {"ids": tf.gather(ids, positions), "tags": tf.gather(tags, positions)}
            if self._words is not None:
                starts, limits = positions[..., None], (positions[:, 0] + lengths)[:, None, None]
                ends = starts + tf.range(SHORTEST, LONGEST + 1)
                values = self._words.values(keys.of(starts, tf.where(ends <= limits, ends, starts)))
                inputs["words"] = tf.cast(tf.bitcast(values, tf.uint8), tf.int32)[
                    ..., : len(self._network.lists)
                ]
            return self._tag(inputs)

        return map_spans(score, stretches(runs(tags)), tf.zeros([tf.size(codes), self._network.labels]))
