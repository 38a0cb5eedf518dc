"""CRF segmenters: the first paper's weak and strong general ones, and the second paper's baseline.

Neither paper gives its templates. These are reconstructions.
"""

from dataclasses import dataclass, replace
from pathlib import Path

from nncorr.experiments.common.cache import digest_of, entry
from nncorr.runtime.model_file import write_model
from nncorr.text.segmentation import Segmentation
from nncorr.training.crfsuite import train_crf
from nncorr.training.data.examples import Example
from nncorr.training.job import Job
from nncorr.training.recipes import CONTEXT, CrfRecipe, character_templates

WEAK = CrfRecipe("weak", "bn", character_templates((-1,), (0,), (-1, 0)), "pa", iterations=3)
STRONG = CrfRecipe(
    "strong",
    "bmes",
    (
        *CONTEXT,
        (("class", -1), ("class", 0), ("class", 1)),
    ),
    "pa",
    iterations=6,
)
BASELINE = replace(STRONG, name="crf", algorithm="l2sgd", iterations=8)


@dataclass(frozen=True)
class CrfTraining:
    """A CRF segmenter to be trained, with no rules, and the file that it is kept in."""

    recipe: CrfRecipe
    sentences: list[Segmentation]
    path: Path

    @classmethod
    def plan(cls, recipe: CrfRecipe, sentences: list[Segmentation]) -> "CrfTraining":
        """Find its place in the cache."""
        return cls(recipe, sentences, entry(recipe.name, recipe, digest_of(sentences)))

    def run(self) -> None:
        """Train, and write the model."""
        job = Job([Example(sentence, None) for sentence in self.sentences], [], rules=())
        write_model(train_crf(self.recipe, job), self.path)
