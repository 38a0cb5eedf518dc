"""Print the speed of the exported graph beside that of the plain Keras model, as a Markdown table."""

import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np

import nncorr
from nncorr.corpus.reading import read_corpus
from nncorr.kernels.word_table import word_table
from nncorr.layers.backend import tf
from nncorr.layers.tagger import Tagger
from nncorr.runtime.open_base import base_segmentations
from nncorr.serving.chain import input_names
from nncorr.text import char_classes, labels
from nncorr.training.data.batches import word_values

BATCHES = {1: 24, 32: 6, 256: 3}
"""How many batches of each size are timed."""
ROUNDS = 3
CLOCKS = {"wall": time.perf_counter, "cpu": time.process_time}


@click.command(help=__doc__)
@click.argument("corpus")
@click.option("-m", "--model", help="A neural model file. By default, the shipped general model.")
@click.option("--clock", type=click.Choice(list(CLOCKS)), default="wall", help="Use cpu on a busy machine.")
def main(corpus: str, model: str | None, clock: str) -> None:
    segmenter, now = nncorr.load(model), CLOCKS[clock]
    texts = ["".join(sentence.text.split()) for sentence in read_corpus(corpus).sentences]
    with tempfile.TemporaryDirectory() as folder:
        version = nncorr.export(segmenter, folder)
        size = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
        start = now()
        graph = tf.saved_model.load(str(version)).signatures["serving_default"]
        loading = now() - start
    tagger = Tagger.of(segmenter.model.scorer, segmenter.model.transitions).emissions
    compiled = tf.function(lambda inputs: tagger(inputs), autograph=False, reduce_retracing=True)
    keras_inputs = keras_reader(segmenter)

    print("| Batch | Graph, characters/s | Plain Keras | Graph ÷ plain | Traced Keras | Graph, ms a batch |")
    print("|--:|--:|--:|--:|--:|--:|")
    for rows, count in BATCHES.items():
        batches = np.random.default_rng(0).choice(np.array(texts, object), (count, rows)).tolist()
        characters = sum(len(text) for batch in batches for text in batch)
        requests, inputs = [request(segmenter, b) for b in batches], list(map(keras_inputs, batches))
        ours = seconds(lambda request: graph(**request), requests, now)
        plain, traced = seconds(tagger, inputs, now), seconds(compiled, inputs, now)
        print(
            f"| {rows} | {characters / ours:,.0f} | {characters / plain:,.0f} | {plain / ours:.1f} "
            f"| {characters / traced:,.0f} | {1000 * ours / count:.1f} |"
        )
    print(f"\nThe SavedModel has {size / 1e6:.1f} MB and loads in {loading:.1f} s.")


def request(segmenter: nncorr.Segmenter, texts: list[str]) -> dict[str, tf.Tensor]:
    """The graph's inputs."""
    rows = {"text": texts}
    if "base_words" in input_names(segmenter.model):
        rows["base_words"] = [" ".join(base.words()) for base in base_segmentations(segmenter.base, texts)]
    return {name: tf.constant(values) for name, values in rows.items()}


def keras_reader(segmenter: nncorr.Segmenter) -> Callable[[list[str]], dict[str, tf.Tensor]]:
    """A function from texts to the Keras model's inputs, padded to the longest."""
    network = segmenter.model.scorer
    ids, words = char_classes.id_table(network.alphabet), word_table(network.lists)

    def padded(rows: list[np.ndarray], value: int) -> tf.Tensor:
        return tf.constant(tf.keras.utils.pad_sequences(rows, padding="post", value=value))

    def read(texts: list[str]) -> dict[str, tf.Tensor]:
        rows = [segmenter.engine.encoder.encode(text, segmenter.base.lengths([text])) for text in texts]
        return {
            "ids": padded([ids[row.codes] for row in rows], char_classes.PAD_ID),
            "tags": padded([row.tags for row in rows], labels.PAD_TAG),
            "words": padded([word_values(words, row.codes)[..., : len(network.lists)] for row in rows], 0),
        }

    return read


def seconds(function: Callable[[Any], object], batches: Sequence[Any], now: Callable[[], float]) -> float:
    """The median time of a pass over the batches, after one pass to warm up."""
    times = []
    for _ in range(1 + ROUNDS):
        start = now()
        for batch in batches:
            function(batch)
        times.append(now() - start)
    return statistics.median(times[1:])


if __name__ == "__main__":
    main()
