"""What a recipe is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from nncorr.bases.base import Base
from nncorr.runtime.entries import NO_ENTRIES
from nncorr.runtime.model import Model
from nncorr.runtime.open_base import OUTSIDE, ModelBase, NoBase
from nncorr.runtime.segmenter import Segmenter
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
    """The model whose weights training starts from."""
    silver: list[Example] = field(default_factory=list)
    raw: list[str] = field(default_factory=list)
    lexicon: list[str] = field(default_factory=list)
    idioms: list[str] = field(default_factory=list)
    base: Base = field(default_factory=NoBase)
    """Where the examples' base answers come from."""
    previous: Model | None = None
    """The user's own model that this job continues. The general model is not one."""
    repeated: list[Example] = field(default_factory=list)
    """Near copies of sentences that `previous` learnt. They are checked for errors, not counted again."""

    @property
    def earlier_models(self) -> tuple[Model | None, ...]:
        """The models whose training sentences can't judge this job."""
        return self.init, self.previous, self.base.model if isinstance(self.base, ModelBase) else None

    def new_share(self) -> float:
        """This job's share of all the labelled text, with what `previous` learnt."""
        new = sum(len(example.gold.text) for example in self.train)
        return new / max(new + (self.previous.notes.get("characters", 0) if self.previous else 0), 1)

    def over_base(self, model: Model) -> Model:
        """The model, naming this job's base as its own."""
        base_model = self.base.model if isinstance(self.base, ModelBase) else None
        return replace(model, base=self.base.name, base_version=self.base.version, base_model=base_model)

    def shares_base(self, model: Model) -> bool:
        """Whether the model's base is this job's."""
        return (model.base, model.base_model) == (self.base.name, self.over_base(model).base_model)

    def answers(self, model: Model, examples: Sequence[Example]) -> list[Segmentation]:
        """How any model cuts these sentences, over its own base and without the user's dictionary."""
        model, texts = replace(model, dictionary=NO_ENTRIES), [example.gold.text for example in examples]
        if not (self.shares_base(model) or model.base in OUTSIDE):
            return Segmenter(model).segmentations(texts)
        bases = [example.base for example in examples if example.base is not None]
        return Segmenter(self.over_base(model)).segmentations(texts, bases or None)


class Outcome(NamedTuple):
    """A model, and its answers for labelled sentences that it had not learnt from."""

    model: Model
    checked: list[Example]
    answers: list[Segmentation]
