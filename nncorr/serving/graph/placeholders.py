"""The GRU segmenter's placeholders in the graph."""

from nncorr.kernels.constraints import verdict_of
from nncorr.layers.backend import tf
from nncorr.runtime.placeholders import IDIOM, NUMBER, WORD
from nncorr.serving.graph.dictionary import inside_words
from nncorr.serving.graph.tables import Matches, look_up
from nncorr.text.char_classes import DIGIT, LOWER, UPPER, class_table
from nncorr.text.rules import FORCE


def placeholders(codes: tf.Tensor, idioms: Matches, constraints: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Each character's stand-in, and whether the shortened text keeps it."""
    classes = look_up(class_table(), codes)
    letter, digit = (classes == LOWER) | (classes == UPPER), classes == DIGIT
    number = digit | ((codes == ord(".")) & tf.roll(digit, 1, 0) & tf.roll(digit, -1, 0))
    idiom = inside_words(idioms, tf.zeros_like(codes, tf.bool))
    inside = idiom | (letter & tf.roll(letter, 1, 0)) | (number & tf.roll(number, 1, 0))
    replaced = tf.where(tf.roll(idiom, -1, 0), IDIOM, tf.where(letter, WORD, tf.where(number, NUMBER, codes)))
    return replaced, ~inside | (verdict_of(constraints) == FORCE)


def shortened(matches: Matches, kept: tf.Tensor) -> Matches:
    """The matches in the shortened text. One that starts or ends inside a placeholder is dropped."""
    starts, lengths, values = matches.where(
        tf.gather(kept, matches.starts) & tf.gather(kept, matches.starts + matches.lengths)
    )
    places = tf.cumsum(tf.cast(kept, tf.int32), exclusive=True)
    first, last = tf.gather(places, starts), tf.gather(places, starts + lengths)
    return Matches(first, last - first, values)
