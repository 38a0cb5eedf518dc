"""`nncorr.export`."""

import os
from pathlib import Path

from nncorr.errors import NncorrError
from nncorr.layers.backend import tf
from nncorr.runtime.model import Network
from nncorr.runtime.segmenter import Segmenter, load
from nncorr.serving.check import check
from nncorr.serving.graph.graph import Graph
from nncorr.serving.requests import write_warm_up
from nncorr.serving.versions import add_version


def export(model: str | os.PathLike[str] | Segmenter, folder: str | os.PathLike[str]) -> Path:
    """Write a model as the next numbered SavedModel in `folder`, and return that version's path.

    `model` is a model file or a Segmenter. Its dictionary goes into the graph. The version appears at once
    and whole, after it has been loaded again and checked against the runtime.
    """
    segmenter = model if isinstance(model, Segmenter) else load(model)
    if not isinstance(segmenter.model.scorer, Network):
        raise NncorrError(
            f"Only a neural model can be exported, and this one is a CRF (recipe {segmenter.model.recipe}). "
            "Fit it again with the default recipe."
        )
    if pattern := set("*?[") & set(os.fspath(folder)):
        raise NncorrError(
            f"TensorFlow can't load a model from {folder}, since it reads the {min(pattern)} as part of a "
            "pattern. Name another folder."
        )

    def write(draft: Path) -> None:
        graph = Graph(segmenter.model)
        tf.saved_model.save(graph, str(draft), graph.signature())
        write_warm_up(segmenter.model, draft)
        check(draft, segmenter.model)

    return add_version(Path(folder), write)
