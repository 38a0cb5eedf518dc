"""Working through many texts in chunks, on several threads."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numpy as np

from nncorr.errors import NncorrError
from nncorr.native.objects import lengths_of

CHUNK = 131_072
"""The base and the network push each other's tables out of the cache, so each takes a long turn."""
_LEAST_SHARED = 8_192
_CHUNKS_A_THREAD = 4
Result = TypeVar("Result")


def map_chunks(work: Callable[[slice], Result], texts: Sequence[str], threads: int = 1) -> list[Result]:
    """The results, in order, for slices of at most about CHUNK characters. No thread outlives the call."""
    if threads < 1:
        raise NncorrError(f"threads must be 1 or more, not {threads}.")
    sizes = lengths_of(texts) + 1
    share = max(_LEAST_SHARED, sizes.sum() // (_CHUNKS_A_THREAD * threads) + 1)
    size = CHUNK if threads == 1 else min(CHUNK, share)
    firsts = np.diff(np.cumsum(sizes) // size, prepend=-1) > 0
    firsts[1:] |= sizes[:-1] > CHUNK  # a long text goes alone
    edges = [*np.flatnonzero(firsts).tolist(), len(texts)]
    chunks = [slice(start, end) for start, end in pairwise(edges)]
    if threads == 1 or len(chunks) < 2:
        return list(map(work, chunks))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, chunks))
