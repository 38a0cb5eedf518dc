"""The model file: an uncompressed zip of `model.json` and raw arrays. See docs/model-file.md."""

import io
import json
import os
import zipfile
from dataclasses import fields
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from nncorr.errors import NncorrError
from nncorr.files.atomic import atomic_write
from nncorr.runtime.entries import Entries
from nncorr.runtime.model import Features, Model, Network
from nncorr.text.characters import Codes, code_points, from_code_points
from nncorr.text.word_list import WordList

FORMAT = 2
GENERAL_MODEL = Path(__file__).parents[1] / "data" / "general.nncorr"

_HEADER = "model.json"
_PARTS = {part.__name__: part for part in (Model, Network, Features, WordList, Entries)}
_TYPES = ("<f4", "<i8", "<u4", "|u1")
_SINCE_FORMAT_2 = {"variants", "cell", "counts", "stretches", "dictionary", "corrections"}
"""A file of format 1 lacks these parts, and means their defaults."""


def write_model(model: Model, path: str | os.PathLike[str]) -> None:
    """Write atomically. The same model gives the same bytes."""
    data = model_bytes(model)
    with atomic_write(path) as file:
        file.write(data)


def model_bytes(model: Model) -> bytes:
    """The contents of the model's file."""
    members: list[bytes] = []
    header = json.dumps({"format": FORMAT, "model": _pack(model, members)}, indent=1)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_HEADER), header)
        for number, member in enumerate(members):
            archive.writestr(zipfile.ZipInfo(str(number)), member)
    return buffer.getvalue()


def read_model(path: str | os.PathLike[str]) -> Model:
    """Read and check a model. Nothing that the file names is imported or run."""
    try:
        file = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise NncorrError(f"{path}: {error.strerror}. Give a model written by `nncorr fit`.") from error
    with file:
        return parse_model(file, path)


def parse_model(file: BinaryIO, path: str | os.PathLike[str]) -> Model:
    """`read_model` for an open file, which messages call `path`."""
    try:
        with zipfile.ZipFile(file) as archive:
            size = file.seek(0, os.SEEK_END)
            header = json.loads(_members(archive, [archive.getinfo(_HEADER)], size)[_HEADER])
            _check_format(header["format"], path)
            members = _members(archive, archive.infolist(), size)
        model = _unpack(header["model"], members)
        if not isinstance(model, Model):
            raise TypeError("it holds no model")
    except NncorrError:
        raise
    except Exception as error:  # zipfile, json and NumPy raise a dozen unrelated types for damaged data
        raise NncorrError(
            f"{path} is not an nncorr model, or is cut off or damaged ({error!s:.100}). "
            "Copy it again, or make a new one with `nncorr fit`."
        ) from error
    return model


def _check_format(number: object, path: str | os.PathLike[str]) -> None:
    if type(number) is not int or number < 1:
        raise ValueError("its format is not a whole number from 1")
    if number > FORMAT:
        raise NncorrError(
            f"{path} has model format {number}, and this nncorr reads up to {FORMAT}. Upgrade nncorr."
        )


def _members(archive: zipfile.ZipFile, listed: list[zipfile.ZipInfo], size: int) -> dict[str, bytes]:
    if any(member.compress_type for member in listed) or sum(m.compress_size for m in listed) > size:
        raise ValueError("its contents are compressed, or larger than the file")
    return {member.filename: archive.read(member) for member in listed}


def _pack(value: Any, members: list[bytes]) -> Any:
    if isinstance(value, WordList):
        words = _pack_text(value.codes, members)
        return {"type": "WordList", "codes": words, "values": _pack(value.values.astype(np.uint8), members)}
    if isinstance(value, Entries):
        text = _pack_text(value.codes, members)
        return {"type": "Entries", "codes": text, "frequencies": _pack(value.frequencies, members)}
    if type(value) in _PARTS.values():
        parts = {part.name: _pack(getattr(value, part.name), members) for part in fields(value)}
        return {"type": type(value).__name__, **parts}
    if isinstance(value, np.ndarray):
        members.append(value.tobytes())
        return {"type": value.dtype.str, "shape": value.shape, "member": len(members) - 1}
    if isinstance(value, dict):
        return {"type": "json", "value": value}
    if isinstance(value, tuple):
        return [_pack(item, members) for item in value]
    return value


def _pack_text(codes: Codes, members: list[bytes]) -> dict[str, Any]:
    members.append(from_code_points(codes).encode("utf-8", "surrogatepass"))
    return {"type": "codes", "member": len(members) - 1}


def _unpack(value: Any, members: dict[str, bytes]) -> Any:
    if isinstance(value, list):
        return tuple(_unpack(item, members) for item in value)
    if not isinstance(value, dict):
        return value
    kind = value.pop("type")
    if kind == "json":
        return {**value["value"]}
    if kind == "codes":
        return code_points(members.pop(str(value["member"])).decode("utf-8", "surrogatepass"))
    if kind in _TYPES:
        array = np.frombuffer(members.pop(str(value["member"])), kind).reshape(value["shape"])
        return array.astype(np.uint32) if kind == "|u1" else array
    if value.keys() - _SINCE_FORMAT_2 != {part.name for part in fields(_PARTS[kind])} - _SINCE_FORMAT_2:
        raise ValueError(f"the parts of its {kind} are not the expected ones")
    return _PARTS[kind](**{name: _unpack(part, members) for name, part in value.items()})
