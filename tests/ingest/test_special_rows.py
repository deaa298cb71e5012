"""Rows that are no ordinary group: empty groups, margins, and the pool of suppressed groups."""

import pandas as pd
import pytest

from tests.ingest.helpers import errors, hints, inferred, read, refusal, write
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


CELLS = "f,young,10 f,old,20 m,young,30 m,old,40"
BY_SEX = "f,{0},30 m,{0},70"
BY_AGE = "{0},young,40 {0},old,60"
GRAND = "{0},{0},100"
CUBE = f"{GRAND} {BY_AGE} {CELLS} {BY_SEX}"


def with_noise(rows, label="Total"):
    """The name of a file with these true counts, each published 1 too high, in two trials."""
    lines = ["trial,sex,age,true,noisy"]
    for trial in (1, 2):
        for row in rows.split():
            lines.append(f"{trial},{row.format(label)},{int(row.split(',')[-1]) + 1}")
    return write("a.csv", "\n".join(lines))


def scales(report):
    """The different scales of the settings."""
    return {setting.scale for setting in report.settings}


@pytest.mark.parametrize(
    ("rows", "label"),
    [
        (CUBE, "Total"),
        (CUBE, "ALL"),
        (f"{CELLS} {BY_SEX} {GRAND}", ""),
        (f"{CELLS} {BY_SEX}", "All ages"),
        (f"{CELLS} {GRAND}", "Grand total"),
        (f"{BY_SEX} {BY_AGE}", "_T"),
        (f"{CELLS} {BY_SEX}".replace("m,", "All,"), "Total"),
        (f"{CELLS} {BY_SEX}".replace("old", "All_other"), "Total"),
    ],
)
def test_margins_are_reported_on_and_their_records_counted_once(rows, label):
    report = read(with_noise(rows, label), scale="sum")
    assert (scales(report), report.settings[0].queries) == ({100}, len(rows.split()))
    assert "age" in inferred(report)["margins"]


@pytest.mark.parametrize("by", [(), "sex", ("sex", "age")])
def test_margins_in_a_separate_truth_and_among_subgroups(by, spark):
    both = pd.read_csv(with_noise(CUBE))
    both.drop(columns="true").to_csv("r.csv", index=False)
    both[["sex", "age", "true"]].drop_duplicates().to_csv("t.csv", index=False)
    assert scales(read("r.csv", truth="t.csv", scale="sum", by=by, spark=spark)) == {100}
    assert scales(read("a.csv", scale="sum", by=by, spark=spark)) == {100}


def test_a_released_total_below_a_single_key_is_a_margin():
    write("r.csv", "k,count\na,2\nb,3\nTotal,7\n")
    write("t.csv", "k,count\na,1\nb,2\nTotal,3\n")
    report = read("r.csv", truth="t.csv", scale="sum")
    assert (scales(report), errors(report)) == ({3}, [[2]])


@pytest.mark.parametrize(
    ("rows", "records"), [(f"{CELLS} All,young,5 All,old,6", 111), ("All,old,50 Some,old,50", 100)]
)
def test_a_label_alone_makes_no_margin(rows, records):
    assert scales(read(with_noise(rows), scale="sum")) == {records}
    assert any('"All" in "sex" do not' in hint for hint in hints("a.csv", scale="sum"))


@pytest.mark.parametrize(("pool", "by"), [("*,*", ()), ("*,", ()), ("a,*", ()), ("*,*", "town")])
def test_a_row_that_pools_suppressed_groups_is_set_aside(pool, by, spark):
    write("t.csv", "town,age,count\na,1,20\na,2,3\na,3,4\n")
    options = {"truth": "t.csv", "scale": "sum", "by": by, "spark": spark}
    write("r.csv", f"town,age,count\n{pool},8\na,1,22\n")
    report = read("r.csv", **options)
    assert (errors(report), report.settings[0].mean_abs_error_released) == ([[3]], 2)
    assert inferred(report)["pooled groups"] == "1 row with the key * (set aside)"
    assert "Set aside 1 row" in hints("r.csv", **options)[0]


def test_a_star_that_the_truth_has_is_compared():
    write("t.csv", "rating,count\n*,5\n**,20\n")
    write("r.csv", "rating,count\n*,8\n**,21\n")
    assert errors(read("r.csv", truth="t.csv", scale="sum")) == [[2]]
    write("a.csv", "rating,true,noisy\n*,5,8\n**,20,21\n")
    assert errors(read("a.csv", scale="sum")) == [[2]]


@pytest.mark.parametrize("true", ["0", ""])
def test_a_pooled_row_beside_true_counts_is_refused(true):
    write("a.csv", f"town,true,noisy\n*,{true},8\na,20,22\n")
    assert "line 2: a row with the key * pools" in refusal("a.csv", scale="sum")


def test_a_finer_truth_is_not_added_up_with_its_margins():
    write("r.csv", "sex,count\nf,31\nm,73\n")
    options = {"truth": "t.csv", "scale": "sum", "ignore": "age"}
    write("t.csv", f"sex,age,count {CELLS} {BY_SEX}".format("Total").replace(" ", "\n"))
    assert 't.csv: the rows with "Total" in "age" add up' in refusal("r.csv", **options)
    write("t.csv", f"sex,age,count {CELLS}".replace(" ", "\n"))
    assert errors(read("r.csv", **options)) == [[2]]


def test_trials_with_underscores_are_no_numbers_with_gaps(spark):
    def warnings(*trials):
        rows = "".join(f"{trial},a,100,{101 + n}\n" for n, trial in enumerate(trials))
        report = read(write("r.csv", f"trial,k,true,noisy\n{rows}"), scale=1000, spark=spark)
        return {warning.code for warning in report.warnings}

    assert warnings("1_1", "1_2", "1_4") == warnings("x", "y", "z") != warnings(11, 12, 14)


def test_a_cell_with_an_underscore_does_not_add_up_to_a_total():
    text = "k,true,noisy\na,1_4,14\nb,6,6\nTotal,20,20\n"
    assert '"1_4"' in refusal(write("r.csv", text), scale=100)
