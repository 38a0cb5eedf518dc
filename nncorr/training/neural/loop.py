"""The training loop of every neural recipe."""

import logging
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from nncorr.kernels.network import LABELS
from nncorr.layers.backend import tf, tf_variables
from nncorr.layers.tagger import Tagger
from nncorr.progress import progress
from nncorr.runtime.model import Floats, Network
from nncorr.text.word_list import LENGTHS
from nncorr.training.data.batches import Batch, Rows
from nncorr.training.neural.adam import Adam
from nncorr.training.recipes import Recipe

logger = logging.getLogger(__name__)

_PREDICTION_BATCH = 128
_AVERAGED_SHARE = 0.6


class Trainer:
    """A tagger with its optimiser. The step is traced once, and serves any number of runs."""

    def __init__(self, recipe: Recipe, network: Network, transitions: Floats, seed: int) -> None:
        self.recipe = recipe
        settings = {
            "dropout": recipe.dropout,
            "output_dropout": recipe.output_dropout,
            "margin": recipe.margin,
        }
        # The papers' recipes run Keras's own cells. A GRU of any other recipe is fused.
        cell = {} if recipe.adapts else {"cell": "lstm" if recipe.cell == "lstm" else network.cell}
        self.tagger = Tagger.of(network, transitions, seed=seed, **settings, **cell)
        self._rng = np.random.default_rng(seed)
        self._weights = tf_variables(self.tagger.trainable_weights)
        self._averages = [tf.Variable(weight) for weight in self._weights]
        self._optimiser = Adam(self._weights)
        matrix = tf.TensorSpec([None, None], tf.int32)
        words = tf.TensorSpec([None, None, LENGTHS, len(network.lists)], tf.int32)
        batch = {"ids": matrix, "tags": matrix, "words": words, "labels": matrix}
        number = tf.TensorSpec([], tf.float32)
        self._step = compiled(self._update, batch, number, number)
        self._predict = compiled(self.tagger.emissions, batch)

    def restart(self, network: Network, transitions: Floats) -> None:
        """Go back to these weights, and forget Adam's moments."""
        self.tagger.assign(network, transitions)
        self._optimiser.reset()

    def checkpoint(self) -> tf.train.Checkpoint:
        """The weights and the optimiser's state, to be written and read back."""
        return tf.train.Checkpoint(optimiser=self._optimiser)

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

    def while_improving(self, rows: Rows, dev: Rows, earlier: Sequence[float] = ()) -> Iterator[list[float]]:
        """Train until dev F1 stops rising. After each epoch, give every epoch's dev F1 so far.

        `earlier` are those of a run that this one continues.
        """
        history = list(earlier)
        while not has_finished(self.recipe, history):
            loss = self.epoch(rows, len(history))
            history.append(self.f1(dev))
            logger.debug("Epoch %d: loss %.3f, dev F1 %.2f", len(history), loss, history[-1])
            yield history

    def until_best(self, rows: Rows, dev: Rows, on_epoch: Callable[[float], object] | None = None) -> None:
        """Train until dev F1 stops rising, and keep the best weights."""
        with progress(None, "Training", unit="epoch") as bar:
            for history in self.while_improving(rows, dev):
                bar.update()
                bar.set_postfix_str(f"dev F1 {history[-1]:.2f}", refresh=False)
                if on_epoch:
                    on_epoch(history[-1])
                if best_epoch(history) == len(history):
                    kept = [weight.numpy() for weight in self._weights]
        logger.info(
            "Trained for %d epochs, and kept the weights of epoch %d.", len(history), best_epoch(history)
        )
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
            self.recipe.scheme, self.scores(rows), self.tagger.crf.transitions.numpy()
        ).f1

    def _update(self, batch: Batch, learning_rate: tf.Tensor, share: tf.Tensor) -> tf.Tensor:
        recipe = self.recipe
        with tf.GradientTape() as tape:
            loss = self.tagger.row_loss(self.tagger(batch, training=True), batch["labels"])
        gradients = [tf.convert_to_tensor(gradient) for gradient in tape.gradient(loss, self._weights)]
        if recipe.l2:  # the gradient of l2 / 2 times the squared norm
            gradients = [g + recipe.l2 * w for g, w in zip(gradients, self._weights, strict=True)]
        self._optimiser.apply(gradients, learning_rate)
        for weight, average in zip(self._weights, self._averages, strict=True):
            average.assign_add(share * (weight - average))
        return loss


def best_epoch(history: Sequence[float]) -> int:
    """The first epoch with the best dev F1, counted from 1; or 0 before there is any."""
    return int(np.argmax(history)) + 1 if history else 0


def has_finished(recipe: Recipe, history: Sequence[float]) -> bool:
    """Whether training stops after epochs with these dev F1s."""
    return len(history) >= recipe.epochs or len(history) - best_epoch(history) >= recipe.patience


def compiled(function: Callable[..., tf.Tensor], *signature: object) -> Callable[..., tf.Tensor]:
    """The ops of a small RNN take less time to run than to schedule, so they run in order on one thread."""
    graph = tf.function(function, input_signature=signature, autograph=False)

    def run(*arguments: object) -> tf.Tensor:
        with tf.experimental.function_executor_type("SINGLE_THREADED_EXECUTOR"):
            return graph(*arguments)

    return run
