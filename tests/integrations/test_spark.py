"""On a real Spark cluster with two executor processes, all on the loopback address."""

import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny_models import TEXTS

import nncorr

pyspark = pytest.importorskip("pyspark")
from nncorr.integrations.spark import _cut_array, _unpacked, arrow, cut_udf  # noqa: E402

LIGHT_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    if not shutil.which("java"):
        pytest.skip("java is not on PATH")
    # The cluster's workers write their logs under SPARK_HOME, so it is a temporary folder of links.
    home = tmp_path_factory.mktemp("spark")
    for name in ("bin", "jars", "python"):
        (home / name).symlink_to(Path(pyspark.__file__).parent / name)
    (home / "RELEASE").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("SPARK_SCALA_VERSION", "2.13")
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        settings = {
            "spark.master": "local-cluster[2,1,1024]",
            "spark.ui.enabled": "false",
            "spark.driver.extraJavaOptions": LIGHT_JVM,
            "spark.executor.extraJavaOptions": LIGHT_JVM,
            "spark.executorEnv.SPARK_LOCAL_IP": "127.0.0.1",
            "spark.scheduler.minRegisteredResourcesRatio": "1",
            "spark.sql.execution.arrow.maxRecordsPerBatch": "16",
            "spark.sql.warehouse.dir": str(home / "warehouse"),
        }
        with pyspark.sql.SparkSession.builder.config(map=settings).getOrCreate() as session:
            yield session


@pytest.fixture(scope="module")
def segmenter(fitted):
    segmenter = nncorr.load(fitted("cc"))
    segmenter.add_word("|丙丁戊己|")
    return segmenter


def as_bytes(text):
    return text.encode(errors="surrogatepass")


def table(spark, texts, partitions=1):
    return spark.createDataFrame(
        spark.sparkContext.parallelize([[t] for t in texts], partitions), "text string"
    )


def column(frame, expression):
    return [row[0] for row in frame.select(expression).collect()]


def test_it_equals_cut_batch_and_nulls_stay_null(spark, segmenter, example, cases):
    lines = (example / "raw.txt").read_text(encoding="utf-8").splitlines()
    texts = [None, *lines, *[None] * 40, *(case["text"] for case in cases), None, "请把丙丁戊己交来", "nan"]
    expected = iter(segmenter.cut_batch([text for text in texts if text is not None]))
    found = column(table(spark, texts, 4), cut_udf(segmenter)("text"))
    assert found == [None if text is None else next(expected) for text in texts]
    assert "丙丁戊己" in found[-2]


def test_each_process_loads_a_neural_model_once_and_no_tensorflow(spark):
    @pyspark.sql.functions.pandas_udf("array<long>")
    def facts(words):
        """Chained to the column function, this runs in the same process."""
        return words.map(
            lambda _: [os.getpid(), _unpacked.cache_info().misses, int("tensorflow" in sys.modules)]
        )

    general = nncorr.load()
    words = cut_udf(general)("text")
    rows = table(spark, ["今天 下雨了"] * 8, 8).select(words, facts(words)).collect()
    assert [row[0] for row in rows] == [general.cut("今天 下雨了")] * 8
    states = {tuple(row[1]) for row in rows}
    processes, _, tensorflow = map(set, zip(*states, strict=True))
    assert len(states) == len(processes) < 8
    assert tensorflow == {0}


def test_words_alone_in_sql_with_a_function_as_the_base(spark, segmenter):
    over_function = nncorr.Segmenter(segmenter.model, lambda text: list(text))
    spark.udf.register("words", cut_udf(over_function, whitespace=False))
    texts = ["重启 edge proxy\t服务", " ", "", None]
    found = column(table(spark, texts), pyspark.sql.functions.expr("words(text)"))
    assert found == [over_function(texts[0]), [], [], None]


@pytest.mark.parametrize("arrow_udf", [True, False], ids=["from 4.1", "before 4.1"])
def test_invalid_utf8_reads_as_replacement_characters(spark, segmenter, tmp_path, monkeypatch, arrow_udf):
    if not arrow_udf:
        monkeypatch.delattr(pyspark.sql.functions, "arrow_udf", raising=False)
    rows = ["今天 下雨".encode(), "今天".encode("gbk"), b"", "下雨".encode()[:-1] + b" a\xff"]
    (tmp_path / "rows.txt").write_bytes(b"\n".join(rows))
    cut, frame = cut_udf(segmenter, whitespace=False), spark.read.text(str(tmp_path))
    expected = [segmenter(row.decode(errors="replace")) for row in rows]
    assert column(frame, cut("value")) == expected
    spark.udf.register("cut", cut)
    call = "cut(value)" if arrow_udf else "cut(binary(value))"
    assert column(frame, pyspark.sql.functions.expr(call)) == expected


@given(st.lists(st.none() | st.binary(max_size=4) | TEXTS.map(as_bytes), max_size=5), st.booleans())
def test_any_batch_equals_the_runtime(segmenter, rows, whitespace):
    cut = segmenter.cut if whitespace else segmenter
    found = _cut_array(segmenter, arrow.array([b"x", *rows], arrow.binary())[1:], whitespace)
    found.validate(full=True)
    assert found.to_pylist() == [None if row is None else cut(row.decode(errors="replace")) for row in rows]


def test_mistakes_are_reported_before_any_job_starts(segmenter):
    with pytest.raises(TypeError, match="nncorr.load"):
        cut_udf("model.nncorr")
    with pytest.raises(nncorr.NncorrError, match="can't take raw text"):
        cut_udf(nncorr.Segmenter(replace(segmenter.model, base="presegmented")))
