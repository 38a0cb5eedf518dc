"""The candidates for labelling: raw text cut into sentences or clauses, and sampled if there is much."""

import functools
import heapq
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from nncorr.corpus.overlap import Overlap
from nncorr.text.pieces import pieces

POOL = 1_000_000
"""The most characters to choose from. They show well enough which strings are frequent."""
LONGEST_CANDIDATE = 200

# The look-aheads keep URLs, times and numbers whole.
_CLOSERS = "[”’」』）]*"
_SENTENCE_END = re.compile(f"(?:[。！？][。！？!?]*|[!?](?![!-~])){_CLOSERS}")
_CLAUSE_END = re.compile(rf"(?:[，；：](?!\d)|[,;](?![!-~])){_CLOSERS}")


def candidates(lines: Iterable[str], clauses: bool, seen: Overlap, limit: int = POOL) -> list[str]:
    """Distinct texts of at most `limit` characters in all: those with the lowest hashes, a uniform sample.

    A text is left out if it, its sentence or its line is a near copy of a `seen` one.
    """

    @functools.lru_cache(8)
    def is_seen(text: str) -> bool:
        return text in seen

    heap: list[tuple[int, str]] = []
    kept: set[str] = set()
    size, bar = 0, -(2**32)
    for line in lines:
        for sentence in _cut(line, _SENTENCE_END):
            for text in _bounded(clauses_of(sentence) if clauses else [sentence]):
                rank = -zlib.crc32(text.encode("utf-8", "surrogatepass"))
                if rank <= bar or text in kept or not any(map(str.isalnum, text)):
                    continue
                if is_seen(line) or is_seen(sentence) or is_seen(text):
                    continue
                heapq.heappush(heap, (rank, text))
                kept.add(text)
                size += len(text)
                while size > limit:
                    bar, dropped = heapq.heappop(heap)
                    kept.remove(dropped)
                    size -= len(dropped)
    return [text for _, text in sorted(heap)]


def clauses_of(text: str) -> Iterator[str]:
    """The text, cut after each mark that ends a sentence or a clause."""
    return (clause for sentence in _cut(text, _SENTENCE_END) for clause in _cut(sentence, _CLAUSE_END))


def _cut(text: str, end: re.Pattern[str]) -> Iterator[str]:
    edges = chain([0], (found.end() for found in end.finditer(text)), [len(text)])
    return (text[start:stop] for start, stop in pairwise(edges) if start < stop)


def _bounded(texts: Iterable[str]) -> Iterator[str]:
    return (text[start:end].strip() for text in texts for start, end in pieces(text, LONGEST_CANDIDATE))
