"""Working through many texts in chunks, on several threads."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from nncorr.errors import NncorrError
from nncorr.kernels.cpython import lengths_of

CHUNK = 131_072
"""The base and the network push each other's tables out of the cache, so each takes a long turn."""
_LEAST_SHARED = 8_192
Result = TypeVar("Result")


def map_chunks(work: Callable[[slice], Result], texts: Sequence[str], threads: int = 1) -> list[Result]:
    """The results, in order, for slices of up to CHUNK characters. No thread outlives the call."""
    if threads < 1:
        raise NncorrError(f"threads must be 1 or more, not {threads}.")
    chunks = list(_chunks(texts, threads))
    if threads == 1 or len(chunks) < 2:
        return list(map(work, chunks))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, chunks))


def _chunks(texts: Sequence[str], threads: int) -> Iterator[slice]:
    """A longer text goes alone. For threads, chunks shrink towards the end, so that all finish together."""
    ends = np.cumsum(lengths_of(texts) + 1)
    first = done = 0
    while first < len(texts):
        share = max(_LEAST_SHARED, (ends[-1] - done) // (2 * threads)) if threads > 1 else CHUNK
        last = max(first + 1, int(ends.searchsorted(done + min(CHUNK, share), "right")))
        yield slice(first, last)
        first, done = last, ends[last - 1]
