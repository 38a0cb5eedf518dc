"""What a recipe is given, and what it gives back."""

from dataclasses import dataclass, field
from typing import NamedTuple

from nncorr.runtime.model import Model
from nncorr.text.rules import RULES
from nncorr.text.segmentation import Segmentation
from nncorr.training.data.examples import Example


@dataclass(frozen=True)
class Job:
    """Everything that a recipe learns from. Nothing in it but `dev` overlaps `dev`."""

    train: list[Example]
    dev: list[Example]
    """Empty asks the default recipe for cross-validation."""
    learn_dev: bool = False
    """Whether the default recipe may train on `dev` too, once it has chosen and reported."""
    seed: int = 0
    rules: tuple[str, ...] = RULES
    init: Model | None = None
    silver: list[Example] = field(default_factory=list)
    raw: list[str] = field(default_factory=list)
    lexicon: list[str] = field(default_factory=list)
    idioms: list[str] = field(default_factory=list)


class Outcome(NamedTuple):
    """A model, and its answers for labelled sentences that it had not learnt from."""

    model: Model
    checked: list[Example]
    answers: list[Segmentation]
