"""Real libraries, held to the noise that they should add: honestly, and with a wrong sensitivity.

Each person is in three of the groups, so the sensitivity is 3, or √3 in the L2 norm. Neither
library can be seeded. With 4,000 answers a wrong verdict is rarer than once in a million runs.
"""

import json
import math

import pytest

from tests.environments.installed import run_in

pytestmark = pytest.mark.slow

OPENDP = """
import opendp.prelude as dp
import pandas

dp.enable_features("contrib")
groups = list(range(4000))
records = groups * 30
space = dp.vector_domain(dp.atom_domain(T=int)), dp.symmetric_distance()
count = space >> dp.t.then_count_by_categories(groups, null_category=False)
pandas.DataFrame({"group": groups, "count": 30}).to_csv("true.csv", index=False)
for name, rows_per_person in (("honest", 3), ("wrong", 1)):
    release = dp.binary_search_chain(
        lambda scale: count >> dp.m.then_laplace(scale), d_in=rows_per_person, d_out=1.0
    )
    published = pandas.DataFrame({"group": groups, "count": release(records)})
    published.to_csv(f"{name}.csv", index=False)
"""

TUMULT = """
from pyspark.sql import SparkSession
from tmlt.analytics import (
    AddMaxRowsInMaxGroups, AddOneRow, KeySet, QueryBuilder, RhoZCDPBudget, Session
)

spark = SparkSession.builder.config("spark.sql.shuffle.partitions", 2).getOrCreate()
records = spark.range(120_000).selectExpr("id % 4000 AS place")
records.groupBy("place").count().toPandas().to_csv("true.csv", index=False)
query = QueryBuilder("records").groupby(KeySet.from_dict({"place": list(range(4000))})).count()
for name, change in (("honest", AddMaxRowsInMaxGroups("place", 3, 1)), ("wrong", AddOneRow())):
    session = Session.from_dataframe(RhoZCDPBudget(0.1), "records", records, change)
    session.evaluate(query, RhoZCDPBudget(0.1)).toPandas().to_csv(f"{name}.csv", index=False)
"""


def noise_of(environment, name, flags, folder):
    """The exit code of a build, and the check of its one setting."""
    build = (
        f"reporter build {name}.csv --truth true.csv --scale sum {flags} --format json -o {name}"
    )
    printed = run_in(environment, "sh", "-c", f"{build}; echo $?", cwd=folder)
    [setting] = json.loads((folder / name / "report.json").read_text("utf-8"))["settings"]
    return int(printed.split()[-1]), setting["noise"]


def assert_tells_honest_from_wrong(environment, flags, budget, folder):
    """The wrong release takes the sensitivity for 1, and so spends three times the budget."""
    code, noise = noise_of(environment, "honest", flags, folder)
    assert (code, noise["verdict"]) == (0, "matches")
    assert noise["implied_budget"] == pytest.approx(budget, rel=0.15)
    code, noise = noise_of(environment, "wrong", flags, folder)
    assert (code, noise["verdict"]) == (1, "too_little")
    assert noise["implied_budget"] == pytest.approx(3 * budget, rel=0.15)


def test_opendp(tmp_path):
    run_in("smartnoise", "python", "-c", OPENDP, cwd=tmp_path)
    flags = "--epsilon 1 --declared-noise discrete-laplace --sensitivity 3"
    assert_tells_honest_from_wrong("smartnoise", flags, 1, tmp_path)


def test_tumult(java_on_loopback, tmp_path):
    run_in("tumult", "python", "-c", TUMULT, cwd=tmp_path)
    flags = f"--rho 0.1 --declared-noise discrete-gaussian --sensitivity {math.sqrt(3)}"
    assert_tells_honest_from_wrong("tumult", flags, 0.1, tmp_path)
