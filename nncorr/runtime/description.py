"""What `nncorr info` says about a model."""

from collections.abc import Iterator
from typing import Any

from nncorr.runtime.model import Model, Network


def describe(model: Model) -> dict[str, Any]:
    """The model's facts as JSON values."""
    scorer = model.scorer
    facts: dict[str, Any] = {
        "recipe": model.recipe,
        "seed": model.seed,
        "base": describe(model.base_model) if model.base_model else model.base,
        "base version": model.base_version or None,
        "rules": list(model.rules),
        "vocabulary": len(model.vocabulary.split()),
        "dictionary entries": len(model.dictionary),
        "corrections": len(model.corrections),
    }
    if isinstance(scorer, Network):
        facts["weights"] = sum(array.size for array in scorer.weights().values())
        facts["listed strings"] = sum(map(len, scorer.lists))
    else:
        facts["weights"] = scorer.weights.size
    facts |= {"trust in the base": model.trust, "temperature": model.temperature}
    return facts | {key: note for key, note in model.notes.items() if key not in facts}


def lines(facts: dict[str, Any], indent: str = "") -> Iterator[str]:
    """One fact a line. Control characters from a file are escaped, so they can't reach the terminal."""
    for key, value in facts.items():
        name = f"{indent}{_shown(key)}:"
        if isinstance(value, dict):
            yield name
            yield from lines(value, indent + "  ")
        elif value is not None:
            yield f"{name:<22} {_shown(value)}"


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value)) or "none"
    return f"{value:.2f}" if isinstance(value, float) else repr(str(value))[1:-1]
