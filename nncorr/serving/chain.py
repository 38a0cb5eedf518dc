"""Which of a model's bases go into the graph, and so what a request must hold."""

from nncorr.runtime.model import Model, Network
from nncorr.runtime.open_base import NoBase


def stages(model: Model) -> list[Model]:
    """The model's neural bases, innermost first, and then the model."""
    base = model.base_model
    return [*stages(base), model] if base and isinstance(base.scorer, Network) else [model]


def outside_base(model: Model) -> str | None:
    """The base that a client must run, in words; None if the graph takes raw text alone."""
    first = stages(model)[0]
    if first.base == NoBase.name:
        return None
    if first.base_model:
        return f"the {first.base_model.recipe} model that this one was fitted over"
    return first.base_version or f"the tool that this model was fitted over ({first.base})"


def input_names(model: Model) -> tuple[str, ...]:
    """The inputs of the signature."""
    return ("text", "base_words") if outside_base(model) else ("text",)
