"""Noise that is missing or repeated is named, and never passes a review."""

import math

import numpy as np
import pandas as pd
import pytest

from tests.makers import answers, codes, report_of, together

TRUE = np.arange(100, 140)
CLOSE = [{"metric": "mean_abs_error", "max": 100}]


def noisy(seed, true=TRUE):
    """The true counts with whole Laplace noise of scale 3."""
    return true + np.random.default_rng(seed).laplace(0, 3, len(true)).round()


# 40 exact answers have the chance tanh(ε / 2)^40, which is 10⁻⁶ at ε = 1.766. Under ρ, one has the
# chance 1 ÷ Σ exp(−ρk²), and the 40th power of that is 10⁻⁶ at ρ = 1.586.
@pytest.mark.parametrize(
    ("budget", "warns"),
    [
        ({"epsilon": 1.76}, True),
        ({"epsilon": 1.77}, False),
        ({"rho": 1.58}, True),
        ({"rho": 1.59}, False),
        ({"rho": 1e-6}, True),
        ({}, True),
        ({"epsilon": math.inf}, False),
    ],
)
def test_exact_answers_are_judged_by_their_chance_at_the_budget(budget, warns):
    frame = answers(TRUE, TRUE).drop(columns="epsilon")
    assert ("no_noise" in codes(report_of(frame, **budget))) == warns


@pytest.mark.parametrize(("exact", "warns"), [(20, True), (19, False)])
def test_one_size_class_without_noise_is_enough_but_zeros_are_not(exact, warns):
    true, published = [0] * 30 + [5] * exact + [*TRUE], [0] * 30 + [5] * exact + [*noisy(0)]
    assert ("no_noise" in codes(report_of(answers(true, published, epsilon=0.1)))) == warns


@pytest.mark.parametrize(
    ("unprotected", "verdict"),
    [
        ([], "inconclusive"),
        (["County"], "inconclusive"),
        (["state"], "pass"),
        (["level = State"], "pass"),
    ],
)
def test_a_part_that_is_declared_unprotected_may_be_exact(unprotected, verdict):
    frame = together(
        answers(TRUE, TRUE, TRUE, level="State"), answers(TRUE, noisy(1), noisy(2), level="County")
    )
    report = report_of(frame, by="level", criteria=CLOSE, release={"unprotected": unprotected})
    assert (report.review.verdict, "no_noise" in codes(report)) == (verdict, verdict != "pass")


@pytest.mark.parametrize(
    ("trials", "warns"),
    [
        ([noisy(0)] * 10, True),
        ([noisy(0)] * 9 + [noisy(1)], False),
        ([TRUE + (-1) ** (TRUE + trial) for trial in range(4)][:2], False),  # the same sums
        ([noisy(0)[:19]] * 10, False),
    ],
)
def test_trials_that_share_a_seed_do_not_pass(trials, warns):
    frame = answers(TRUE[: len(trials[0])], *trials).sample(frac=1, random_state=0)
    report = report_of(frame, criteria=CLOSE)
    assert ("repeated_trials" in codes(report)) == warns
    assert report.review.verdict == ("inconclusive" if warns else "pass")


def test_a_failing_criterion_still_fails():
    rule = {"metric": "mean_abs_error", "max": 0.1}
    assert report_of(answers(TRUE, *[noisy(0)] * 3), criteria=[rule]).review.verdict == "fail"


@pytest.mark.parametrize(
    ("usual", "wild", "warns"),
    [(2, 201, True), (2, 200, False), (0.1, 100, False), (2, 190, False)],
)
def test_outliers_hold_half_of_the_error_and_are_a_hundred_times_the_rest(usual, wild, warns):
    true = np.full(100, 1000.0)
    errors = np.r_[wild, np.full(99, usual)]
    assert ("outliers" in codes(report_of(answers(true, true + errors)))) == warns


def test_a_large_dropped_group_is_no_outlier_and_no_bias():
    true = [9000, *TRUE]
    report = report_of(answers(true, *([None, *noisy(seed)] for seed in range(5))))
    assert codes(report) == ["dropped_groups"]


@pytest.mark.parametrize(("counts", "warns"), [(999, True), (1000, False)])
def test_one_large_release_is_a_fact(counts, warns):
    true = np.full(counts, 500)
    assert ("few_trials" in codes(report_of(answers(true, noisy(0, true))))) == warns


def test_empty_groups_reach_page_one_only_where_they_mislead():
    def decisive(report):
        return next(
            warning for warning in report.warnings if warning.code == "invented_groups"
        ).decisive

    assert not decisive(report_of(answers([0] * 20 + [*TRUE], [3] * 20 + [*noisy(0)])))
    assert decisive(report_of(answers([0, *TRUE], [120, *noisy(0)])))
    truth = pd.DataFrame({"key": range(40), "count": TRUE})
    release = pd.DataFrame({"key": range(41), "count": [*noisy(0), 3]})
    assert decisive(report_of(release, truth=truth, scale="sum"))


def test_the_focus_is_the_part_that_fails_most_criteria_and_then_the_worst_served():
    def part(name, true, error):
        return answers([true] * 20, [true + error * (-1) ** at for at in range(20)], region=name)

    frame = together(part("Large", 9000, 60), part("Small", 20, 5), part("Middling", 900, 30))

    def focus(*limits):
        rules = [{"metric": "max_abs_error", "max": limit} for limit in limits]
        report = report_of(frame, by="region", criteria=rules)
        return report.settings[report.focus].by["region"]

    assert [focus(), focus(100), focus(1), focus(1, 40)] == ["Small", "Small", "Small", "Large"]
