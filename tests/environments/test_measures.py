"""Sums and means as the libraries release them. What to expect comes from what was released."""

import re

import pandas as pd
import pytest

import reporter
from tests.environments.installed import run_in

pytestmark = pytest.mark.slow

VISITS = 'visits = [("north", 10.0)] * 300 + [("south", -4.0)] * 200\n'
TRUTH = pd.DataFrame(
    {"region": ["north", "south"], "count": [300, 200], "sum": [3000, -800], "mean": [10, -4]}
)

PIPELINE_DP = """
import pandas
import pipeline_dp as dp

accountant = dp.NaiveBudgetAccountant(total_epsilon=1.0, total_delta=0)
params = dp.AggregateParams(
    metrics=[dp.Metrics.COUNT, dp.Metrics.SUM, dp.Metrics.MEAN, dp.Metrics.PRIVACY_ID_COUNT],
    max_partitions_contributed=1, max_contributions_per_partition=1, min_value=-5, max_value=10,
)
extractors = dp.DataExtractors(
    privacy_id_extractor=lambda row: row[0],
    partition_extractor=lambda row: row[1][0],
    value_extractor=lambda row: row[1][1],
)
engine = dp.DPEngine(accountant, dp.LocalBackend())
result = engine.aggregate(list(enumerate(visits)), params, extractors, ["north", "south"])
accountant.compute_budgets()
pandas.DataFrame(list(result)).to_csv("release.csv")
"""

TUMULT = """
from pyspark.sql import SparkSession
from tmlt.analytics import AddOneRow, KeySet, PureDPBudget, QueryBuilder, Session

records = SparkSession.builder.getOrCreate().createDataFrame(visits, "region STRING, cost DOUBLE")
session = Session.from_dataframe(PureDPBudget(2), "visits", records, AddOneRow())
regions = QueryBuilder("visits").groupby(KeySet.from_dict({"region": ["north", "south"]}))
session.evaluate(regions.sum("cost", -5.0, 10.0), PureDPBudget(1)).write.parquet("out/sums")
session.evaluate(regions.average("cost", -5.0, 10.0), PureDPBudget(1)).write.parquet("out/means")
"""


def assert_errors(report, released, columns):
    """`columns` has the column of TRUTH for each measure."""
    found = {setting.measure: setting.mean_abs_error for setting in report.settings}
    ours, true = released.set_index("region"), TRUTH.set_index("region")
    expected = {name: (ours[name] - true[column]).abs().mean() for name, column in columns.items()}
    assert found == pytest.approx(expected)


def test_pipelinedp(tmp_path):
    run_in("smartnoise", "python", "-c", VISITS + PIPELINE_DP, cwd=tmp_path)
    printed = pd.read_csv(tmp_path / "release.csv")
    metrics = (re.findall(r"(\w+)=(?:np.float64\()?([-\d.e]+)", cell) for cell in printed["1"])
    released = pd.DataFrame(map(dict, metrics)).astype(float).assign(region=printed["0"])
    kinds = {name: name for name in ("count", "sum", "mean")}
    analysis = reporter.analyze(tmp_path / "release.csv", TRUTH, measure=kinds, scale="sum")
    assert_errors(analysis.report, released, kinds)


def test_tumult(java_on_loopback, tmp_path):
    run_in("tumult", "python", "-c", VISITS + TUMULT, cwd=tmp_path)
    kinds = {"cost_sum": "sum", "cost_average": "mean"}
    truth = TRUTH.rename(columns={kind: name for name, kind in kinds.items()})
    folders = [tmp_path / "out" / name for name in ("sums", "means")]
    tables = [{"name": folder.name, "input": folder, "truth": truth} for folder in folders]
    report = reporter.analyze(tables=tables, measure=kinds, scale="sum").report
    assert_errors(report, pd.merge(*map(pd.read_parquet, folders)), kinds)
    assert {setting.scale for setting in report.settings} == {500}
