"""Train our network on the labelled sentences, and on episodes made of them."""

from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from general import sources
from general.episodes import episodes
from nncorr.bases.built_in import BUILT_IN
from nncorr.corpus.splits import fold_numbers
from nncorr.kernels.word_table import word_table
from nncorr.runtime.encode import Encoder
from nncorr.runtime.model import Floats, Model, Network
from nncorr.runtime.open_base import base_segmentations
from nncorr.teacher.encoder import DEFAULT_TEACHER
from nncorr.text import char_classes
from nncorr.text.characters import Codes, code_points
from nncorr.text.rules import RULES
from nncorr.text.segmentation import Segmentation, join_lines
from nncorr.text.word_list import WordList
from nncorr.training.data.batches import Rows, WordValues, word_values
from nncorr.training.data.examples import Example, Sample
from nncorr.training.lexicon.attributes import ATTRIBUTES, GENERAL, INHERITED, LABELLED, LEXICON, USER_WORD
from nncorr.training.lexicon.counts import LIST_FOLDS, Counts, count_words, labelled_list
from nncorr.training.neural.init import random_network, with_characters
from nncorr.training.neural.loop import Trainer
from nncorr.training.recipes import Recipe

EMBEDDING_SCALE = 0.7
"""Large beside Adam's steps, so that training moves the pretrained vectors little."""
EPOCHS, BATCH, LEARNING_RATE = 3, 256, 0.008
TRADITIONAL_SHARE = 0.1
GLOSSARY_SHARE = 0.25
"""The episodes that show a glossary instead of counts."""
DROPOUT = {
    "character_dropout": 0.04,
    "dropout": 0.25,
    "output_dropout": 0.1,
    "word_dropout": 0.04,
    "base_dropout": 0.6,
}


class Lessons:
    """Each sentence twice, as labelled and in an episode, with what the word lists say about it."""

    def __init__(self, sentences: list[Segmentation]) -> None:
        rng = np.random.default_rng(0)
        runs = list(episodes(sentences, rng))
        both = sentences + [sentence for run in runs for sentence in run]
        texts = [_traditional(s.text) if rng.random() < TRADITIONAL_SHARE else s.text for s in sentences]
        bases = base_segmentations(BUILT_IN["jieba"](), texts) or []
        examples = [
            Example(Segmentation(text, sentence.gaps), base)
            for text, sentence, base in zip(2 * texts, both, 2 * bases, strict=True)
        ]
        self.sample = Sample(examples, Encoder(RULES, None))

        lists = [WordList.of({})] * len(ATTRIBUTES)
        lists[GENERAL] = sources.general_list()
        self.codes = code_points(sources.as_read("\n".join(texts)))
        values = word_values(word_table(lists), self.codes)
        counts = _count(sentences, self.codes, values)
        useful = {string: row for string, row in counts.items() if row[0] > 1 or row[1]}
        listed, _ = labelled_list(useful, {})
        lists[LABELLED] = WordList(listed.codes, listed.values | np.uint32(INHERITED))
        values[..., LABELLED][values[..., LABELLED] > 0] |= INHERITED
        self.lists = tuple(lists)
        self.values = np.concatenate([values, np.zeros_like(values[:1]), values])

        in_episodes, start = self.values[len(values) + 1 :], 0
        for run in runs:
            end = start + len(join_lines(run).text)
            show = _show_glossary if rng.random() < GLOSSARY_SHARE else _count
            show(run, self.codes[start:end], in_episodes[start:end])
            start = end + 1

    def teach(self, recipe: Recipe) -> Model:
        """A model of this recipe's network."""
        rng = np.random.default_rng(0)
        network, transitions = random_network(recipe, rng)
        network = _with_embeddings(
            replace(network, lists=self.lists, variants=sources.variants()), *encoder_characters()
        )
        codes, counts = np.unique(self.codes, return_counts=True)
        network = with_characters(network, codes[counts > 2], recipe.init_range, rng)
        trainer = Trainer(replace(recipe, **DROPOUT), network, transitions, seed=0)
        rows = Rows(self.sample, network, recipe.scheme, recipe.piece, self.values)
        trainer.averaged(rows, EPOCHS, BATCH, LEARNING_RATE, f"Training {recipe.name}")
        return Model(recipe.name, recipe.scheme, *trainer.tagger.extract(network))


@cache
def encoder_characters() -> tuple[Codes, Floats]:
    """The simplified characters that the pretrained encoder knows, and its vectors for them."""
    import transformers

    vocabulary = transformers.AutoTokenizer.from_pretrained(DEFAULT_TEACHER).get_vocab()
    table = transformers.AutoModel.from_pretrained(DEFAULT_TEACHER).get_input_embeddings().weight
    han = [t for t in vocabulary if len(t) == 1 and char_classes.class_table()[ord(t)] == char_classes.HAN]
    known = sorted(character for character in han if sources.as_read(character) == character)
    return code_points("".join(known)), table.detach().numpy()[[vocabulary[c] for c in known]]


def _with_embeddings(network: Network, alphabet: Codes, vectors: Floats) -> Network:
    """Embed each character by the principal components of its vector."""
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    # The components come from the characters that make up words; the rest of the vocabulary is rare ones.
    counts = np.bincount(network.lists[GENERAL].codes, minlength=alphabet.max() + 1)[alphabet]
    weights = np.sqrt(counts / counts.sum())
    vectors -= np.average(vectors, 0, weights)
    axes = np.linalg.svd(vectors * np.sqrt(weights)[:, None], full_matrices=False)[2]
    reduced = vectors @ axes[: network.embeddings.shape[1]].T
    embeddings = np.vstack([network.embeddings, reduced * EMBEDDING_SCALE / reduced.std()])
    return replace(network, alphabet=alphabet, embeddings=embeddings.astype(np.float32))


def _traditional(text: str) -> str:
    converted = sources.converter("s2tw").convert(text)
    return converted if len(converted) == len(text) else text


def _folds(sentences: list[Segmentation]) -> NDArray[np.int64]:
    """The fold of each character."""
    texts = [sentence.text for sentence in sentences]
    return np.repeat(fold_numbers(texts, LIST_FOLDS), [len(text) + 1 for text in texts])


def _count(sentences: list[Segmentation], codes: Codes, values: WordValues) -> Counts:
    return count_words(codes, join_lines(sentences).gaps, _folds(sentences), values, {})


def _show_glossary(sentences: list[Segmentation], codes: Codes, values: WordValues) -> None:
    """List as the user's words those that a sentence of another fold has."""
    counted = np.zeros_like(values)
    _count(sentences, codes, counted)
    ever_a_word = ATTRIBUTES[LABELLED, :, 0] > 0
    values[..., LEXICON] = ever_a_word[counted[..., LABELLED]] * USER_WORD
