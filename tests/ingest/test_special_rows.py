"""Rows that are no ordinary group: empty groups, margins, and the pool of suppressed groups."""

import pandas as pd
import pytest

from tests.ingest.helpers import read, refusal, write
from tests.makers import MASTER

MEASURES = {"scale": "sum", "measure": {"count": "count", "cost": "sum", "stay": "mean"}}
RELEASE = "k,count,cost,stay\na,12,7,2\nd,1,4,4\n"


@pytest.fixture(params=[None, pytest.param(MASTER, marks=pytest.mark.slow)], ids=["duck", "spark"])
def spark(request):
    """The option that chooses each engine in turn."""
    if request.param:
        request.getfixturevalue("session")
    return request.param


def errors_by_measure(report):
    """The mean absolute error of each measure."""
    return {setting.measure: setting.mean_abs_error for setting in report.settings}


@pytest.mark.parametrize("nothing", ["", "NA", "NaN", " #N/A", "NULL", "-"])
def test_an_empty_group_has_a_sum_of_0_and_no_mean(nothing):
    expected = {"count": 1.5, "cost": 5, "stay": 1}
    write("t.csv", f"k,count,cost,stay\na,10,1,1\nd,0,{nothing},{nothing}\n")
    assert errors_by_measure(read(write("r.csv", RELEASE), truth="t.csv", **MEASURES)) == expected
    header = "k,true_count,true_cost,true_stay,noisy_count,noisy_cost,noisy_stay"
    write("both.csv", f"{header}\na,10,1,1,12,7,2\nd,0,{nothing},{nothing},1,4,4\n")
    assert errors_by_measure(read("both.csv", **MEASURES)) == expected


def test_a_finer_truth_adds_up_over_its_empty_groups(spark):
    write("t.csv", "k,j,count,cost\na,x,10,1\na,y,0,NaN\nd,x,0,\n")
    options = {"measure": {"count": "count", "cost": "sum"}, "ignore": ["j", "stay"]}
    report = read(write("r.csv", RELEASE), truth="t.csv", scale=10, spark=spark, **options)
    assert errors_by_measure(report)["cost"] == 5


def test_a_frame_may_have_nan_for_an_empty_group():
    truth = pd.DataFrame({"k": [*"ad"], "count": [10, 0], "cost": [1, None], "stay": [1, None]})
    assert errors_by_measure(read(write("r.csv", RELEASE), truth=truth, **MEASURES))["cost"] == 5


@pytest.mark.parametrize(
    ("row", "says"),
    [
        ("d,3,,1", 'line 3: column "cost" is empty, but a sum'),
        ("d,3,NA,1", 'line 3: column "cost" holds "NA", but a sum'),
        ("d,3,1,NA", 'line 3: column "stay" holds "NA"'),
        ("d,0,l2,", 'line 3: column "cost" holds "l2"'),
    ],
)
def test_only_an_empty_group_may_lack_its_values(row, says):
    write("t.csv", f"k,count,cost,stay\na,10,1,1\n{row}\n")
    assert says in refusal(write("r.csv", RELEASE), truth="t.csv", **MEASURES)
