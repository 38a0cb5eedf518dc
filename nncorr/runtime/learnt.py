"""What a model remembers of the sentences that it learnt from."""

import numpy as np

from nncorr.corpus.overlap import Overlap
from nncorr.runtime.model import Model


def learnt_by(*models: Model | None) -> Overlap:
    """The sentences that trained these models, or the models that are their bases."""
    stretches, lines = [np.empty(0, np.uint32)], [np.empty(0, np.int64)]
    for model in models:
        while model is not None:
            stretches += [] if model.stretches is None else [model.stretches]
            lines.append(model.seen)
            model = model.base_model
    return Overlap(stretches=np.concatenate(stretches), lines=np.concatenate(lines))
