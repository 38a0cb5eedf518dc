"""Starting weights: random ones for a recipe, and new rows for characters that a network lacks."""

from dataclasses import replace

import numpy as np

from nncorr.runtime.model import Floats, Network
from nncorr.text import alphabet
from nncorr.text.characters import Codes
from nncorr.text.labels import SCHEMES, TAGS
from nncorr.text.word_list import PLACES, WordList
from nncorr.training.channels import ATTRIBUTES
from nncorr.training.recipes import Recipe


def random_network(recipe: Recipe, rng: np.random.Generator) -> tuple[Network, Floats]:
    """A network that knows no character yet, started as Keras would start it; and its transitions."""
    units, labels = recipe.units, len(SCHEMES[recipe.scheme])
    inputs = (sum(recipe.window) + 1) * (recipe.embedding + recipe.tag_embedding) + recipe.word_features
    attributes = ATTRIBUTES if recipe.word_features else np.zeros((0, 256, 0), np.float32)

    def glorot(*shape: int) -> Floats:
        return _uniform(rng, np.sqrt(6 / (shape[-2] + shape[-1])), *shape)

    orthogonal = np.linalg.qr(rng.normal(size=(recipe.directions, 3 * units, units)))[0].transpose(0, 2, 1)
    network = Network(
        window=recipe.window,
        alphabet=np.empty(0, np.uint32),
        embeddings=np.zeros((alphabet.CLASSES, recipe.embedding), np.float32),
        tag_embeddings=_uniform(rng, recipe.spread, TAGS, recipe.tag_embedding),
        lists=(WordList.of({}),) * len(attributes),
        attributes=attributes,
        word_kernel=_uniform(rng, recipe.spread, PLACES, attributes.shape[2], recipe.word_features),
        kernel=glorot(recipe.directions, inputs, 3 * units),
        recurrent=np.ascontiguousarray(orthogonal, np.float32),
        bias=np.zeros((recipe.directions, 3 * units), np.float32),
        output=glorot(recipe.directions * units, labels),
        output_bias=np.zeros(labels, np.float32),
    )
    return network, np.zeros((labels, labels), np.float32)


def with_characters(network: Network, codes: Codes, spread: float, rng: np.random.Generator) -> Network:
    """Add the characters that the network lacks. Each starts within `spread` of its class's embedding.

    A network with word channels reads letters and digits by class alone, which carries over to unseen ones.
    """
    new = np.setdiff1d(codes, network.alphabet)
    by_class = [alphabet.LOWER, alphabet.UPPER, alphabet.DIGIT] if network.lists else []
    new = new[~np.isin(alphabet.class_table()[new], [alphabet.EDGE, *by_class])]
    rows = network.embeddings[alphabet.class_table()[new]]
    rows += _uniform(rng, spread, *rows.shape)
    embeddings = np.vstack([network.embeddings, rows])
    return replace(network, alphabet=np.append(network.alphabet, new), embeddings=embeddings)


def _uniform(rng: np.random.Generator, limit: float, *shape: int) -> Floats:
    return rng.uniform(-limit, limit, shape).astype(np.float32)
