"""The guide and its thresholds, by hand and against a search over every range of sizes."""

import math

import numpy as np
import pytest
from pytest import approx

from reporter import InputError, build
from tests.makers import answers, report_of, slow
from tests.releases import KINDS, answers_in, holds_from, release


def only(*groups, **options):
    """Each group is (how many, true count, published count)."""
    repeats, true, noisy = zip(*groups, strict=True)
    true, noisy = np.repeat(true, repeats), np.repeat(noisy, repeats)
    frame = answers(true, noisy, scale=10**8).astype({"noisy_answer": float})
    return report_of(frame, **options).settings[0]


def rows_of(setting):
    return [(row.low, row.high, row.answers, row.use) for row in setting.guide]


def test_many_large_counts_do_not_carry_the_small_ones():
    setting = only((10, 100, 120), (10, 150, 151), (900, 200, 201))
    assert (setting.trusted_from, setting.trusted_basis) == (150, "measured")
    assert rows_of(setting) == [(100, 150, 10, "rough"), (150, 300, 910, "dependable")]


def test_one_unlucky_step_further_up_does_not_move_the_threshold():
    setting = only((300, 500, 501), (9, 1000, 1001), (3, 1000, 1300))
    assert setting.trusted_from == 500
    assert rows_of(setting) == [(500, 1500, 312, "dependable")]


@pytest.mark.parametrize(("close", "threshold"), [(19, 100), (18, None)])
def test_nineteen_of_twenty_is_enough(close, threshold):
    assert only((close, 100, 101), (20 - close, 100, 140)).trusted_from == threshold


@pytest.mark.parametrize(("count", "threshold"), [(10, 100), (9, None)])
def test_a_threshold_needs_ten_answers(count, threshold):
    assert only((count, 100, 101), (30, 100, None)).trusted_from == threshold


def test_the_coverage_can_be_configured_but_not_changed_afterwards(tmp_path):
    groups = (18, 100, 101), (2, 100, 140)
    setting = only(*groups, coverage=0.9)
    assert (setting.trusted_from, setting.guide[0].margin) == (100, 1)
    stored = build(answers([5], [6]), tmp_path, formats="json").paths["json"]
    with pytest.raises(InputError, match="coverage cannot change"):
        report_of(stored, coverage=0.9)


@pytest.mark.parametrize(
    ("small", "large", "trusted", "dependable"),
    [
        ((10, 22), (10_000, 10_001), 150, 120),  # errors of 12
        ((18, 20), (10_000, 10_001), 30, 20),  # errors of 2 would put it below the gap
        ((10, 22), (14_000, 12_700), 10_000, 10_000),  # and errors of 1,300 above it
    ],
)
def test_a_threshold_among_untested_sizes_is_estimated_and_stays_in_the_gap(
    small, large, trusted, dependable
):
    setting = only((20, *small), (20, *large))
    assert (setting.trusted_from, setting.trusted_basis) == (trusted, "estimated")
    assert setting.dependable_from == dependable


@pytest.mark.parametrize(
    ("clipped", "top", "expected"),
    [(10, 1000, (100, 1000, None)), (9, 1000, (100, None, 1000)), (10, 700, (100, None, 700))],
)
def test_the_largest_counts_end_the_range_if_they_are_many_and_far_up(clipped, top, expected):
    setting = only((400, 100, 101), (clipped, 5000, top))
    assert (setting.trusted_from, setting.trusted_to, setting.doubted_from) == expected


def test_where_the_smallest_count_qualifies_the_mean_error_can_go_lower():
    assert only((20, 1000, 1002)).dependable_from == 20


def test_missing_groups_and_negative_counts():
    setting = only((10, 5, None), (10, 5, -3), (39, 20, 21), (1, 20, None), (5, 0, None))
    assert (setting.missing_below, setting.negative_share) == (20, 10 / 49)
    assert (setting.missing.smaller_share, setting.missing.larger_share) == (0.5, 1 / 40)
    assert only((10, 5, 5), (5, 0, None)).missing_below is None


def test_nothing_published_gives_an_empty_guide():
    setting = only((20, 5, None))
    assert (setting.guide, setting.trusted_from, setting.negative_share) == ((), None, None)


@pytest.mark.parametrize("seed", [0, slow(1), slow(2)])
@pytest.mark.parametrize("kind", KINDS)
def test_the_guide_and_the_thresholds_agree_with_the_rows(kind, seed):
    frame = release(kind, seed).drop(columns="region", errors="ignore")
    [setting] = report_of(frame).settings
    every = answers_in(frame)
    assert 1 <= len(setting.guide) <= 7
    assert sum(row.answers for row in setting.guide) == len(every.published())
    for row in setting.guide:
        assert_row_describes(row, every.published(row.low or -math.inf, row.high))
        if (setting.trusted_from or math.inf) <= (row.low or 0) < (setting.trusted_to or math.inf):
            assert row.use == "dependable"
    assert_threshold_of_published_counts(setting, every)
    assert_thresholds_of_true_counts(setting, every)


def assert_row_describes(row, inside):
    margin = np.quantile(np.abs(inside.errors), 0.95, method="inverted_cdf")
    assert (row.answers, row.within_share) == (len(inside), approx(inside.within() / len(inside)))
    assert row.mean_abs_error == approx(np.abs(inside.errors).mean())
    assert row.bias == approx(inside.errors.mean(), abs=1e-9)
    assert row.empty_share == approx((inside.true == 0).mean())
    assert margin <= row.margin <= 1.1 * margin
    if inside.meets():
        assert row.use == "dependable"
    elif inside.meets(0.3):
        assert row.use == "rough"
    else:
        assert row.use == "unreliable"


def assert_threshold_of_published_counts(setting, every):
    kept = every.published(high=setting.trusted_to or math.inf)
    trusted = holds_from(kept.noisy, lambda chosen: kept.where(chosen).meets())
    if trusted is None or len(kept.published(trusted)) < 10:
        assert setting.trusted_from is None
    elif setting.trusted_basis == "measured":
        assert setting.trusted_from == trusted
    else:
        assert kept.published(high=trusted).noisy.max() < setting.trusted_from <= trusted
        assert not len(kept.published(trusted / 3, trusted))


def assert_thresholds_of_true_counts(setting, every):
    true, errors, dropped = every.true, np.abs(every.errors), np.isnan(every.noisy)
    close = holds_from(true, lambda chosen: errors[chosen].sum() <= 0.1 * true[chosen].sum() + 1e-9)
    if close is None or ((true >= close / 2) & (true < close)).any():
        assert setting.dependable_from == close
    else:
        assert true[true < close].max(initial=-1) < setting.dependable_from <= close
    present = holds_from(true, lambda chosen: 20 * dropped[chosen].sum() <= chosen.sum())
    assert setting.missing_below == (present if dropped[true > 0].any() else None)
