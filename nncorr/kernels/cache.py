"""Compiled kernels on disk. A stale or damaged file costs a compilation, and is never run.

Numba's own cache watches only a function's own file, though a kernel holds copies of its callees and of the
constants that it names, and it runs whatever bytes it finds.
"""

import contextlib
import functools
import hashlib
import pickle
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core import serialize
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from nncorr.errors import NncorrError
from nncorr.files.atomic import atomic_write

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from (nncorr[\w.]*) import (\([^)]*|.*)", re.MULTILINE)
_CHECKSUM = hashlib.sha256().digest_size


class KernelCache(FunctionCache):
    """One file for each signature and processor, in the folder that Numba picks.

    A file starts with a checksum of its code together with the source that the code was made from.
    """

    def __init__(self, function: Callable[..., Any], suffix: str) -> None:
        super().__init__(function)
        path = Path(function.__code__.co_filename)
        self._stem, self._suffix = f"{path.stem}.{function.__name__}", suffix
        # Read now: by the first call, an upgrade may have replaced the files.
        self._source = source_digest(path)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba's own first imports its whole compiler, and SciPy. Cached code needs only the allocator."""
        try:
            stored = self._file(sig, target_context.codegen()).read_bytes()
        except OSError:
            return None
        checksum, code = stored[:_CHECKSUM], stored[_CHECKSUM:]
        if checksum != self._checksum(code):
            return None
        rtsys.initialize(target_context)
        try:
            parts = pickle.loads(code)
        except (AttributeError, ImportError):  # the class of an argument has moved to another module
            return None
        return self._impl.rebuild(target_context, parts)

    def save_overload(self, sig: Any, data: Any) -> None:
        """A full disk costs only the cache."""
        if self._impl.check_cachable(data):
            code = serialize.dumps(self._impl.reduce(data))
            with (
                contextlib.suppress(NncorrError, OSError),
                atomic_write(self._file(sig, data.codegen)) as file,
            ):
                file.write(self._checksum(code) + code)

    def _file(self, sig: Any, codegen: Any) -> Path:
        target = f"{sig} {codegen.magic_tuple()} {sys.implementation.cache_tag}"
        digest = hashlib.sha256(target.encode()).hexdigest()[:16]
        return Path(self.cache_path, f"{self._stem}-{digest}.{self._suffix}")

    def _checksum(self, code: bytes) -> bytes:
        tools = f"{numba.__version__} {llvmlite.__version__}".encode()
        return hashlib.sha256(self._source + tools + code).digest()


@functools.cache
def source_digest(path: Path) -> bytes:
    """A hash of a module, and of each module of nncorr that it imports, directly or through others."""
    paths = [path]
    for importer in paths:
        paths += sorted(set(_imported(importer)) - set(paths))
    return hashlib.sha256("\0".join(map(_read, paths)).encode()).digest()


@functools.cache
def _imported(path: Path) -> tuple[Path, ...]:
    return tuple(file for file in _named(_read(path)) if file.is_file())


def _named(source: str) -> Iterator[Path]:
    """The files that the top-level imports may mean. Only those can give a kernel its names."""
    for module, names in _IMPORT.findall(source):
        place = _ROOT.joinpath(*module.split("."))
        if place.is_dir():
            yield from (place / f"{name}.py" for name in ["__init__", *re.findall(r"\w+", names)])
        else:
            yield place.with_suffix(".py")


@functools.cache
def _read(path: Path) -> str:
    return path.read_text("utf-8")
