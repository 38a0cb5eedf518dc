"""Recipes: the settings that turn one model builder and one loop into each of our models."""

import math
from dataclasses import dataclass, replace

from nncorr.errors import NncorrError


@dataclass(frozen=True)
class Recipe:
    """A neural recipe. The defaults are those of the first paper, section 4.1.5."""

    name: str
    scheme: str = "uid"
    embedding: int = 50
    tag_embedding: int = 10
    """0 for a segmenter, which has no base."""
    window: tuple[int, int] = (1, 1)
    word_features: int = 0
    """The size that the word-list channels are projected to; 0 for none."""
    cell: str = "gru"
    """Or `dense`, as in `Network.cell`. `lstm` trains, for comparison, but no model file can hold it."""
    units: int = 50
    directions: int = 2
    placeholders: bool = False
    pretrain: bool = False
    usual_base: str = "jieba"
    """The base that `fit` takes when it is given none, if the recipe can have one."""
    init_range: float = 1.0
    """Random embeddings start between this and its negative."""

    dropout: float = 0.2
    output_dropout: float = 0.0
    character_dropout: float = 0.0
    word_dropout: float = 0.0
    base_dropout: float = 0.0
    l2: float = 1e-5

    margin: float = 0.0
    """The max-margin loss's cost of a wrong tag; 0 for the CRF's likelihood."""
    learning_rate: float = 0.005
    """Adam's."""
    half_life: float = math.inf
    """The rate halves in this many batches."""
    batch: int = 20
    piece: int = 256
    """Longer sentences train in pieces."""
    epochs: int = 100
    patience: int = 5
    """Stop after this many epochs with no better dev F1."""

    def __post_init__(self) -> None:
        cells = ("gru", "dense") if self.adapts else ("gru", "dense", "lstm")
        if self.cell not in cells:
            raise NncorrError(f"The recipe {self.name} can't have the cell {self.cell!r}. Use gru or dense.")
        if min(self.epochs, self.patience, self.batch, self.piece) < 1:
            raise NncorrError(
                f"The epochs, patience, batch and piece of the recipe {self.name} must be 1 or more."
            )

    @property
    def adapts(self) -> bool:
        """Whether it is trained as the default is, and not as in a paper."""
        return self.word_features > 0


@dataclass(frozen=True)
class CrfRecipe:
    """A CRFsuite recipe. A template lists the (column, offset) pairs that one kind of feature looks at."""

    name: str
    scheme: str
    templates: tuple[tuple[tuple[str, int], ...], ...]
    algorithm: str = "lbfgs"
    """CRFsuite's name for it. `pa`, averaged passive-aggressive, needs few iterations and has no `l2`."""
    l2: float = 0.1
    iterations: int = 60
    adapts = False


def character_templates(*offsets: tuple[int, ...]) -> tuple[tuple[tuple[str, int], ...], ...]:
    """One template for each tuple of character offsets."""
    return tuple(tuple(("character", offset) for offset in template) for template in offsets)


NNC = Recipe("nnc")
GRU = Recipe(
    "gru",
    scheme="bmes",
    embedding=100,
    tag_embedding=0,
    window=(0, 2),
    units=150,
    directions=1,
    placeholders=True,
    init_range=0.3,
    margin=0.2,
    learning_rate=0.003,
    half_life=12_000,
    piece=64,
)
DEFAULT = Recipe(
    "default",
    scheme="bmes",
    embedding=96,
    tag_embedding=8,
    word_features=32,
    units=16,
    init_range=0.05,
    dropout=0.3,
    output_dropout=0.1,
    character_dropout=0.08,
    word_dropout=0.03,
    l2=0.0,
    batch=64,
    piece=40,
    epochs=8,
    learning_rate=0.008,
)
FAST = replace(DEFAULT, name="fast", cell="dense", directions=1, units=32, usual_base="none")
CONTEXT = character_templates((-2,), (-1,), (0,), (1,), (2,), (-2, -1), (-1, 0), (0, 1), (1, 2), (-1, 1))
CC_PAPER = CrfRecipe("cc-paper", "uid", ((("base", 0),), *CONTEXT))
"""Section 4.1.4's three kinds of feature: transitions, characters in a window, and the base's tag alone."""
CC = CrfRecipe("cc", "uid", (*CC_PAPER.templates, *((("base", 0), *template) for template in CONTEXT)))
"""Those, and each character feature joined with the base's tag."""

RECIPES: dict[str, Recipe | CrfRecipe] = {
    recipe.name: recipe
    for recipe in (DEFAULT, FAST, NNC, replace(NNC, name="nnc-pre", pretrain=True), CC, CC_PAPER, GRU)
}
