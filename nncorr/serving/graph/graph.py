"""The serving graph: the runtime's path from a text to its boundaries, once for each model in a chain."""

from nncorr.kernels.viterbi import make_decoder
from nncorr.layers.backend import tf
from nncorr.runtime.model import Model, Network
from nncorr.serving.chain import input_names, stages
from nncorr.serving.graph.decoder import viterbi
from nncorr.serving.graph.dictionary import Dictionary
from nncorr.serving.graph.placeholders import placeholders, shortened
from nncorr.serving.graph.rules import rule_constraints
from nncorr.serving.graph.scorer import Scorer
from nncorr.serving.graph.strings import Text, base_starts, read_rows, write_rows
from nncorr.serving.graph.tables import Keys, Matches, Words, indices
from nncorr.text.labels import NO_BASE, PAD_TAG


class Graph(tf.Module):
    """A model with its neural bases and their dictionaries, ready for `tf.saved_model.save`."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._stages = [_Stage(stage) for stage in stages(model)]
        self._inputs = input_names(model)

    def signature(self) -> tf.types.experimental.ConcreteFunction:
        """Trace `serving_default`.

        Its ops are so small that scheduling them on threads takes longer than running them. So it is one
        call, never inlined, for the executor that runs ops in order. Requests still run side by side.
        """
        segment = tf.function(self._segment, autograph=False, experimental_attributes={"_noinline": True})

        def serve(*rows: tf.Tensor) -> dict[str, tf.Tensor]:
            with tf.experimental.function_executor_type("SINGLE_THREADED_EXECUTOR"):
                return segment(*rows)

        inputs = [tf.TensorSpec([None], tf.string, name) for name in self._inputs]
        return tf.function(serve, autograph=False).get_concrete_function(*inputs)

    def _segment(self, text: tf.Tensor, base_words: tf.Tensor | None = None) -> dict[str, tf.Tensor]:
        read = read_rows(text, "text")
        starts = None if base_words is None else base_starts(read, base_words)
        for stage in self._stages:
            starts = stage(read, starts)
        return write_rows(read, starts)


class _Stage(tf.Module):
    """One model: from where its base's words start, if it has a base, to where its own do."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        assert isinstance(model.scorer, Network)
        self._model = model
        self._scorer = Scorer(model.scorer, model.transitions)
        self._idioms = None if model.idioms is None else Words([model.idioms])
        self._dictionary = Dictionary(model) if model.dictionary or model.corrections else None

    def __call__(self, text: Text, base: tf.Tensor | None) -> tf.Tensor:
        codes, tags, entries = text.codes, _tags(text.spaces, base), None
        constraints = rule_constraints(text.symbols, self._model.rules)
        if self._dictionary is not None:
            entries = self._dictionary.find(codes)
            constraints = self._dictionary.force(entries, constraints)
        if self._idioms is None:
            return self._decode(codes, tags, constraints, entries)
        codes, kept = placeholders(codes, self._idioms.find(Keys(codes)), constraints)
        places = indices(kept)
        codes, tags, constraints = (tf.gather(part, places) for part in (codes, tags, constraints))
        starts = self._decode(codes, tags, constraints, entries and shortened(entries, kept))
        return tf.tensor_scatter_nd_update(kept, places[:, None], starts)

    def _decode(
        self, codes: tf.Tensor, tags: tf.Tensor, constraints: tf.Tensor, entries: Matches | None
    ) -> tf.Tensor:
        model, emissions = self._model, self._scorer(codes, tags)
        decoder = make_decoder(model.scheme, model.transitions, model.trust)
        if self._dictionary is None or entries is None:
            return viterbi(decoder, emissions, tags, constraints, None)
        starts = viterbi(decoder, emissions, tags, constraints, self._dictionary.hints(entries))
        return self._dictionary.settle(entries, constraints, starts)


def _tags(spaces: tf.Tensor, base: tf.Tensor | None) -> tf.Tensor:
    if base is None:
        return tf.where(spaces, PAD_TAG, NO_BASE)
    starts = tf.cast(base | spaces | tf.roll(spaces, 1, 0), tf.int32)
    return tf.where(spaces, PAD_TAG, 2 * starts + tf.roll(starts, -1, 0))
