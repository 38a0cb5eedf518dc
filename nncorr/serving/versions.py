"""Adding a numbered version to a folder that a server may be watching."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from nncorr.errors import NncorrError


def add_version(folder: Path, write: Callable[[Path], None]) -> Path:
    """Have `write` make a folder under a name that the server ignores, then give it the next number."""
    if (folder / "saved_model.pb").exists():
        raise NncorrError(f"{folder} is one version of a model. Name the folder that holds the versions.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(prefix=".nncorr-", dir=folder)
    except OSError as error:
        raise NncorrError(f"Can't write in {folder}: {error.strerror}. Name another folder.") from error
    with scratch:
        # Only its owner can read a temporary folder. One inside it gets the usual permissions.
        draft = Path(scratch.name) / "draft"
        write(draft)
        for path in filter(Path.is_file, draft.rglob("*")):
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        while True:
            version = folder / str(_latest(folder) + 1)
            try:
                return draft.rename(version)
            except OSError:
                if not version.exists():  # otherwise another export took the number first
                    raise


def _latest(folder: Path) -> int:
    return max((int(path.name) for path in folder.iterdir() if path.name.isdecimal()), default=0)
