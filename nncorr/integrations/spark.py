"""A Spark column function, from strings to arrays of words, that takes its rows in Arrow batches."""

import functools
import pickle
from collections.abc import Callable
from typing import Any

import numpy as np

from nncorr.errors import require
from nncorr.runtime.batches import map_chunks
from nncorr.runtime.segmenter import Segmenter
from nncorr.text.characters import from_code_points, is_space

cloudpickle, functions, types, pandas, arrow, compute = (
    require(module, "spark", "The Spark column function")
    for module in (
        *("pyspark.cloudpickle", "pyspark.sql.functions", "pyspark.sql.types"),
        *("pandas", "pyarrow", "pyarrow.compute"),
    )
)

_WHITESPACE = from_code_points(np.flatnonzero(is_space(np.arange(2**16, dtype=np.uint32))).astype(np.uint32))


def cut_udf(segmenter: Segmenter, whitespace: bool = True) -> Callable[..., Any]:
    """`segmenter.cut` for a column. Nulls stay null. With `whitespace=False`, only the words are kept.

    Bytes that aren't UTF-8 read as U+FFFD, as Spark shows them. The model, its dictionary as it is now, and
    any base function travel with the job.
    """
    if not isinstance(segmenter, Segmenter):
        raise TypeError(f"segmenter must be what nncorr.load(path) returns, not {type(segmenter).__name__}.")
    _ = segmenter.base  # a base that is missing fails here, and not in every task
    shipped, result = cloudpickle.dumps(segmenter), types.ArrayType(types.StringType())

    def cut(column: Any) -> Any:
        return _cut_array(_unpacked(shipped), column, whitespace)

    if hasattr(functions, "arrow_udf"):
        cut.__annotations__ = {"column": arrow.Array, "return": arrow.Array}  # they tell the UDF's kind
        return functions.arrow_udf(cut, result)

    # Before 4.1, Spark converts the rows for pandas, and fails on bad UTF-8 unless they come as bytes.
    udf = functions.pandas_udf(lambda rows: cut(arrow.array(rows)).to_pandas(), result)

    @functools.wraps(udf)  # for `spark.udf.register`
    def cut_bytes(column: Any) -> Any:
        column = functions.col(column) if isinstance(column, str) else column
        return udf(column.cast("string").cast("binary"))

    return cut_bytes


def _cut_array(segmenter: Segmenter, column: Any, whitespace: bool) -> Any:
    """The words are offsets into the rows' bytes. Python's strings would take longer than segmenting."""
    rows = column.cast(arrow.large_binary()).fill_null(b"").to_numpy(zero_copy_only=False)
    texts = [row.decode(errors="replace") for row in rows]
    ends = np.cumsum([0, *map(len, texts)])
    chunks = map_chunks(lambda chunk: segmenter.joined_gaps(texts[chunk]), texts)
    gaps = np.concatenate([np.empty(0, np.uint8), *chunks])
    starts = np.flatnonzero(np.delete(gaps, ends[1:] + np.arange(len(texts))) != 0)
    data = "".join(texts).encode()
    characters = np.flatnonzero(np.frombuffer(data, np.uint8) & 0xC0 != 0x80)
    offsets = np.append(characters[starts], len(data)).astype(np.int32)
    tokens = arrow.StringArray.from_buffers(len(starts), arrow.py_buffer(offsets), arrow.py_buffer(data))
    if not whitespace:
        tokens = compute.utf8_trim(tokens, _WHITESPACE)
        words = compute.not_equal(tokens, "")
        tokens, starts = tokens.filter(words), starts[words.to_numpy(zero_copy_only=False)]
    return arrow.ListArray.from_arrays(
        starts.searchsorted(ends).astype(np.int32), tokens, mask=column.is_null()
    )


# Spark unpickles a function anew for each task, but keeps its Python processes, and so this cache.
@functools.lru_cache(maxsize=4)
def _unpacked(shipped: bytes) -> Segmenter:
    return pickle.loads(shipped)
