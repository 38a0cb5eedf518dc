"""Where experiments keep trained models and scores, each under a digest of all that it was made from."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from nncorr import __version__
from nncorr.corpus.registry import cache_folder
from nncorr.files.atomic import write_text
from nncorr.text.segmentation import Segmentation


def entry(label: str, *sources: object) -> Path:
    """The place for what these sources give. Each source's `repr` must tell all of its content."""
    digest = hashlib.sha256(repr((__version__, sources)).encode()).hexdigest()
    folder = cache_folder() / "experiments"
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{label}-{digest[:20]}"


def digest_of(sentences: Iterable[Segmentation]) -> str:
    """Changes with any character or boundary."""
    digest = hashlib.sha256()
    for sentence in sentences:
        digest.update(ascii(sentence.text).encode() + sentence.gaps.tobytes())
    return digest.hexdigest()


def file_digest(path: Path) -> str:
    """Changes with any byte."""
    return hashlib.sha256(path.read_bytes()).hexdigest()


def read_json(path: Path) -> Any:
    """The value that `write_json` wrote."""
    return json.loads(path.read_text("utf-8"))


def write_json(path: Path, value: object) -> None:
    """Write atomically."""
    write_text(path, json.dumps(value, ensure_ascii=False, indent=1) + "\n")
