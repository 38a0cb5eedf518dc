"""Starting weights: random ones for a recipe, and new rows for characters that a network lacks."""

from dataclasses import replace

import numpy as np

from nncorr.runtime.model import Floats, Network
from nncorr.text import char_classes
from nncorr.text.characters import Codes, variant_table
from nncorr.text.labels import SCHEMES, TAGS
from nncorr.text.word_list import PLACES, WordList
from nncorr.training.lexicon.attributes import ATTRIBUTES
from nncorr.training.recipes import Recipe


def random_network(recipe: Recipe, rng: np.random.Generator) -> tuple[Network, Floats]:
    """A network that knows no character yet, started as Keras would start it; and its transitions."""
    units, labels = recipe.units, len(SCHEMES[recipe.scheme])
    inputs = (sum(recipe.window) + 1) * (recipe.embedding + recipe.tag_embedding) + recipe.word_features
    attributes = ATTRIBUTES if recipe.word_features else np.zeros((0, 256, 0), np.float32)

    def glorot(*shape: int) -> Floats:
        return _uniform(rng, np.sqrt(6 / (shape[-2] + shape[-1])), *shape)

    if recipe.cell == "dense":
        cell, directions, gates, recurrent = "dense", 1, units, np.zeros((1, units, 0))
    else:
        cell, directions, gates = "gru", recipe.directions, 3 * units
        recurrent = np.linalg.qr(rng.normal(size=(directions, gates, units)))[0].transpose(0, 2, 1)
    network = Network(
        window=recipe.window,
        alphabet=np.empty(0, np.uint32),
        embeddings=np.zeros((char_classes.CLASSES, recipe.embedding), np.float32),
        tag_embeddings=_uniform(rng, recipe.init_range, TAGS, recipe.tag_embedding),
        lists=(WordList.of({}),) * len(attributes),
        attributes=attributes,
        word_kernel=_uniform(rng, recipe.init_range, PLACES, attributes.shape[2], recipe.word_features),
        kernel=glorot(directions, inputs, gates),
        recurrent=np.ascontiguousarray(recurrent, np.float32),
        bias=np.zeros((directions, gates), np.float32),
        output=glorot(directions * units, labels),
        output_bias=np.zeros(labels, np.float32),
        cell=cell,
    )
    return network, np.zeros((labels, labels), np.float32)


def with_characters(network: Network, codes: Codes, init_range: float, rng: np.random.Generator) -> Network:
    """Add the characters that the network lacks. Each starts within `init_range` of its class's.

    A network with lexicon features reads letters and digits by class alone, so unseen ones work too.
    """
    new = np.setdiff1d(variant_table(network.variants)[codes], network.alphabet)
    by_class = [char_classes.LOWER, char_classes.UPPER, char_classes.DIGIT] if network.lists else []
    new = new[~np.isin(char_classes.class_table()[new], [char_classes.PAD_ID, *by_class])]
    rows = network.embeddings[char_classes.class_table()[new]]
    rows += _uniform(rng, init_range, *rows.shape)
    embeddings = np.vstack([network.embeddings, rows])
    return replace(network, alphabet=np.append(network.alphabet, new), embeddings=embeddings)


def _uniform(rng: np.random.Generator, limit: float, *shape: int) -> Floats:
    return rng.uniform(-limit, limit, shape).astype(np.float32)
