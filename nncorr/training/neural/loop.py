"""The training loop of every neural recipe."""

import logging
from collections.abc import Callable

import numpy as np

from nncorr.kernels.network import LABELS
from nncorr.layers.backend import tf
from nncorr.layers.losses import likelihood_loss, margin_loss
from nncorr.layers.tagger import Tagger, row_lengths
from nncorr.progress import progress
from nncorr.runtime.model import Floats, Network
from nncorr.text.word_list import LENGTHS
from nncorr.training.data.batches import Batch, Rows
from nncorr.training.recipes import Recipe

logger = logging.getLogger(__name__)

_PREDICTION_BATCH = 128
_AVERAGED_SHARE = 0.6


class Trainer:
    """A tagger with its optimiser. The step is traced once, and serves any number of runs."""

    def __init__(self, recipe: Recipe, network: Network, transitions: Floats, seed: int) -> None:
        self.recipe = recipe
        self.tagger = Tagger(
            network, transitions, recipe.dropout, recipe.output_dropout, seed, recipe.cell == "lstm"
        )
        self._rng = np.random.default_rng(seed)
        self._weights = self.tagger.trainable_weights
        self._averages = [tf.Variable(weight) for weight in self._weights]
        self._rate = tf.Variable(recipe.learning_rate)
        self._optimiser = tf.keras.optimizers.legacy.Adam(self._rate)  # one fused op for each weight
        matrix = tf.TensorSpec([None, None], tf.int32)
        words = tf.TensorSpec([None, None, LENGTHS, len(network.lists)], tf.int32)
        batch = {"ids": matrix, "tags": matrix, "words": words, "labels": matrix}
        number = tf.TensorSpec([], tf.float32)
        self._step = _compiled(self._update, batch, number, number)
        self._predict = _compiled(lambda inputs: self.tagger(inputs), batch)

    def restart(self, network: Network, transitions: Floats) -> None:
        """Go back to these weights, and forget Adam's moments."""
        self.tagger.assign(network, transitions)
        for variable in self._optimiser.variables():
            variable.assign(tf.zeros_like(variable))

    def checkpoint(self) -> tf.train.Checkpoint:
        """The weights and the optimiser's state, to be written and read back."""
        return tf.train.Checkpoint(weights=list(self._weights), optimiser=self._optimiser)

    def epoch(self, rows: Rows, earlier: int = 0) -> float:
        """One pass, after so many earlier ones. Returns the mean loss of a row."""
        recipe = self.recipe
        batches = enumerate(
            rows.shuffled(recipe, recipe.batch, self._rng), earlier * -(-len(rows) // recipe.batch)
        )
        losses = [
            self._step(batch, recipe.learning_rate / 2 ** (step / recipe.half_life), 1.0)
            for step, batch in batches
        ]
        return float(np.mean(losses))

    def until_best(self, rows: Rows, dev: Rows, on_epoch: Callable[[float], object] | None = None) -> None:
        """Train until dev F1 stops rising, and keep the best weights."""
        best, best_epoch, kept = -1.0, 0, []
        with progress(None, "Training", unit="epoch") as bar:
            for epoch in range(1, self.recipe.epochs + 1):
                loss, f1 = self.epoch(rows, epoch - 1), self.f1(dev)
                bar.update()
                bar.set_postfix_str(f"dev F1 {f1:.2f}", refresh=False)
                logger.debug("Epoch %d: loss %.3f, dev F1 %.2f", epoch, loss, f1)
                if on_epoch:
                    on_epoch(f1)
                if f1 > best:
                    best, best_epoch, kept = f1, epoch, [weight.numpy() for weight in self._weights]
                if epoch - best_epoch >= self.recipe.patience:
                    break
        logger.info("Trained for %d epochs, and kept the weights of epoch %d.", epoch, best_epoch)
        for weight, value in zip(self._weights, kept, strict=True):
            weight.assign(value)

    def averaged(self, rows: Rows, epochs: int, size: int, learning_rate: float, description: str) -> None:
        """Train at a falling rate, and keep the mean of the weights over the last steps."""
        steps = epochs * -(-len(rows) // size)
        batches = (batch for _ in range(epochs) for batch in rows.shuffled(self.recipe, size, self._rng))
        for step, batch in enumerate(progress(batches, description, total=steps, unit="batch")):
            schedule = min((step + 1) / 10, 1 - 0.7 * step / steps)
            self._step(
                batch, learning_rate * schedule, 1 / max(1, step + 1 - int(steps * (1 - _AVERAGED_SHARE)))
            )
        for weight, average in zip(self._weights, self._averages, strict=True):
            weight.assign(average)

    def scores(self, rows: Rows) -> Floats:
        """The label scores of the rows' sample, from Keras, in the form that the decoder takes."""
        scores = np.zeros((len(rows.sample.sentence), LABELS), np.float32)
        for positions, batch in rows.in_order(_PREDICTION_BATCH):
            found = self._predict(batch).numpy()
            scores[positions[positions >= 0], : found.shape[-1]] = found[positions >= 0]
        return scores

    def f1(self, rows: Rows) -> float:
        """Word F1 on the rows' sample."""
        return rows.sample.judge(
            self.recipe.scheme, self.scores(rows), self.tagger.crf.chain_kernel.numpy()
        ).f1

    def _update(self, batch: Batch, learning_rate: tf.Tensor, share: tf.Tensor) -> tf.Tensor:
        recipe = self.recipe
        with tf.GradientTape() as tape:
            scores = self.tagger(batch, training=True)
            path = scores, batch["labels"], row_lengths(batch["ids"]), self.tagger.crf.chain_kernel
            loss = tf.reduce_mean(
                margin_loss(*path, recipe.margin) if recipe.margin else likelihood_loss(*path)
            )
        gradients = [tf.convert_to_tensor(gradient) for gradient in tape.gradient(loss, self._weights)]
        if recipe.l2:  # the gradient of l2 / 2 times the squared norm
            gradients = [g + recipe.l2 * w for g, w in zip(gradients, self._weights, strict=True)]
        self._rate.assign(learning_rate)
        self._optimiser.apply_gradients(zip(gradients, self._weights, strict=True))
        for weight, average in zip(self._weights, self._averages, strict=True):
            average.assign_add(share * (weight - average))
        return loss


def _compiled(function: Callable[..., tf.Tensor], *signature: object) -> Callable[..., tf.Tensor]:
    return tf.function(function, input_signature=signature, autograph=False)
