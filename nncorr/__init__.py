"""Fix any Chinese word segmenter for your own domain, from a few hundred labelled sentences."""

import importlib
from typing import TYPE_CHECKING, Any

from nncorr.errors import NncorrError

if TYPE_CHECKING:
    from nncorr.evaluation.evaluate import evaluate
    from nncorr.evaluation.result import Evaluation
    from nncorr.labelling.audit import audit
    from nncorr.labelling.suggest import suggest
    from nncorr.runtime.segmenter import Segmenter, load
    from nncorr.serving.export import export
    from nncorr.teacher.teach import teach
    from nncorr.training.fit import fit
    from nncorr.vocabulary.words import words

__all__ = [
    "Evaluation",
    "NncorrError",
    "Segmenter",
    "audit",
    "evaluate",
    "export",
    "fit",
    "load",
    "suggest",
    "teach",
    "words",
]
__version__ = "0.2.0"

# Each name is imported at first use, so that `nncorr --help` loads neither Numba nor TensorFlow.
_HOMES = {
    "Evaluation": "evaluation.result",
    "Segmenter": "runtime.segmenter",
    "audit": "labelling.audit",
    "evaluate": "evaluation.evaluate",
    "export": "serving.export",
    "fit": "training.fit",
    "load": "runtime.segmenter",
    "suggest": "labelling.suggest",
    "teach": "teacher.teach",
    "words": "vocabulary.words",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'nncorr' has no attribute {name!r}")
    return getattr(importlib.import_module(f"nncorr.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
