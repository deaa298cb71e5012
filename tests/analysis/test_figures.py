"""The figures of a setting, against arithmetic and numpy."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from reporter.levels import level_of
from tests.makers import answers, one_setting, report_of, slow


def only(frame, **options):
    """The single setting of an input."""
    (setting,) = report_of(frame, **options).settings
    return setting


def test_every_figure_of_a_small_setting():
    # Errors: +2, -5 (dropped), +4, -10 in the first trial; 0, +1, -8, +30 in the second.
    setting = only(answers([0, 5, 50, 500], [2, None, 54, 490], [0, 6, 42, 530], scale=1000))
    assert (setting.trials, setting.queries) == (2, 4)
    assert setting.mean_abs_error == approx((21 / 4 + 39 / 4) / 2)
    assert setting.mean_scaled_error == approx(0.0075)
    factor = math.exp(12.7062047 * 2.25 / 7.5)
    assert setting.interval == approx((0.0075 / factor, 0.0075 * factor))
    assert (setting.p95_abs_error, setting.max_abs_error) == (30, 30)
    assert setting.max_scaled_error == approx(0.03)
    assert setting.rmse == approx(math.sqrt((145 + 965) / 8))
    assert setting.bias == approx(14 / 8)
    assert setting.mean_abs_error_released == approx(55 / 7)
    assert setting.within_tolerance_share == approx(3 / 6)
    assert setting.dropped_share == approx(1 / 6)
    assert setting.invented_share == approx(1 / 6)
    assert [(c.low, c.answers, c.mean_abs_error, c.bias) for c in setting.size_classes] == [
        (0, 2, 1, 1),
        (1, 2, 3, -2),
        (10, 2, 6, -2),
        (100, 2, 20, 10),
    ]
    assert [c.relative_error for c in setting.size_classes] == approx([None, 0.6, 0.12, 0.04])
    # Counts of 50 are off by 12%, and of 500 by 20, which is 10% of 200 in the untested gap.
    assert setting.dependable_from == 200
    assert setting.median_abs_error == 4
    assert setting.bias_released == approx((-4 / 3 + 23 / 4) / 2)
    assert setting.relative_bias_released == approx(19 / 1105)


def assert_figures_agree_with_numpy(seed, trials, queries):
    random = np.random.default_rng(seed)
    true = random.integers(1, 10_000, queries)
    errors = random.laplace(0, 10.0 ** random.integers(-2, 4), (trials, queries))
    setting = only(answers(true, *(true + errors)))
    means = np.abs(errors).mean(axis=1) / 10_000
    margin = stats.t.ppf(0.975, trials - 1) * stats.sem(means) / means.mean()
    assert setting.interval == approx(means.mean() * np.exp([-margin, margin]), rel=1e-6)
    assert setting.rmse == approx(np.sqrt((errors**2).mean()), rel=1e-6)
    nearest_rank = np.percentile(np.abs(errors), 95, method="inverted_cdf")
    assert 1 - 1e-6 <= setting.p95_abs_error / nearest_rank <= 1.01
    median = np.percentile(np.abs(errors), 50, method="inverted_cdf")
    assert 1 - 1e-6 <= setting.median_abs_error / median <= 1.01


@pytest.mark.parametrize("examples", [3, slow(12)])
def test_figures_agree_with_numpy(examples):
    @settings(max_examples=examples)
    @given(st.integers(0, 2**32 - 1), st.integers(2, 6), st.integers(1, 40))
    def check(seed, trials, queries):
        assert_figures_agree_with_numpy(seed, trials, queries)

    check()


@pytest.mark.parametrize(
    ("value", "level"),
    [
        (0, "low"),
        (0.00010004, "low"),
        (0.000101, "slight"),
        (0.001, "slight"),
        (0.00101, "moderate"),
        (0.01, "moderate"),
        (0.0999, "substantial"),
        (0.09996, "high"),
        (7, "high"),
    ],
)
def test_the_level_comes_from_three_digits(value, level):
    assert level_of(value) == level


def test_identical_trials_have_an_interval_of_no_width():
    setting = only(one_setting([0.1] * 7))
    assert setting.interval == (0.1 / 1000, 0.1 / 1000)


def test_what_the_input_cannot_give_is_null():
    setting = only(one_setting([5]))
    assert setting.interval is setting.p95_abs_error is setting.bias is None
    assert setting.dropped_share is setting.size_classes is setting.ratio_to_best is None


@pytest.mark.parametrize(("error", "smallest"), [(100, 1000), (101, None), (0, 0)])
def test_no_count_above_the_scale_is_called_dependable(error, smallest):
    assert only(one_setting([error])).dependable_from == smallest


def test_error_that_grows_with_the_count_leaves_nothing_dependable():
    assert only(answers([10, 5000], [7, 3500], scale=1_000_000)).dependable_from is None


def test_the_analysts_table_takes_the_mean_error_of_a_class_and_marks_estimates():
    report = report_of(answers([1000, 9000], [1100, 9300]))
    rows = {row.count: row for row in report.analysts_table}
    assert (rows[2000].error, rows[2000].use, rows[2000].estimated) == (200, "dependable", False)
    assert (rows[1000].relative_error, rows[1000].use) == (0.2, "rough")
    assert (rows[500].use, rows[500].estimated) == ("unreliable", True)


def test_no_estimate_says_dependable_where_the_largest_counts_are_not():
    report = report_of(answers([10, 50], [5, 25], scale=1_000_000))
    assert "dependable" not in {row.use for row in report.analysts_table}
