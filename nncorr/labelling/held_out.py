"""What a model makes of each labelled sentence when it has learnt the others, but not that one."""

import numpy as np

from nncorr.corpus.reading import Corpus
from nncorr.corpus.splits import fold_numbers
from nncorr.runtime.model import Floats
from nncorr.runtime.segmenter import Segmenter
from nncorr.training.data.inputs import choose_base, examples_of
from nncorr.training.job import Job
from nncorr.training.options import general_model
from nncorr.training.recipes import DEFAULT

FOLDS = 3


def held_out_probabilities(corpus: Corpus, seed: int) -> list[Floats]:
    """For each sentence, the probability of a boundary at each gap, by cross-validating the default recipe.

    The rules are off: where the corpus follows a standard of its own, they would call all of it wrong.
    """
    from nncorr.training.neural.finetune import Adaptation

    base, texts = choose_base(DEFAULT.usual_base), [sentence.text for sentence in corpus.sentences]
    job = Job(examples_of(corpus, base), [], seed=seed, rules=(), init=general_model(DEFAULT), base=base)
    adaptation = Adaptation(DEFAULT, job)
    # Neighbours go to different folds, so that the names in a passage are known when it is judged.
    folds = fold_numbers(texts, len(texts)) % FOLDS
    found: dict[int, Floats] = {}
    for fold in np.unique(folds).tolist():
        examples = examples_of(corpus.where((folds != fold).tolist()), base)
        model = adaptation.learn(examples, f"Cross-validating, {fold + 1} of {folds.max() + 1}")
        held = np.flatnonzero(folds == fold).tolist()
        answers = Segmenter(model).probabilities([texts[index] for index in held])
        found.update((index, row) for index, (_, row, _) in zip(held, answers, strict=True))
    return [found[index] for index in range(len(texts))]
