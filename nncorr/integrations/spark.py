"""A Spark column function, from strings to arrays of words, that takes its rows in Arrow batches."""

import functools
import pickle
from collections.abc import Callable
from typing import Any

from nncorr.errors import require
from nncorr.runtime.segmenter import Segmenter

cloudpickle, functions, types, pandas = (
    require(module, "spark", "The Spark column function")
    for module in ("pyspark.cloudpickle", "pyspark.sql.functions", "pyspark.sql.types", "pandas")
)


def cut_udf(segmenter: Segmenter, whitespace: bool = True) -> Callable[..., Any]:
    """`segmenter.cut` for a column. Nulls stay null. With `whitespace=False`, only the words are kept.

    The model, its dictionary as it is now, and any base function travel with the job.
    """
    if not isinstance(segmenter, Segmenter):
        raise TypeError(f"segmenter must be what nncorr.load(path) returns, not {type(segmenter).__name__}.")
    _ = segmenter.base  # a base that is missing fails here, and not in every task
    shipped = cloudpickle.dumps(segmenter)

    def cut(column: Any) -> Any:
        present = column.notna().tolist()
        rows = _unpacked(shipped).cut_batch(column[present].tolist())
        found = iter(rows) if whitespace else (" ".join(row).split() for row in rows)
        return pandas.Series([next(found) if has_text else None for has_text in present], dtype=object)

    cut.__annotations__ = {
        "column": pandas.Series,
        "return": pandas.Series,
    }  # Spark picks the UDF's kind by them
    return functions.pandas_udf(cut, types.ArrayType(types.StringType()))


# Spark unpickles a function anew for each task, but keeps its Python processes, and so this cache.
@functools.lru_cache(maxsize=4)
def _unpacked(shipped: bytes) -> Segmenter:
    return pickle.loads(shipped)
