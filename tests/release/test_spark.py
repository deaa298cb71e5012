"""Spark counts a whole release as DuckDB does."""

import pytest

import reporter
from tests.ingest.helpers import assert_same
from tests.makers import MASTER, together
from tests.release import drawn
from tests.render.inputs import counts


@pytest.mark.slow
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
    duck, spark = (reporter.analyze(**options, spark=master).report for master in (None, MASTER))
    assert (spark.reading.engine, len(spark.settings)) == ("Spark", 5)
    assert_same(duck, spark, rtol=1e-9)
    assert (spark.rankings, spark.review.verdict) == (duck.rankings, duck.review.verdict)


@pytest.mark.slow
def test_weak_subgroups(session):
    shops = counts((600, 1200, 2), kind="shop", floor=1)
    together(shops, counts((10, 1200, "-180"), kind="gym", floor=2)).to_csv("a.csv", index=False)
    for master in (None, MASTER):
        analysis = reporter.analyze("a.csv", key=["kind", "floor", "query"], spark=master)
        weak = analysis.report.settings[0].weak_subgroups
        found = [(subgroup.key, subgroup.value, subgroup.answers) for subgroup in weak]
        assert found == [("floor", "2", 10), ("kind", "gym", 10)]
