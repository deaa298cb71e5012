"""Pairs of columns, wide tables, markers of suppression, and truths unlike their release."""

import numpy as np
import pandas as pd
import pytest

from tests.ingest.helpers import errors, inferred, read, refusal, roles, write

PAIRS = "area,men_sf,women_sf,men_dp,women_dp\na,10,20,11,23\nb,30,40,35,\n"
PATTERNS = {"true_answer": "*_sf", "noisy_answer": "*_dp"}
TRUTH = "area,count\na,4\nb,20\n"
FINE = "area,sex,zone,count\na,f,N,1\na,m,N,3\nb,f,S,15\nb,m,S,5\n"


def joined(release, truth=TRUTH, *, using=read, **options):
    """What `using` makes of a release and its truth, both given as CSV text."""
    return using(write("r.csv", release), truth=write("t.csv", truth), scale=99, **options)


def test_pairs_of_columns():
    report = read(write("a.csv", PAIRS), scale="sum", column=PATTERNS)
    assert (errors(report), report.settings[0].scale) == ([[(1 + 3 + 5 + 40) / 4]], 100)
    assert roles(report) == (
        {"area": "key", "variable": "key", "*_sf": "true_answer", "*_dp": "noisy_answer"}
    )
    assert report.inputs[0].rows == 2 and "women" not in repr(report)
    assert errors(read("a.csv", scale=99, column=PATTERNS, key="area")) == errors(report)
    assert errors(read("a.csv", scale=99, column=PATTERNS, by="variable")) == [[3], [43 / 2]]


def test_pairs_of_several_types_and_a_bare_pattern():
    frame = pd.DataFrame({"k": ["x"], "a": 10, "b": 20.0, "a_dp": "11", "b_dp": 23})
    report = read(frame, scale=99, column={"true_answer": "*", "noisy_answer": "*_dp"})
    assert (errors(report), report.inputs[0].rows) == ([[2]], 1)


def test_pairs_in_two_files():
    release, truth = "area,men_dp,women_dp\na,11,23\n", "area,women_sf,men_sf\na,20,10\n"
    assert errors(joined(release, truth, column=PATTERNS)) == [[2]]


def test_a_fault_among_pairs_names_its_own_column():
    message = refusal(write("a.csv", PAIRS.replace("23", "x")), scale=99, column=PATTERNS)
    assert message.startswith('a.csv, line 2: column "women_dp" holds "x"')
    single = write("a.csv", PAIRS.replace("women_dp", "all_dp"))
    assert '"all_dp" has no partner' in refusal(single, scale=99, column=PATTERNS)


def test_hundreds_of_budgets():
    true = np.arange(1, 21)
    noisy = {f"eps_{budget}": true + budget for budget in range(1, 401)}
    pd.DataFrame({"true": true, **noisy}).to_csv("a.csv")
    report = read("a.csv", scale=999)
    assert [(s.epsilon, s.mean_abs_error) for s in report.settings] == [
        (b, b) for b in range(1, 401)
    ]


def test_a_wide_header_may_give_trials():
    report = read(write("a.csv", "true,eps1_run1,eps1_run2,eps2\n5,6,8,9\n"), scale=9)
    assert errors(report) == [[1, 3], [4]]


@pytest.mark.parametrize("marker", ["<5", "*", "it's", "..", "-999", "NA"])
def test_a_marker_is_a_dropped_answer(marker):
    report = joined(f"area,visits\na,{marker}\nb,22\n", suppressed=["x", marker])
    assert (errors(report), report.settings[0].dropped_share) == ([[(4 + 2) / 2]], 0.5)


def test_a_marker_among_numbers_in_most_rows_and_not_in_the_truth():
    release = pd.DataFrame({"area": ["a", "b"], "count": [-999.0, 22]})
    assert errors(read(release, truth=write("t.csv", TRUTH), scale=99, suppressed="-999")) == [[3]]
    assert errors(joined("area,visits\na,<5\nb,<5\n", suppressed="<5")) == [[12]]
    assert "--suppressed '<5'" in joined("area,count\na,<5\n", using=refusal)
    message = joined(TRUTH, "area,count\na,<5\n", using=refusal, suppressed="<5")
    assert message.startswith("t.csv, line 2") and "--suppressed" not in message


def test_markers_in_the_configuration():
    config = write("report.toml", '[input]\nsuppressed = ["<5"]\n')
    assert errors(joined("area,count\na,<5\nb,22\n", config=config)) == [[3]]


@pytest.mark.parametrize("name", ["cost_sum", "meanAge", "sum of visits", "total_cost"])
def test_a_sum_is_no_count(name):
    other = f"area,{name}\na,6\nb,22\n"
    assert name in joined(other, using=refusal)
    assert name in joined(TRUTH, other, using=refusal)
    assert errors(joined(f"area,{name},visits\na,900,6\nb,900,22\n")) == [[2]]


def test_a_sum_is_neither_matched_by_position_nor_suggested():
    assert "cost_sum" in joined("cost_sum\n6\n22\n", "count\n4\n20\n", using=refusal)
    assert "=cost_sum" not in refusal(write("a.csv", "true,cost_sum\n20,22\n"), scale=99)


def test_a_column_that_the_truth_has_beside_its_count_is_no_count():
    assert '"weight"' in joined("area,weight\na,6\n", "area,weight,count\na,5,1\n", using=refusal)


def test_a_truth_that_is_finer_than_its_release():
    release = "area,count\na,6\nb,24\n"
    assert "--ignore sex" in joined(release, FINE, using=refusal, by="sex")
    report = joined(release, FINE, ignore="sex")
    assert (errors(report), inferred(report)["true counts"]) == ([[3]], "added up over sex")
    assert errors(joined(release, FINE, ignore="sex", by="zone")) == [[2], [4]]
    assert "line 6" in joined(release, FINE + "b,m,S,5\n", using=refusal, ignore="sex")


def test_trials_of_a_truth_are_never_added_up():
    truth = "trial,area,count\n0,a,4\n1,a,4\n"
    assert "twice" in joined("area,count\na,6\n", truth, using=refusal, ignore="trial")


@pytest.mark.parametrize("roles", [["true_answer"], ["true_answer", "noisy_answer"]])
def test_two_files_without_headers(roles):
    column = dict.fromkeys(roles, "column 2")
    assert errors(joined("10,21\n9,13\n", "9,10\n10,20\n", column=column)) == [[2]]


def test_a_count_of_privacy_ids():
    release = (
        "area,count\na,MetricsTuple(privacy_id_count=6.0)\nb,MetricsTuple(privacy_id_count=24)\n"
    )
    assert errors(joined(release)) == [[3]]
