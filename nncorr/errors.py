"""The one exception that nncorr raises for input that a user can mend."""

import importlib
from types import ModuleType


class NncorrError(ValueError):
    """Bad input or set-up. The message names the place, the cause and the remedy."""


def require(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional package, or say which extra installs it. An empty one is the full install."""
    target = f'".[{extra}]"' if extra else "."
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise NncorrError(
            f"{purpose} needs the package {module}, which can't be imported ({error}). "
            f"In the nncorr checkout, run: pip install {target}"
        ) from error
