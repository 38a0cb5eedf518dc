"""Opening the base that a model names, which may be another model."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from nncorr.bases.base import Base
from nncorr.bases.built_in import BUILT_IN
from nncorr.errors import NncorrError
from nncorr.runtime.batches import map_chunks
from nncorr.runtime.model import Model, Network
from nncorr.runtime.pipeline import Engine
from nncorr.text.labels import NO_BASE, PAD_TAG, TAGS
from nncorr.text.segmentation import NO_LENGTHS, Lengths, Segmentation, split_lines

logger = logging.getLogger(__name__)

OUTSIDE = ("callable", "presegmented")
"""The bases that a model file can't bring back."""
ADVICE = 1.0
"""What a model without a base gives for each gap where it agrees with another tool, in log odds."""


class NoBase(Base):
    """The model reads the text alone."""

    name = "none"
    version = ""

    def lengths(self, texts: Sequence[str]) -> Lengths:
        return NO_LENGTHS

    def cut(self, text: str) -> list[str]:
        return []


class ModelBase(Base):
    """Another nncorr model."""

    name = "model"
    version = ""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._engine, self._base = Engine(model), open_base(model)

    def lengths(self, texts: Sequence[str]) -> Lengths:
        text = "\n".join(texts)
        return Segmentation(text, self._engine.gaps(text, self._base.lengths(texts))).lengths()

    def cut(self, text: str) -> list[str]:
        return self._engine.tokens(text, self._base)


def open_base(model: Model) -> Base:
    """The base that the model was fitted over."""
    if model.base_model is not None:
        return ModelBase(model.base_model)
    if model.base == NoBase.name:
        return NoBase()
    if model.base in OUTSIDE:
        raise NncorrError(
            f"This model corrects another tool ({model.base}), so it can't take raw text alone. Give it that "
            "tool's words, with --presegmented or correct(words), or the tool itself: "
            "nncorr.load(path, base=function)."
        )
    if model.base not in BUILT_IN:
        raise NncorrError(
            f"This model's base, {model.base!r}, is not one that this nncorr has. Upgrade nncorr."
        )
    base = BUILT_IN[model.base]()
    if not base.answers_like(model.base_version):
        logger.warning(
            "This model was fitted over %s, and %s is installed. Evaluate it again, or install that one.",
            model.base_version,
            base.version,
        )
    return base


def as_corrector(model: Model) -> Model:
    """The model, ready to take another tool's words.

    One without a base never learnt to read them. So its network doesn't see them, and its decoder trusts
    them a little: they settle what the network is unsure of.
    """
    network = model.scorer
    if model.base != NoBase.name:
        return model
    if not isinstance(network, Network) or model.scheme == "uid":
        raise NncorrError(
            f"This {model.recipe} model was fitted without a base, so it can't correct a tool's words. "
            "Give it raw text."
        )
    blind = network.tag_embeddings[np.where(np.arange(TAGS) == PAD_TAG, PAD_TAG, NO_BASE)]
    scorer = replace(network, tag_embeddings=blind)
    return replace(model, scorer=scorer, base="callable", trust=ADVICE * model.temperature)


def base_segmentations(base: Base, texts: Sequence[str]) -> list[Segmentation] | None:
    """The base's own answers, with whitespace apart; None for no base."""
    if isinstance(base, NoBase):
        return None

    def segment(chunk: slice) -> list[Segmentation]:
        joined = Segmentation.from_lengths("\n".join(texts[chunk]), base.lengths(texts[chunk]))
        return split_lines(texts[chunk], joined.gaps)

    return list(chain.from_iterable(map_chunks(segment, texts)))
