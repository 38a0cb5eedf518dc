"""Working through many texts in chunks that fit the processor's cache, on several threads."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numpy as np

from nncorr.errors import NncorrError

CHUNK = 16_384
Result = TypeVar("Result")


def map_chunks(work: Callable[[slice], Result], texts: Sequence[str], threads: int = 1) -> list[Result]:
    """The results, in order, for slices of about CHUNK characters. No thread outlives the call."""
    if threads < 1:
        raise NncorrError(f"threads must be 1 or more, not {threads}.")
    sizes = np.fromiter(map(len, texts), np.int64, len(texts)) + 1
    firsts = np.diff(np.cumsum(sizes) // CHUNK, prepend=-1) > 0
    firsts[1:] |= sizes[:-1] > CHUNK  # a long text goes alone
    edges = [*np.flatnonzero(firsts).tolist(), len(texts)]
    chunks = [slice(start, end) for start, end in pairwise(edges)]
    if threads == 1 or len(chunks) < 2:
        return list(map(work, chunks))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, chunks))
