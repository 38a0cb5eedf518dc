"""Choosing the examples that may judge a model."""

import logging
from collections.abc import Sequence
from itertools import compress

from nncorr.corpus.overlap import Overlap, originals
from nncorr.corpus.splits import dev_flags
from nncorr.errors import NncorrError
from nncorr.runtime.learnt import learnt_by
from nncorr.runtime.model import Model
from nncorr.training.data.examples import Example

logger = logging.getLogger(__name__)


def texts_of(examples: Sequence[Example]) -> list[str]:
    """Each example's text."""
    return [example.gold.text for example in examples]


def partition(examples: Sequence[Example], flags: Sequence[bool]) -> tuple[list[Example], list[Example]]:
    """The examples without the flag, and those with it."""
    return list(compress(examples, (not flag for flag in flags))), list(compress(examples, flags))


def hold_out(examples: Sequence[Example], *models: Model | None) -> tuple[list[Example], list[Example]]:
    """The examples to learn, and about a tenth to judge by."""
    learnt, held = partition(examples, dev_flags([example.gold for example in examples]))
    while len(fair := _unseen(held, learnt, models)) < len(held):
        kept = set(texts_of(fair))
        learnt, held = learnt + [example for example in held if example.gold.text not in kept], fair
    return learnt, held


def fair_to_judge(held: Sequence[Example], learnt: Sequence[Example], *models: Model | None) -> list[Example]:
    """One of each group of near copies in `held`, unless it copies what was learnt, now or by a model."""
    groups = originals(texts_of(held))
    return _unseen([held[index] for index in sorted(set(groups))], learnt, models)


def dev_apart(dev: list[Example], name: str, learnt: list[Example], *models: Model | None) -> list[Example]:
    """The user's dev sentences, less those that would flatter the score."""
    fair = _unseen(dev, learnt, models)
    if not fair:
        raise NncorrError(
            f"{name}: every sentence is also in train, or was learnt by the starting model, so it can't "
            "judge. Give other sentences, or leave out --dev."
        )
    if len(fair) < len(dev):
        logger.warning(
            "%s: %d of its %d sentences are also in train, or were learnt before, so they are not scored.",
            *(name, len(dev) - len(fair), len(dev)),
        )
    return fair


def _unseen(
    held: Sequence[Example], learnt: Sequence[Example], models: Sequence[Model | None]
) -> list[Example]:
    now, before = Overlap(texts_of(learnt)), learnt_by(*models)
    return [example for example in held if example.gold.text not in now and example.gold.text not in before]
