"""Settling the options of `fit` that depend on each other."""

import logging
import os
from dataclasses import replace
from typing import NamedTuple

from nncorr.errors import NncorrError
from nncorr.runtime.model import Model, Network
from nncorr.runtime.model_file import GENERAL_MODEL, read_model
from nncorr.runtime.open_base import OUTSIDE, NoBase
from nncorr.runtime.segmenter import Segmenter
from nncorr.training.data.inputs import BaseChoice
from nncorr.training.lexicon.attributes import ATTRIBUTES
from nncorr.training.recipes import DEFAULT, RECIPES, CrfRecipe, Recipe

logger = logging.getLogger(__name__)


MAX_SEED = 2**30
FAST_START = GENERAL_MODEL.with_name("fast.nncorr")
"""The general model's twin with no recurrence. It is stored without the word lists, which they share."""


class StartingPoint(NamedTuple):
    """What `fit` begins with. `init` gives the weights, and `previous` is the user's own model, if any."""

    recipe: Recipe | CrfRecipe
    init: Model | None
    previous: Model | None
    base: BaseChoice


def general_model(recipe: Recipe) -> Model:
    """The shipped model that a recipe starts from."""
    general = read_model(GENERAL_MODEL)
    if recipe.cell != "dense":
        return general
    fast = read_model(FAST_START)
    assert isinstance(fast.scorer, Network) and isinstance(general.scorer, Network)
    return replace(fast, scorer=replace(fast.scorer, lists=general.scorer.lists), stretches=general.stretches)


def starting_point(
    recipe: str | Recipe | CrfRecipe | None,
    init: str | os.PathLike[str] | Segmenter | None,
    base: BaseChoice | None,
    presegmented: bool,
) -> StartingPoint:
    """The recipe, the model to continue from, and the base. Each one left open follows from the others."""
    if base is not None and presegmented:
        raise NncorrError("--base and --presegmented both name the segmenter to correct. Give only one.")
    start = None
    if init is not None and init != "none":
        start = init.model if isinstance(init, Segmenter) else read_model(init)
        recipe = recipe or (start.recipe if start.recipe in RECIPES else None)
    if isinstance(recipe, str) and recipe not in RECIPES:
        raise NncorrError(f"There is no recipe named {recipe!r}. The recipes are: {', '.join(RECIPES)}.")
    settings = RECIPES[recipe] if isinstance(recipe, str) else recipe or DEFAULT
    has_base = isinstance(settings, CrfRecipe) or settings.tag_embedding > 0
    if not has_base and (presegmented or base not in (None, NoBase.name)):
        raise NncorrError(
            f"The recipe {settings.name} is a segmenter, and takes no base. Leave the base out."
        )
    previous = None if start is None or start.notes.get("general") else start
    if start is not None and not _continues(settings, start):
        if base is not None or presegmented or not has_base:
            raise NncorrError(
                f"The recipe {settings.name} can't take over the weights of a {start.recipe} model. "
                "Leave out --recipe, or give that model as --base instead of --init."
            )
        logger.info("The weights of a %s model can't be taken over, so it becomes the base.", start.recipe)
        base, start, init = Segmenter(start), None, None
    elif start is not None and base is None and not presegmented:
        base = Segmenter(start.base_model) if start.base_model else start.base
        if start.base in OUTSIDE:
            raise NncorrError(
                "The --init model corrects another tool. Give that again, with --presegmented or base=."
            )
    if init is None and isinstance(settings, Recipe) and settings.adapts:
        start = general_model(settings)
    if base is None:
        usual = settings.usual_base if isinstance(settings, Recipe) else "jieba"
        base = usual if has_base else NoBase.name
    return StartingPoint(settings, start, previous, base)


def _continues(recipe: Recipe | CrfRecipe, model: Model) -> bool:
    return (
        isinstance(recipe, Recipe)
        and isinstance(model.scorer, Network)
        and (recipe.scheme, recipe.cell, recipe.placeholders, recipe.adapts)
        == (
            model.scheme,
            model.scorer.cell,
            model.idioms is not None,
            len(model.scorer.lists) == len(ATTRIBUTES),
        )
    )


def check_seed(seed: int) -> None:
    """Refuse a seed that is out of range."""
    if not 0 <= seed < MAX_SEED:
        raise NncorrError(f"The seed must be from 0 to {MAX_SEED - 1}, not {seed}.")


def check_options(recipe: Recipe | CrfRecipe, **given: object) -> None:
    """Refuse an input that the recipe would ignore."""
    neural = isinstance(recipe, Recipe)
    takes = {
        "lexicon": recipe.adapts,
        "raw": neural,
        "idioms": isinstance(recipe, Recipe) and recipe.placeholders,
    }
    for option, value in given.items():
        if value is not None and not takes[option]:
            raise NncorrError(
                f"The recipe {recipe.name} can't use --{option}. Leave it out, or change the recipe."
            )
