"""One cell of the first paper's table 3: a corrector over a base."""

from dataclasses import dataclass
from pathlib import Path

from nncorr.corpus.reading import Corpus
from nncorr.experiments.common.cache import digest_of, entry, file_digest
from nncorr.runtime.model_file import GENERAL_MODEL
from nncorr.text.rules import RULES
from nncorr.text.segmentation import Segmentation
from nncorr.training.fit import fit
from nncorr.training.recipes import CrfRecipe, Recipe


@dataclass(frozen=True)
class CorrectorTraining:
    """A corrector to be fitted. `answers` are the base's, for `train` and `dev`."""

    recipe: Recipe | CrfRecipe
    train: list[Segmentation]
    dev: list[Segmentation]
    answers: list[Segmentation]
    seed: int
    path: Path

    @classmethod
    def plan(
        cls,
        recipe: Recipe | CrfRecipe,
        train: list[Segmentation],
        dev: list[Segmentation],
        answers: list[Segmentation],
        seed: int,
    ) -> "CorrectorTraining":
        """Find its place in the cache. A CRF has no seed, and the default starts from the general model."""
        seed = 0 if isinstance(recipe, CrfRecipe) else seed
        start = file_digest(GENERAL_MODEL) if recipe.adapts else None
        path = entry(recipe.name, recipe, *map(digest_of, (train, dev, answers)), seed, start)
        return cls(recipe, train, dev, answers, seed, path)

    def run(self) -> None:
        """Fit, and write the model. The papers' recipes run with the rules off."""
        fit(
            _corpus("train", self.train),
            dev=_corpus("dev", self.dev),
            presegmented=_corpus("the base's answers", self.answers),
            recipe=self.recipe,
            seed=self.seed,
            no_rules=() if self.recipe.adapts else RULES,
        ).save(self.path)


def _corpus(name: str, sentences: list[Segmentation]) -> Corpus:
    return Corpus(name, "words", sentences, list(range(1, len(sentences) + 1)))
