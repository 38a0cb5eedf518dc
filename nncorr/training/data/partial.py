"""Filling in partial labels. Training on their marginal likelihood would collapse to single characters."""

from nncorr.runtime.model import Model
from nncorr.runtime.pipeline import Engine
from nncorr.text.segmentation import UNKNOWN, Segmentation
from nncorr.training.data.examples import Example, Sample


def complete(examples: list[Example], model: Model) -> list[Example]:
    """The examples with each unknown gap as the model's best path through the known ones has it."""
    partial = [example for example in examples if example.gold.partial]
    if not partial:
        return examples
    engine = Engine(model)
    sample = Sample(partial, engine.encoder, keep_labels=True)
    answers = iter(sample.decode(model.scheme, engine.score(sample.encoded), model.transitions))

    def filled(gold: Segmentation) -> Segmentation:
        gaps = gold.gaps.copy()
        gaps[gaps == UNKNOWN] = next(answers).gaps[gaps == UNKNOWN]
        return Segmentation(gold.text, gaps)

    return [Example(filled(gold) if gold.partial else gold, base) for gold, base in examples]
