"""Train the shipped general model on the two UD sets. Needs the extras `teacher` and `peers`.

Usage: NNCORR_DATA=FOLDER python scripts/train_general.py [-o MODEL]
"""

import logging
import os
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import click
import numpy as np
import transformers

import nncorr
from nncorr.corpus.reading import read_corpus
from nncorr.runtime.model import Model, Network
from nncorr.runtime.model_file import GENERAL_MODEL
from nncorr.text import char_classes
from nncorr.text.characters import normalise
from nncorr.text.word_list import WordList, listable
from nncorr.training.lexicon.attributes import GENERAL, general_value
from nncorr.training.neural.init import random_network
from nncorr.training.recipes import DEFAULT, Recipe

SETS = ("ud_gsdsimp", "ud_gsd")
ENCODER = "google-bert/bert-base-chinese"
EMBEDDING_SCALE = 0.7
"""Large beside Adam's steps, so that training moves the pretrained vectors little."""
RECIPE = replace(DEFAULT, word_dropout=0.1, base_dropout=0.3)
LICENCE = "CC BY-SA 4.0, as it is or descends from nncorr's general model"


def starting_model(recipe: Recipe) -> Model:
    """Random weights, with jieba's dictionary and the encoder's character embeddings."""
    network, transitions = random_network(recipe, np.random.default_rng(0))
    lists = list(network.lists)
    lists[GENERAL] = jieba_dictionary()
    network = with_encoder_characters(replace(network, lists=tuple(lists)))
    return Model(recipe.name, recipe.scheme, network, transitions, notes={"licence": LICENCE})


def jieba_dictionary() -> WordList:
    """The dict.txt of the jieba package."""
    rows = map(str.split, (files("jieba") / "dict.txt").read_text("utf-8").splitlines())
    values = {normalise(word): general_value(int(frequency), tag) for word, frequency, tag in rows}
    return WordList.of({word: values[word] for word in listable(values)})


def with_encoder_characters(network: Network) -> Network:
    """Each Han character that the encoder knows, embedded by the principal components of its vector."""
    vocabulary = transformers.AutoTokenizer.from_pretrained(ENCODER).get_vocab()
    table = transformers.AutoModel.from_pretrained(ENCODER).get_input_embeddings().weight.detach().numpy()
    known = sorted(
        t for t in vocabulary if len(t) == 1 and char_classes.class_table()[ord(t)] == char_classes.HAN
    )
    vectors = table[[vocabulary[character] for character in known]]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    # The components come from the characters that make up words; the rest of the vocabulary is rare ones.
    counts = np.bincount(network.lists[GENERAL].codes, minlength=0x40000)[list(map(ord, known))]
    weights = np.sqrt(counts / counts.sum())
    vectors -= np.average(vectors, 0, weights)
    axes = np.linalg.svd(vectors * np.sqrt(weights)[:, None], full_matrices=False)[2]
    reduced = vectors @ axes[: network.embeddings.shape[1]].T
    embeddings = np.vstack([network.embeddings, reduced * EMBEDDING_SCALE / reduced.std()]).astype(np.float32)
    return replace(network, alphabet=np.array(list(map(ord, known)), np.uint32), embeddings=embeddings)


def both(data: Path, split: str) -> list:
    """The two sets side by side, so that a sentence and its other spelling fall in the same fold."""
    corpora = [read_corpus(data / name / f"{split}.txt").sentences for name in SETS]
    return [sentence for pair in zip(*corpora, strict=True) for sentence in pair]


@click.command(help=__doc__)
@click.option("-o", "--output", default=GENERAL_MODEL)
def main(output: Path) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("nncorr").setLevel(logging.INFO)
    data = Path(os.environ["NNCORR_DATA"])
    start = nncorr.Segmenter(starting_model(RECIPE))
    segmenter = nncorr.fit(
        both(data, "train"), dev=both(data, "dev"), recipe=RECIPE, init=start, base="jieba"
    )
    segmenter.save(output)
    print(segmenter.report)
    for name in SETS:
        print(name, nncorr.evaluate(data / name / "test.txt", segmenter), sep="\n")


if __name__ == "__main__":
    main()
