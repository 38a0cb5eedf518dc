"""One cell of the first paper's table 3: a corrector over a base."""

from dataclasses import dataclass, replace
from pathlib import Path

from nncorr.bases.presegmented import Presegmented
from nncorr.corpus.reading import Corpus
from nncorr.experiments.common.cache import digest_of, entry, file_digest
from nncorr.runtime.model_file import GENERAL_MODEL, write_model
from nncorr.text.segmentation import Segmentation
from nncorr.training.data.examples import Example
from nncorr.training.fit import fit
from nncorr.training.job import Job
from nncorr.training.recipes import CrfRecipe, Recipe
from nncorr.training.run import run_recipe


@dataclass(frozen=True)
class CorrectorTraining:
    """A corrector to be trained, and the file that it is kept in."""

    recipe: Recipe | CrfRecipe
    train: list[Example]
    dev: list[Example]
    seed: int
    path: Path

    @classmethod
    def plan(
        cls, recipe: Recipe | CrfRecipe, train: list[Example], dev: list[Example], seed: int
    ) -> "CorrectorTraining":
        """Find its place in the cache. A CRF has no seed, and the default starts from the general model."""
        seed = 0 if isinstance(recipe, CrfRecipe) else seed
        start = file_digest(GENERAL_MODEL) if recipe.adapts else None
        data = [digest_of(side(part)) for part in (train, dev) for side in (_gold, _answers)]
        return cls(recipe, train, dev, seed, entry(recipe.name, recipe, data, seed, start))

    def run(self) -> None:
        """The default goes through `fit`. A paper's recipe gets just these sentences, and no rules."""
        if self.recipe.adapts:
            train, dev = _corpus("train", _gold(self.train)), _corpus("dev", _gold(self.dev))
            answers = _corpus("the base's answers", _answers(self.train + self.dev))
            fit(train, dev=dev, presegmented=answers, recipe=self.recipe, seed=self.seed).save(self.path)
        else:
            model = run_recipe(self.recipe, Job(self.train, self.dev, seed=self.seed, rules=())).model
            write_model(replace(model, base=Presegmented.name, seed=self.seed), self.path)


def _gold(examples: list[Example]) -> list[Segmentation]:
    return [example.gold for example in examples]


def _answers(examples: list[Example]) -> list[Segmentation]:
    return [example.base for example in examples if example.base is not None]


def _corpus(name: str, sentences: list[Segmentation]) -> Corpus:
    return Corpus(name, "words", sentences, list(range(1, len(sentences) + 1)))
