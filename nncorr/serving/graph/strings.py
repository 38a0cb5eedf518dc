"""From a request's strings to characters, and from boundaries to the response's strings."""

from contextlib import AbstractContextManager
from typing import NamedTuple

from nncorr.layers.backend import tf
from nncorr.runtime.encode import FIRST_SPACE, LAST_SPACE
from nncorr.serving.graph.tables import indices, look_up, replaced
from nncorr.text.characters import normal_table, symbol_table

MAX_BYTES = 3_000_000
"""The most text in one request, with one byte counted for each row. Memory grows in step with it."""
_ROW_END = -1


class Text(NamedTuple):
    """The rows of a request as one text. It ends in a line feed that is no row's, so it is never empty."""

    data: tf.Tensor  # the bytes, as one string
    offsets: tf.Tensor  # where each character starts in them
    codes: tf.Tensor  # normalised
    symbols: tf.Tensor
    spaces: tf.Tensor
    splits: tf.Tensor  # [batch + 1]: the first character of each row, and then the last line feed


def read_rows(rows: tf.Tensor, name: str, limit: int = MAX_BYTES) -> Text:
    """Decode the input called `name`. An ill-formed sequence of bytes reads as one U+FFFD."""
    sizes = tf.cast(tf.strings.length(rows), tf.int64) + 1
    total = tf.reduce_sum(sizes)
    message = f"{name} has {{}} bytes, and the limit for one request is {limit}. Send it in several requests."
    with _demand(total <= limit, message, total):
        data = tf.strings.reduce_join(tf.concat([rows, ["", ""]], 0), separator="\n")
    _, codes, offsets = tf.raw_ops.UnicodeDecodeWithOffsets(input=data[None], input_encoding="UTF-8")
    splits = tf.searchsorted(offsets, tf.pad(tf.cumsum(sizes), [[1, 0]]))
    symbols = look_up(symbol_table(), codes)
    spaces = (symbols >= FIRST_SPACE) & (symbols <= LAST_SPACE)
    return Text(data, offsets, replaced(normal_table(), codes), symbols, spaces, splits)


def base_starts(text: Text, base_words: tf.Tensor) -> tf.Tensor:
    """Which characters start a word of the base. Only whitespace and width may differ from the text."""
    rows = tf.size(text.splits) - 1, tf.size(base_words)
    message = "text has {} rows and base_words has {}. Send one row of base_words for each text."
    with _demand(rows[0] == rows[1], message, *rows):
        base = read_rows(tf.identity(base_words), "base_words", 2 * MAX_BYTES)
    (places, wanted), (base_places, given) = _spelling(text), _spelling(base)
    # Both end at their last row's end, so if one is longer, they differ before the shorter one ends.
    shared = tf.minimum(tf.size(wanted), tf.size(given))
    same = tf.reduce_min(tf.concat([indices(wanted[:shared] != given[:shared]), [shared]], 0))
    message = (
        "Row {} of base_words does not spell its text (rows count from 0). Join the words with spaces, "
        "and turn off any normalising that the base does."
    )
    with _demand(same == shared, message, tf.math.count_nonzero(wanted[:same] == _ROW_END)):
        starts = tf.gather(tf.roll(base.spaces, 1, 0), base_places)
    return tf.tensor_scatter_nd_update(text.spaces, places[:, None], starts)


def write_rows(text: Text, starts: tf.Tensor) -> dict[str, tf.Tensor]:
    """Each row's `words` and `offsets`. A word is a token less the whitespace at its ends.

    Words are slices of the request's bytes, since encoding would turn noncharacters into U+FFFD.
    Offsets are strings, since a matrix would pad every row to the longest.
    """
    solid = indices(~text.spaces)
    token = tf.gather(tf.cumsum(tf.cast(starts, tf.int32)), solid)
    edges = tf.concat([[-1], token], 0) != tf.concat([token, [-1]], 0)
    first, last = tf.gather(solid, indices(edges[:-1])), tf.gather(solid, indices(edges[1:])) + 1
    row = tf.searchsorted(text.splits, first, "right") - 1
    low, high = tf.gather(text.offsets, first), tf.gather(text.offsets, last)
    words = tf.strings.substr(text.data, low, high - low)
    numbers = tf.as_string(tf.range(tf.reduce_max(text.splits - tf.roll(text.splits, 1, 0))))
    start, end = (tf.gather(numbers, edge - tf.gather(text.splits, row)) for edge in (first, last))
    pairs = tf.strings.join(["[", start, ",", end, "]"])
    rows = tf.size(text.splits) - 1
    return {
        "words": tf.strings.unsorted_segment_join(words, row, rows, " "),
        "offsets": tf.strings.join(["[", tf.strings.unsorted_segment_join(pairs, row, rows, ","), "]"]),
    }


def _spelling(text: Text) -> tuple[tf.Tensor, tf.Tensor]:
    """The places and codes of what is not whitespace, and of each row's end."""
    ends = text.splits[1:, None] - 1
    codes = tf.tensor_scatter_nd_update(text.codes, ends, tf.fill([tf.size(ends)], _ROW_END))
    places = indices(~text.spaces | (codes == _ROW_END))
    return places, tf.gather(codes, places)


def _demand(condition: tf.Tensor, message: str, *numbers: tf.Tensor) -> AbstractContextManager[None]:
    """The ops made in this context run only if the condition holds. Otherwise the request is refused."""
    return tf.control_dependencies([tf.debugging.Assert(condition, [tf.strings.format(message, numbers)])])
