"""The value that public files are made from is coarse, and true of the rows."""

import numpy as np
import pandas as pd
import pytest

import reporter
from reporter.record.disclosure import PublicLean, disclosure_of
from reporter.record.public_rows import coarse
from tests import releases


def table_of(groups, trials=1, **options):
    """The public table of groups that are each a published count and its error."""
    counts, errors = np.array(groups, dtype=float).T
    frame = pd.DataFrame({"query": range(len(groups)), "noisy": counts})
    frame["true"] = np.nan_to_num(counts) - errors
    runs = pd.concat([frame.assign(trial=trial) for trial in range(trials)])
    [table] = disclosure_of(reporter.analyze(runs, scale=10**6, **options).report).tables
    return table


def rows_of(groups, trials=1, **options):
    rows = table_of(groups, trials, **options).rows
    return [(row.low, row.high, row.use, row.margin) for row in rows]


def both_ways(count, error, groups):
    return [(count, error * (-1) ** group) for group in range(groups)]


@pytest.mark.parametrize(
    ("error", "is_whole", "expected"),
    [(0, True, 1), (1.2, True, 2), (30, True, 30), (31, True, 50), (0.021, False, 0.03)],
)
def test_a_margin_is_rounded_up_to_an_edge(error, is_whole, expected):
    assert coarse(error, is_whole=is_whole) == expected


def test_a_row_needs_ten_groups_however_many_trials():
    assert rows_of(both_ways(5000, 123, 9), trials=20) == [(5000, 7000, None, None)]
    assert rows_of(both_ways(5000, 123, 10), trials=20) == [(5000, 7000, "dependable", 150)]


def test_a_public_truth_needs_only_ten_answers():
    rows = rows_of(both_ways(5000, 123, 2), trials=5, release={"truth": "public"})
    assert rows == [(5000, 7000, "dependable", 150)]


def test_neighbours_with_one_rating_and_margin_are_one_row():
    groups = both_ways(700, 21, 20) + both_ways(1200, 29, 20)
    assert rows_of(groups) == [(700, 1500, "dependable", 30)]


def test_a_few_groups_join_a_neighbour_or_get_nothing():
    many = both_ways(700, 20, 30)
    assert rows_of(many + both_ways(1200, 23, 2), 10) == [(700, 1500, "dependable", 30)]
    for error in (77, 600):
        apart = [(700, 1000, "dependable", 20), (1000, 1500, None, None)]
        assert rows_of(many + both_ways(1200, error, 2), 10) == apart


def test_under_ten_missing_groups_are_told_as_none_are():
    published = both_ways(700, 20, 40)
    assert table_of(published + [(np.nan, -5)] * 9).missing is None
    assert table_of(published + [(np.nan, -5)] * 10).missing == "fifth"


def test_an_undercount_includes_the_missing_groups():
    # The published counts run 2 too high, and 4,000 of 31,920 people are missing.
    table = table_of([(700, 2)] * 40 + [(np.nan, -100)] * 40)
    assert table.lean == PublicLean("low", "tenth")


@pytest.mark.parametrize("kind", releases.KINDS)
def test_each_row_is_true_of_the_answers(kind):
    frame = releases.release(kind, 1).drop(columns="region", errors="ignore")
    report = reporter.analyze(frame).report
    [table] = disclosure_of(report).tables
    published = frame.dropna(subset="noisy_answer")
    assert published["noisy_answer"].map(table.row_of).notna().all()
    for row in table.rows:
        if row.use is None:
            continue
        inside = published[published["noisy_answer"].map(row.holds)]
        errors = (inside["noisy_answer"] - inside["true_answer"]).abs()
        assert len(inside) >= 10 * report.settings[0].trials
        assert (errors <= row.margin).mean() >= 0.95
        is_close = errors <= 0.1 * inside["true_answer"] + 1e-9
        assert (is_close.mean() >= 0.95) == (row.use == "dependable")
