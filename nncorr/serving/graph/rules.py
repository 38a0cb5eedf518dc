"""The rules in the graph: the table of pairs, and RE2 for the patterns."""

import numpy as np

from nncorr.kernels.constraints import verdict_of
from nncorr.layers.backend import tf
from nncorr.serving.graph.tables import indices
from nncorr.text.characters import SYMBOLS
from nncorr.text.rules import FREE, PATTERNS, rule_tables

_OPEN, _CLOSE = "\x1f", "\x7f"
"""No character has these symbols, so they can bracket matches."""


def rule_constraints(symbols: tf.Tensor, names: tuple[str, ...]) -> tf.Tensor:
    """The code of each gap under the named rules."""
    pairs = rule_tables(names).pairs.astype(np.int32).ravel()
    constraints = tf.gather(pairs, tf.roll(symbols, 1, 0) * SYMBOLS + symbols)
    if patterns := [pattern for pattern in PATTERNS if pattern.rule in names]:
        number, starts, ends = _matches(symbols, [pattern.expression for pattern in patterns])
        inner = tf.gather([pattern.inner for pattern in patterns], number)
        outer = tf.gather([pattern.ends for pattern in patterns], number)
        inside = tf.ragged.range(starts + 1, ends)
        gaps = tf.concat([inside.values, starts, ends], 0)
        codes = tf.concat([tf.gather(inner, inside.value_rowids()), outer, outer], 0)
        constraints = tf.tensor_scatter_nd_max(constraints, gaps[:, None], codes)
    return tf.where(verdict_of(constraints) == FREE, 0, constraints)


def _matches(symbols: tf.Tensor, expressions: list[str]) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """The expression, start and end of every match. The marked copies of the text are read end to end."""
    size = tf.size(symbols)
    (string,) = tf.unstack(
        tf.raw_ops.UnicodeEncode(
            input_values=symbols, input_splits=[0, size], output_encoding="UTF-8", errors="strict"
        ),
        num=1,
    )
    copies = [
        tf.strings.regex_replace(string, expression, rf"{_OPEN}\0{_CLOSE}") for expression in expressions
    ]
    marked = tf.io.decode_raw(tf.strings.join(copies), tf.uint8)
    marks = indices((marked == ord(_OPEN)) | (marked == ord(_CLOSE)))
    edges = marks - tf.range(tf.size(marks))
    return edges[::2] // size, edges[::2] % size, edges[1::2] % size
