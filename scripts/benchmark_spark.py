"""What the Spark column function costs over `cut_batch`, as the table in docs/integrations.md."""

import os
import sys
import time
from collections.abc import Callable
from functools import partial

import click
from pyspark.sql import DataFrame, SparkSession, functions

import nncorr
from nncorr.cli import options
from nncorr.files.lines import read_lines
from nncorr.integrations.spark import cut_udf

ROUNDS = 3
ARROW_BATCH = 10_000


@click.command(help=__doc__)
@click.argument("raw")
@options.model
@click.option(
    "--characters", default=5_000_000, show_default=True, help="RAW is repeated to about this size."
)
def main(raw: str, model: str | None, characters: int) -> None:
    lines = list(read_lines(raw, "utf-8"))
    copies = max(1, round(characters / sum(map(len, lines))))
    texts = lines * copies
    size = sum(map(len, texts))
    segmenter = nncorr.load(model)
    batches = [texts[start : start + ARROW_BATCH] for start in range(0, len(texts), ARROW_BATCH)]
    segmenter.cut_batch(lines)
    plain, tokens = best(lambda: sum(sum(map(len, segmenter.cut_batch(batch))) for batch in batches))
    seconds = {"`cut_batch`, 1 thread": plain}

    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    settings = {
        "spark.master": "local[2]",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.execution.arrow.maxRecordsPerBatch": str(ARROW_BATCH),
    }
    with SparkSession.builder.config(map=settings).getOrCreate() as spark:
        spark.sparkContext.setLogLevel("ERROR")
        cut = cut_udf(segmenter)
        for name, tasks in {"Spark, 1 task": 1, "Spark, 2 tasks": 2}.items():
            table = (
                spark.createDataFrame([[text] for text in texts], "text string").repartition(tasks).cache()
            )
            table.count()
            seconds[name], found = best(partial(count_tokens, table, cut))
            if found != tokens:
                raise click.ClickException(f"Spark found {found:,} tokens, and cut_batch {tokens:,}.")

    print(f"{len(texts):,} lines, {size:,} characters, best of {ROUNDS} rounds\n")
    print("| Route | Seconds | Characters/s | Time against `cut_batch` |\n|---|---|---|---|")
    for name, taken in seconds.items():
        print(f"| {name} | {taken:.2f} | {size / taken / 1e6:.2f} M | {taken / plain:.2f}x |")


def count_tokens(table: DataFrame, cut: Callable) -> int:
    return table.select(functions.sum(functions.size(cut("text")))).collect()[0][0]


def best(work: Callable[[], int]) -> tuple[float, int]:
    """The shortest time, which leaves out the start of the workers, and the result."""
    rounds = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        result = work()
        rounds.append((time.perf_counter() - start, result))
    return min(rounds)


if __name__ == "__main__":
    main()
