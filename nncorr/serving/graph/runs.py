"""Running the network over each run of a text, in groups of similar length.

A long row thus pads no short one, and the layers never see more than a bounded number of characters at once.
"""

from collections.abc import Callable
from typing import NamedTuple

from nncorr.kernels.network import MARGIN, STRETCH
from nncorr.layers.backend import tf
from nncorr.serving.graph.tables import indices, ranges
from nncorr.text.labels import PAD_TAG

_CELLS = 8192
"""The most rows times steps in a group of several rows."""
_PADDING = 24
"""A group is closed when its padding adds up to this many rows, which cost about as much as a new loop."""


class Spans(NamedTuple):
    """Each is read from `low` to `high`, and its results are kept from `first` to `last`."""

    low: tf.Tensor
    first: tf.Tensor
    last: tf.Tensor
    high: tf.Tensor


def runs(tags: tf.Tensor) -> Spans:
    """The parts of the text between whitespace."""
    spaces = tags == PAD_TAG
    edges = indices(spaces != tf.roll(spaces, 1, 0))
    starts, ends = edges[::2], edges[1::2]
    return Spans(starts, starts, ends, ends)


def stretches(whole: Spans) -> Spans:
    """Long runs in overlapping parts, as the kernel reads them."""
    first, run = ranges(whole.low, whole.high, STRETCH)
    start, end = tf.gather(whole.low, run), tf.gather(whole.high, run)
    last = tf.minimum(first + STRETCH, end)
    return Spans(tf.maximum(first - MARGIN, start), first, last, tf.minimum(last + MARGIN, end))


def map_spans(
    function: Callable[[tf.Tensor, tf.Tensor], tf.Tensor], spans: Spans, blank: tf.Tensor
) -> tf.Tensor:
    """`blank`, which has an entry for each character, overwritten by the function's results.

    The function takes the characters' positions, [row, time], and the rows' lengths. It gives
    [row, time, ...]. Padding is the position of the text's last line feed.
    """
    lengths, order = tf.math.top_k(spans.high - spans.low, tf.size(spans.low))
    table = tf.gather(tf.stack(spans, axis=1), order)

    def step(done: tf.Tensor, group: tf.Tensor, *found: tf.TensorArray) -> tuple[tf.Tensor, ...]:
        time = lengths[done]
        padding = tf.cumsum(time - lengths[done : done + tf.maximum(1, _CELLS // time)])
        end = done + tf.math.count_nonzero(padding <= _PADDING * time, dtype=tf.int32)
        low, first, last, high = tf.split(table[done:end], 4, axis=1)
        positions = low + tf.range(time)
        results = function(tf.where(positions < high, positions, tf.shape(blank)[0] - 1), lengths[done:end])
        kept = tf.where((positions >= first) & (positions < last))
        parts = zip(found, (positions, results), strict=True)
        return end, group + 1, *(array.write(group, tf.gather_nd(part, kept)) for array, part in parts)

    # Each array starts with an empty part, so that a text of whitespace alone has something to join.
    arrays = [
        tf.TensorArray(empty.dtype, 1, True, infer_shape=False, element_shape=[None, *empty.shape[1:]]).write(
            0, empty
        )
        for empty in (lengths[:0], blank[:0])
    ]
    _, _, places, values = tf.while_loop(
        lambda done, *_: done < tf.size(lengths), step, (0, 1, *arrays), parallel_iterations=1
    )
    return tf.tensor_scatter_nd_update(blank, places.concat()[:, None], values.concat())
