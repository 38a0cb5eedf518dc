"""Time a training step of the default recipe's network with `FusedGRU`, and with Keras's own GRU."""

import time
from collections.abc import Callable

import numpy as np

from nncorr.layers.backend import tf
from nncorr.layers.tagger import Tagger
from nncorr.text.word_list import LENGTHS
from nncorr.training.neural.init import random_network
from nncorr.training.neural.loop import compiled
from nncorr.training.recipes import DEFAULT

ROUNDS = 20


def training_step(cell: str) -> Callable[[], object]:
    """The loss and its gradients, on a full batch."""
    random, shape = np.random.default_rng(0), (DEFAULT.batch, DEFAULT.piece)
    tagger = Tagger.of(*random_network(DEFAULT, random), cell=cell, dropout=DEFAULT.dropout)
    ids = tf.constant(random.integers(1, 4, shape, np.int32))
    words = (
        tf.constant(random.random((*shape, LENGTHS, tagger.lists)) < 0.02)
        & tf.sequence_mask(DEFAULT.piece - 1 - tf.range(DEFAULT.piece), LENGTHS)[..., None]
    )

    def step(inputs: dict[str, tf.Tensor]) -> tf.Tensor:
        with tf.GradientTape() as tape:
            loss = tagger.row_loss(tagger(inputs, training=True), inputs["ids"])
        return tape.gradient(loss, tagger.trainable_weights)

    inputs = {"ids": ids, "tags": ids, "words": tf.cast(words, tf.int32)}
    run = compiled(step, tf.nest.map_structure(tf.TensorSpec.from_tensor, inputs))
    return lambda: run(inputs)


def main() -> None:
    """The cells take turns, and each one's best time counts."""
    steps = {cell: training_step(cell) for cell in ("fused_gru", "gru")}
    times: dict[str, list[float]] = {cell: [] for cell in steps}
    for _ in range(ROUNDS):
        for cell, step in steps.items():
            start = time.process_time()
            step()
            times[cell].append(time.process_time() - start)
    for cell, seconds in times.items():
        print(f"{cell}: {1000 * min(seconds):.1f} ms a batch, after {seconds[0]:.1f} s for the first")


if __name__ == "__main__":
    main()
