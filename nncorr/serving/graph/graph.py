"""The serving graph: the runtime's path from a text to its boundaries, once for each model in a chain."""

from collections.abc import Mapping

import numpy as np

from nncorr.corpus.word_lists import Entry
from nncorr.kernels.dictionary import FORCED
from nncorr.kernels.viterbi import make_decoder
from nncorr.kernels.word_table import word_table
from nncorr.layers.backend import tf
from nncorr.runtime.model import Model, Network
from nncorr.runtime.user_dictionary import listed_entries
from nncorr.serving.chain import input_names, stages
from nncorr.serving.graph.decoder import viterbi
from nncorr.serving.graph.dictionary import force_entries
from nncorr.serving.graph.placeholders import placeholders, shortened
from nncorr.serving.graph.rules import rule_constraints
from nncorr.serving.graph.scorer import Scorer
from nncorr.serving.graph.strings import Text, base_starts, read_rows, write_rows
from nncorr.serving.graph.tables import Keys, Words, indices
from nncorr.text.labels import NO_BASE, PAD_TAG


class Graph(tf.Module):
    """A model with its neural bases and a user's dictionary, ready for `tf.saved_model.save`."""

    def __init__(self, model: Model, entries: Mapping[str, Entry]) -> None:
        super().__init__()
        self._stages = [_Stage(stage, entries if stage is model else {}) for stage in stages(model)]
        self._inputs = input_names(model)

    def signature(self) -> tf.types.experimental.ConcreteFunction:
        """Trace `serving_default`."""
        inputs = [tf.TensorSpec([None], tf.string, name) for name in self._inputs]
        return tf.function(self._segment, autograph=False).get_concrete_function(*inputs)

    def _segment(self, text: tf.Tensor, base_words: tf.Tensor | None = None) -> dict[str, tf.Tensor]:
        read = read_rows(text, "text")
        starts = None if base_words is None else base_starts(read, base_words)
        for stage in self._stages:
            starts = stage(read, starts)
        return write_rows(read, starts)


class _Stage(tf.Module):
    """One model: from where its base's words start, if it has a base, to where its own do."""

    def __init__(self, model: Model, entries: Mapping[str, Entry]) -> None:
        super().__init__()
        assert isinstance(model.scorer, Network)
        self._model = model
        self._scorer = Scorer(model.scorer, model.transitions)
        self._idioms = None if model.idioms is None else Words(word_table([model.idioms]), model.idioms.codes)
        listed, self._cuts = listed_entries(model)
        self._entries = Words(word_table([listed]), listed.codes) if len(listed) else None

    def __call__(self, text: Text, base: tf.Tensor | None) -> tf.Tensor:
        model, codes, keys = self._model, text.codes, Keys(text.codes)
        tags = _tags(text.spaces, base)
        constraints = rule_constraints(text.symbols, model.rules)
        hints = None
        if self._entries is not None:
            matches = self._entries.find(keys)
            constraints = force_entries(matches, self._cuts, constraints)
            if np.any((self._entries.listed > 0) & (self._entries.listed < FORCED)):
                hints = matches.where(matches.values < FORCED)
        if self._idioms is not None:
            codes, kept = placeholders(codes, self._idioms.find(keys), constraints)
            places = indices(kept)
            codes, tags, constraints = (tf.gather(part, places) for part in (codes, tags, constraints))
            hints = None if hints is None else shortened(hints, kept)
        decoder = make_decoder(model.scheme, model.transitions, model.trust)
        starts = viterbi(decoder, self._scorer(codes, tags), tags, constraints, hints)
        return starts if self._idioms is None else tf.tensor_scatter_nd_update(kept, places[:, None], starts)


def _tags(spaces: tf.Tensor, base: tf.Tensor | None) -> tf.Tensor:
    if base is None:
        return tf.where(spaces, PAD_TAG, NO_BASE)
    starts = tf.cast(base | spaces | tf.roll(spaces, 1, 0), tf.int32)
    return tf.where(spaces, PAD_TAG, 2 * starts + tf.roll(starts, -1, 0))
