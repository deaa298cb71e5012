"""DuckDB and Spark give the same plan, ledger and check of the noise."""

import pytest

from tests.makers import report_of
from tests.plan.inputs import average, bounded, close, evaluation, repeating


@pytest.mark.slow
def test_spark_plans_as_duckdb_does(session):
    distortions = {"Plain": None, "Bounded": bounded, "Model": repeating}
    frames = {name: evaluation(trials=10, distort=each) for name, each in distortions.items()}

    def report(convert):
        tables = [{"name": name, "input": convert(frame)} for name, frame in frames.items()]
        criteria = [close(where={"true_count": {"min": 100}}), average(5)]
        return report_of(
            None, tables=tables, criteria=criteria, budget={}, declared_noise="laplace"
        )

    duckdb, spark = report(lambda frame: frame), report(session.createDataFrame)
    assert spark.reading.engine == "Spark"
    assert [part.cause for part in spark.plan.parts] == [None, "varies_with_size", "repeats"]
    assert (spark.plan, spark.budget) == (duckdb.plan, duckdb.budget)
    for ours, theirs in zip(spark.settings, duckdb.settings, strict=True):
        assert (ours.forecasts, ours.budget_curve) == (theirs.forecasts, theirs.budget_curve)
        assert ours.noise_check.ratio == pytest.approx(theirs.noise_check.ratio, rel=1e-9)
