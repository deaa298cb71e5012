"""Columns that a pattern names: the errors of each algorithm, or the cells of a cross-table."""

import pytest

from tests.ingest.helpers import read, refusal, write

BY_ALGORITHM = {"scale": 100, "column": {"mean_abs_error": "mae_*"}}


def by_algorithm(report):
    """Each setting's error, by its algorithm and epsilon."""
    return {(s.algorithm, s.epsilon): s.mean_abs_error for s in report.settings}


@pytest.mark.parametrize(
    ("header", "column"),
    [
        ("epsilon,seed,mae_a,mae_b", {"mean_abs_error": "mae_*"}),
        ("epsilon,trial,a MAE,b MAE", {"mae": "* mae"}),
        ("epsilon,seed,a,b", {"mean_abs_error": "*"}),
        ("epsilon,run,a_L1,b_L1", {"mean_scaled_error": "*_L1"}),
    ],
)
def test_the_star_among_errors_is_the_algorithm(header, column):
    write("e.csv", f"{header}\n1,0,2,10\n1,1,4,20\n2,0,1,5\n2,1,1,7\n")
    found = by_algorithm(read("e.csv", scale=1, column=column))
    assert found == {("a", 1): 3, ("b", 1): 15, ("a", 2): 1, ("b", 2): 6}


def test_each_algorithm_keeps_its_other_errors():
    write("e.csv", "epsilon,max_b,mae_a,mae_b,max_a,scaled_error\n1,0.5,2,10,0.25,0.06\n")
    column = {"mean_abs_error": "mae_*", "max_scaled_error": "max_*"}
    found = read("e.csv", scale=100, column=column).settings
    assert [(s.mean_abs_error, s.max_scaled_error) for s in found] == [(2, 0.25), (10, 0.5)]


def test_a_bad_error_is_found_in_its_column():
    write("e.csv", "epsilon,mae_a,mae_b\n1,2,10\n2,1,x\n")
    assert 'line 3: column "mae_b" holds "x"' in refusal("e.csv", **BY_ALGORITHM)


def test_a_second_source_of_the_algorithm_is_refused():
    write("e.csv", "method,epsilon,mae_a,mae_b\nm,1,2,10\n")
    assert "--ignore method, or" in refusal("e.csv", **BY_ALGORITHM)
    expected = {("a", 1): 2, ("b", 1): 10}
    assert by_algorithm(read("e.csv", ignore="method", **BY_ALGORITHM)) == expected
    column = {"mean_abs_error": "mae_*", "workload": "method"}
    assert by_algorithm(read("e.csv", scale=100, column=column)) == expected
    assert "Leave out --algorithm" in refusal(
        "e.csv", ignore="method", algorithm="a", **BY_ALGORITHM
    )
