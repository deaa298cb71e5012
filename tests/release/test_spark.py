"""Spark counts a whole release as DuckDB does."""

import importlib.util
import shutil

import pytest

import reporter
from tests.environments.conftest import SMALL_SPARK
from tests.ingest.helpers import assert_same
from tests.release import drawn
from tests.tools import require


@pytest.fixture
def session(monkeypatch):
    require(importlib.util.find_spec("pyspark") is not None, "pyspark")
    require(shutil.which("java") is not None, "Java 17")
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", SMALL_SPARK)
    from pyspark.sql import SparkSession

    options = {
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.log.level": "OFF",
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.codegen.factoryMode": "NO_CODEGEN",
        "spark.sql.constraintPropagation.enabled": "false",
        "spark.sql.subexpressionElimination.enabled": "false",
    }
    with SparkSession.builder.master("local[1]").config(map=options).getOrCreate():
        yield


def test_tables_measures_selections_totals_shares_and_rankings(session):
    release, truth = drawn.drawn(3, tracts=12, epsilons=[0.1], trials=2)
    release.to_csv("release.csv", index=False)
    truth.to_parquet("true.parquet")
    drawn.districts().astype({"tract": float}).to_csv("map.csv", index=False)
    options = {
        "tables": [
            {"name": "Tracts", "input": "release.csv", "truth": "true.parquet", "scale": "sum"},
        ],
        "measure": drawn.MEASURES,
        "totals": [{"name": "Districts", "table": "Tracts", "keys": "district", "map": "map.csv"}],
        "shares": [{"name": "Largest", "table": "Tracts", "keys": "tract", "of": "largest"}],
        "rankings": [{"name": "Top", "table": "Tracts", "top": 4, "of": {"age": "65+"}}],
        "criteria": [
            {"metric": "p95_abs_error", "max": 5.0, "where": {"published_count": {"min": 20}}},
            {"metric": "within_tolerance_share", "min": 0.99, "absolute_tolerance": 3.0},
        ],
    }
    duck, spark = (reporter.analyze(**options, spark=one).report for one in (None, "local[1]"))
    assert (spark.reading.engine, len(spark.settings)) == ("Spark", 5)
    assert_same(duck, spark, rtol=1e-9)
    assert (spark.rankings, spark.review.verdict) == (duck.rankings, duck.review.verdict)
