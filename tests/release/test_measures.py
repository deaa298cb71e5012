"""Sums and means, in the layouts that libraries and people leave them in."""

from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx

from tests.release.helpers import STATES, TRUE_STATES, listing, refusal, report_of

TRUTH = pd.DataFrame(
    {"site": ["a", "b"], "count": [100, 20], "cost": [-500.5, 40.0], "stay": [2.5, 4.0]}
)
RELEASE = TRUTH.assign(count=[103, 19], cost=[-490.5, 10.0], stay=[2.75, 3.25])
ALL = {"count": "count", "cost": "sum", "stay": "mean"}
ERRORS = [("count", 2), ("cost", 20), ("stay", 0.5)]
TUPLES = """,0,1
0,a,"MetricsTuple(mean=np.float64(2.75), count=103.0, sum=-490.5, privacy_id_count=50)"
1,b,"MetricsTuple(mean=np.float64(3.25), count=19.0, sum=1e1, privacy_id_count=8)"
"""


def errors(*inputs, **options):
    return listing(report_of(*inputs, **{"measure": ALL} | options), "measure", "mean_abs_error")


def written(text, name="release.csv"):
    Path(name).write_text(text)
    return name


def test_decimal_commas():
    for name, frame in (("release.csv", RELEASE), ("true.csv", TRUTH)):
        frame.to_csv(name, sep=";", decimal=",", index=False)
    assert errors("release.csv", "true.csv") == ERRORS


@pytest.mark.parametrize(
    ("true", "noisy"), [("true_{}", "noisy_{}"), ("{}", "{}_dp"), ("{}_actual", "{}")]
)
def test_side_by_side_in_one_table(true, noisy):
    sides = (
        frame.set_index("site").rename(columns=name.format)
        for frame, name in ((TRUTH, true), (RELEASE, noisy))
    )
    assert errors(pd.concat(sides, axis=1).reset_index()) == ERRORS


def test_the_unsigned_len_of_opendp_beside_its_sums_and_means():
    release = pl.from_pandas(RELEASE).cast({"count": pl.UInt32}).rename({"count": "len"})
    release.write_parquet("release.parquet")
    assert errors("release.parquet", TRUTH) == ERRORS


def test_a_metrics_tuple_gives_each_measure_by_its_kind():
    assert errors(written(TUPLES), TRUTH) == ERRORS


def test_a_metrics_tuple_sizes_a_sum_by_its_count():
    truth = TRUTH.drop(columns="stay")
    [cost] = report_of(written(TUPLES), truth, measure={"cost": "sum"}).settings
    assert (cost.mean_abs_error, [row.low for row in cost.published_steps]) == (20, [15, 100])


def test_one_field_of_a_tuple_is_not_taken_for_two_measures():
    truth = TRUTH.assign(users=[49, 9])
    assert "privacy_id_count" in refusal(written(TUPLES), truth, measure=ALL | {"users": "count"})
    truth = truth.rename(columns={"users": "privacy_id_count"})
    measure = ALL | {"privacy_id_count": "count"}
    assert errors("release.csv", truth, measure=measure)[-1] == ("privacy_id_count", 1)


def test_a_lone_sum_is_sized_by_its_magnitude():
    sides = (frame[["site", "cost"]] for frame in (RELEASE, TRUTH))
    report = report_of(*sides, measure={"cost": "sum"}, scale=120)
    [cost] = report.settings
    assert [(row.low, row.mean_abs_error) for row in cost.size_classes] == [(10, 30), (100, 10)]
    assert (cost.within_tolerance_share, cost.level, report.advice) == (0.5, None, None)


def test_a_suppressed_sum_is_zero_and_a_suppressed_mean_is_left_out():
    release = written("site,count,cost,stay\na,103,-490.5,2.75\nb,*,*,*\n")
    assert errors(release, TRUTH, suppressed="*") == [("count", 11.5), ("cost", 25), ("stay", 0.25)]
    assert "--suppressed '*'" in refusal(release, TRUTH, measure=ALL)


def test_means_that_were_all_dropped_have_no_error():
    stay = report_of(RELEASE.assign(stay=np.nan), TRUTH, measure=ALL).settings[2]
    assert (stay.mean_abs_error, stay.dropped_share, stay.guide) == (None, 1, ())


def test_an_empty_group_has_no_mean_whatever_stands_there():
    empty = pl.DataFrame({"site": ["c"], "count": [0], "cost": [0.0], "stay": [np.nan]})
    release, truth = (pl.concat([pl.from_pandas(frame), empty]) for frame in (RELEASE, TRUTH))
    assert errors(release, truth) == [("count", approx(4 / 3)), ("cost", approx(40 / 3)), ERRORS[2]]


@pytest.mark.parametrize(("name", "kind"), ALL.items())
@pytest.mark.parametrize("suffix", ["csv", "npy"])
def test_a_lone_column_is_matched_by_position(name, kind, suffix):
    for file, frame in (("release", RELEASE), ("true", TRUTH)):
        frame[[name]].to_csv(f"{file}.csv", index=False)
        np.save(file, frame[name].to_numpy())
    found = errors(f"release.{suffix}", f"true.{suffix}", measure={name: kind}, scale=120)
    assert found == [(name, dict(ERRORS)[name])]


def test_several_measures_need_a_key():
    assert "Add a key column" in refusal(RELEASE[[*ALL]], TRUTH[[*ALL]], measure=ALL)


def test_each_table_has_the_measures_that_it_has_columns_for():
    tables = [
        {"name": "Sites", "input": RELEASE, "truth": TRUTH},
        {"name": "States", "input": STATES, "truth": TRUE_STATES},
    ]
    measures = [{"column": name, "kind": kind, "name": name.title()} for name, kind in ALL.items()]
    criteria = [{"metric": "bias", "max": 1.0, "where": {"measure": ["cost", "Stay"]}}]
    report = report_of(tables=tables, measures=measures, criteria=criteria)
    assert listing(report, "table", "measure", "scale") == [
        *(("Sites", name, 120) for name in ("Count", "Cost", "Stay")),
        ("States", "Count", 2000),
    ]
    assert (report.review.criteria[0].selected, report.review.criteria[0].worst.value) == (2, -10)


def test_a_row_of_totals_is_a_query_only_with_noise_of_its_own():
    table = "site,true_cost,noisy_cost\na,10,11\nb,20,22\nTotal,30,{}\n"
    options = {"measure": {"cost": "sum"}, "scale": 9}
    assert errors(written(table.format(27)), **options) == [("cost", 2)]
    assert "adds up the rows above" in refusal(written(table.format(33)), **options)


@pytest.mark.parametrize("columns", [["site", "cost"], ["cost"]])
def test_a_sum_is_never_taken_for_the_count(columns):
    sides = (frame[columns] for frame in (RELEASE, TRUTH))
    assert "--measure cost=sum" in refusal(*sides, scale=1000)


@pytest.mark.parametrize(
    ("truth", "options", "message"),
    [
        (TRUTH, {"measure": ALL | {"cots": "sum"}}, 'Did you mean "cost"?'),
        (TRUTH, {"measure": {"cost": "total"}}, "measure.cost is 'total'"),
        (TRUTH, {"measure": ALL | {"Cost": "mean"}}, 'are both "cost"'),
        (TRUTH, {"by": "cost"}, '"cost" is both a measure and'),
        (TRUTH, {"key": ["site", "cost"]}, '"cost" is both a measure and'),
        (TRUTH, {"ignore": "cost"}, '"cost" is both a measure and'),
        (TRUTH.drop(columns="stay"), {}, '"stay" is not among the columns of truth frame'),
        (TRUTH.assign(stay=np.nan), {}, 'No group has a true value of the measure "stay"'),
        (TRUTH.assign(cost=[1, None]), {}, 'column "cost" is empty'),
        (TRUTH, {"measure": ALL | {"cost": "count"}}, "a true count must be finite and not"),
        (TRUTH.assign(cost=[121, 1]), {"measure": ALL | {"cost": "count"}}, "above the scale"),
    ],
)
def test_a_wrong_measure_is_refused(truth, options, message):
    assert message in refusal(RELEASE, truth, **{"measure": ALL} | options)


def test_a_median_that_is_dropped_or_of_an_empty_group_has_no_error():
    truth = pd.DataFrame({"site": [*"abcd"], "count": [9, 8, 7, 0], "wait": [6, 7, 50, 0]})
    release = truth.assign(count=[10, 9, 8, 1], wait=[7, 4, None, 30])
    report = report_of(release, truth, measure={"count": "count", "wait": "median"})
    wait = report.settings[1]
    assert (wait.kind, wait.mean_abs_error, wait.mean_scaled_error) == ("median", 2, None)
    assert wait.dropped_share == approx(1 / 3)
