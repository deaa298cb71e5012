"""The verdicts that criteria give."""

import math

import pytest
from scipy import stats

from reporter import InputError
from tests.makers import WOBBLE, answers, one_setting, report_of, sweep

# Scaled error 0.001, with the interval 0.000981 to 0.00102.
STEADY = one_setting(WOBBLE)
SIZES = answers([0, 5, 200, 2000], [3, 9, 208, 1990], [1, 2, 192, 2010])


def outcome(frame, metric="mean_scaled_error", **rule):
    """The outcome of a single criterion."""
    return report_of(frame, criteria=[{"metric": metric, **rule}]).review.criteria[0]


@pytest.mark.parametrize(
    ("rule", "verdict"),
    [
        ({"max": 0.00103}, "pass"),
        ({"max": 0.00101}, "inconclusive"),
        ({"max": 0.00099}, "inconclusive"),
        ({"max": 0.00097}, "fail"),
        ({"min": 0.00097}, "pass"),
        ({"min": 0.00103}, "fail"),
        ({"metric": "mean_abs_error", "max": 1.03}, "pass"),
        ({"metric": "mean_abs_error", "max": 1.01}, "inconclusive"),
        ({"metric": "epsilon", "max": 1}, "pass"),
        ({"max": 1, "min_trials": 6}, "inconclusive"),
        ({"max": 1, "where": {"epsilon": 7}}, "inconclusive"),
        ({"metric": "dropped_share", "max": 1}, "inconclusive"),
        ({"metric": "relative_error", "max": 1, "where": {"size_class": 10}}, "inconclusive"),
    ],
)
def test_a_verdict_needs_the_whole_interval_and_missing_evidence_never_passes(rule, verdict):
    assert outcome(STEADY, **rule).verdict == verdict


def test_one_release_is_judged_only_on_request():
    assert outcome(one_setting([1]), max=0.001).verdict == "inconclusive"
    judged = outcome(one_setting([1]), max=0.001, min_trials=1)
    assert (judged.verdict, judged.worst.grounds) == ("pass", "observed")


def test_the_trials_that_would_settle_it():
    spread = math.sqrt(0.001 / 4)
    needed = next(
        n for n in range(6, 99) if stats.t.ppf(0.975, n - 1) * spread / n**0.5 < math.log(1.01)
    )
    assert outcome(STEADY, max=0.00101).worst.trials_needed == needed
    assert outcome(STEADY, max=0.001).worst.trials_needed is None


@pytest.mark.parametrize(
    ("sizes", "verdict", "value"),
    [({"min": 100}, "pass", 0.04), (1000, "pass", 0.005), ({"max": 999}, "fail", 0.7)],
)
def test_where_selects_size_classes(sizes, verdict, value):
    judged = outcome(SIZES, "relative_error", max=0.05, where={"size_class": sizes})
    assert (judged.verdict, judged.worst.value) == (verdict, pytest.approx(value))


def test_a_limit_inside_a_size_class_is_refused():
    with pytest.raises(InputError, match="whole classes"):
        outcome(SIZES, "relative_error", max=0.05, where={"size_class": {"min": 50}})


def test_the_worst_setting_and_the_worst_criterion_decide_and_take_the_focus():
    criteria = [
        {"metric": "mean_scaled_error", "max": 0.00101, "where": {"epsilon": [1]}},
        {"metric": "mean_scaled_error", "max": 0.002, "where": {"scale": {"min": 10_000}}},
    ]
    report = report_of(sweep(), criteria=criteria)
    assert [criterion.verdict for criterion in report.review.criteria] == ["inconclusive", "fail"]
    assert report.review.verdict == "fail"
    focus = report.settings[report.focus]
    assert (focus.scale, focus.epsilon, report.focus_reason) == (10_000, 0.01, "criteria")


def test_a_close_case_is_printed_with_the_digits_that_decided_it(read):
    rule = {"metric": "mean_abs_error", "max": 10, "min_trials": 1}
    text = read(one_setting([10.0004]), audience="review", criteria=[rule])
    assert "Measured: 10.0004" in text
    assert "observed value" in text


def test_a_lone_max_on_bias_limits_it_either_way():
    low = answers([100, 200], [70, 140])
    assert outcome(low, "bias", max=5).verdict == "fail"
    assert outcome(low, "bias", max=5, min=-50).verdict == "pass"


def test_a_run_without_privacy_fails_a_limit_on_epsilon():
    assert outcome(one_setting([0], epsilon=math.inf), "epsilon", max=1).verdict == "fail"


def test_the_brief_credits_no_check_to_counts_that_it_did_not_select(read):
    rule = {"metric": "mean_abs_error", "max": 2, "where": {"epsilon": 1}}
    options = {"criteria": [rule], "focus": {"epsilon": 0.01}}
    report = report_of(sweep(), **options)
    assert (report.review.verdict, report.focus_verdict) == ("pass", None)
    text = read(sweep(), audience="plain", **options)
    assert "Pass" not in text and "passed" not in text
