"""The budget that the plan names, against what arithmetic gives for Laplace noise."""

import json
import math

import numpy as np
import pytest
from scipy import optimize, stats

import reporter
from tests.makers import call, report_of
from tests.plan.inputs import (
    FLAT,
    SIZES,
    average,
    bounded,
    close,
    discrete,
    evaluation,
    release,
    sweep_of,
    thresholded,
)


def part_of(frame, *criteria, **options):
    (part,) = report_of(frame, criteria=criteria, **options).plan.parts
    return part


def assert_near(needed, really):
    """Rounding up and the evaluation's luck allow for more, but hardly for less."""
    assert 0.93 * really <= needed <= 1.3 * really


@pytest.mark.parametrize("start", [0.02, 0.5])
@pytest.mark.parametrize(
    ("rule", "misses"),
    [
        ({"metric": "p95_abs_error", "max": 30}, 20),
        ({"metric": "median_abs_error", "max": 30}, 200),
        (close(absolute_tolerance=30, min=0.8), 80),
    ],
)
def test_a_share_of_misses_needs_what_the_binomial_says(rule, misses, start):
    def shortfall(epsilon):
        return stats.binom.cdf(misses, len(FLAT), math.exp(-30 * epsilon)) - 0.9

    part = part_of(evaluation(start, true=FLAT, trials=10), rule)
    assert (part.basis, part.passes) == ("estimated", start == 0.5)
    assert_near(part.needed, optimize.brentq(shortfall, 0.001, 1))


def test_a_largest_error_must_hold_for_all_the_trials_of_a_review():
    part = part_of(evaluation(true=FLAT, trials=10), {"metric": "max_abs_error", "max": 50})
    assert_near(part.needed, -math.log(1 - 0.9 ** (1 / 4000)) / 50)


def test_a_mean_allows_for_the_luck_of_one_release():
    part = part_of(evaluation(true=FLAT, trials=10), average(5))
    assert_near(part.needed, (1 + 1.28 / math.sqrt(len(FLAT))) / 5)


def test_noise_shrinks_with_the_root_of_rho():
    frame = evaluation(true=FLAT, trials=10)
    by_epsilon = part_of(frame, average(5)).needed / 0.05
    by_rho = part_of(frame.rename(columns={"epsilon": "rho"}), average(5)).needed / 0.05
    assert by_rho == pytest.approx(by_epsilon**2, rel=0.1)


def test_each_size_class_must_meet_its_limit():
    rule = {"metric": "relative_error", "max": 0.02, "where": {"size_class": {"min": 100}}}
    hundreds = SIZES[(SIZES >= 100) & (SIZES < 1000)]
    really = (1 + 1.28 / math.sqrt(len(hundreds))) / (0.02 * hundreds.mean())
    assert_near(part_of(evaluation(trials=10), rule).needed, really)


def test_the_criterion_that_asks_most_decides():
    part = part_of(evaluation(true=FLAT), average(10), average(4, name="Strict"))
    assert part.criterion == "Strict"
    assert_near(part.needed, 0.27)


def test_other_budgets_measure_a_criterion_that_names_only_one():
    def lowered(true, noisy):
        return noisy - 10

    rule = average(12, where={"epsilon": 0.05})
    assert part_of(evaluation(true=FLAT, distort=lowered), rule).run_next == (0.1, 0.2, 0.5)
    part = part_of(sweep_of(0.05, 0.1, 0.2, 0.5, true=FLAT, trials=10, distort=lowered), rule)
    # With a shift of 10, the mean absolute error is 10 + e^(-10ε) ÷ ε, and varies by about 0.35.
    really = optimize.brentq(lambda e: 10 + math.exp(-10 * e) / e + 0.45 - 12, 0.05, 1)
    assert part.basis == "measured"
    assert_near(part.needed, really)


def test_an_error_that_has_stopped_falling_is_out_of_reach():
    part = part_of(sweep_of(0.05, 0.5, 5, distort=bounded), close())
    assert (part.basis, part.needed, part.cause) == ("unreachable", None, "varies_with_size")


def test_noise_that_swamps_the_counts_is_not_taken_for_a_floor():
    part = part_of(sweep_of(0.00001, 0.0001, distort=lambda _, noisy: noisy.clip(min=0)), close())
    assert (part.basis, part.needed) == ("unknown", None)


def test_only_a_criterion_clear_of_the_threshold_is_estimated():
    frame = evaluation(distort=thresholded)
    assert part_of(frame, close()).cause == "dropped_groups"
    assert part_of(frame, close(tolerance=0.02, where={"true_count": {"min": 500}})).needed


def test_no_budget_is_called_spare_where_the_threshold_might_then_rise_into_the_groups():
    frame = evaluation(1, distort=thresholded)
    part = part_of(frame, close(where={"true_count": {"min": 110}}))
    assert (part.passes, part.needed, part.run_next) == (True, None, (0.25, 0.5))


def test_the_smaller_promise_holds_and_keeps_what_it_says():
    frame = evaluation()
    (smaller,) = part_of(frame, close()).promises
    size = smaller.promise.size
    kept = report_of(frame, criteria=[close(where={"true_count": {"min": size}})])
    assert kept.review.verdict == "pass"
    assert smaller.promise.groups_share == pytest.approx(np.mean(size <= SIZES))
    assert smaller.promise.total_share == pytest.approx(SIZES[size <= SIZES].sum() / SIZES.sum())


def test_a_new_split_fills_the_total_and_passes_when_followed():
    criteria = [average(10, where={"table": "A"}), average(40, name="B", where={"table": "B"})]
    plan = report_of(None, criteria=criteria, budget={}, **release(A=0.05, B=0.2)).plan
    assert (plan.remedy, plan.fits) == ("move", True)
    assert plan.needed_total == pytest.approx(sum(part.needed for part in plan.parts))
    assert 0.235 <= plan.proposed_total <= 0.25
    followed = release(**{part.table: part.proposed for part in plan.parts})
    assert report_of(None, criteria=criteria, **followed).review.verdict == "pass"


def test_a_table_that_no_criterion_covers_keeps_its_budget():
    criteria = [average(10, where={"table": "A"})]
    plan = report_of(None, criteria=criteria, budget={}, **release(A=0.05, B=1.0)).plan
    (part,) = plan.parts
    assert (plan.remedy, plan.fits) == ("raise", False)
    assert plan.proposed_total == pytest.approx(1 + part.proposed)


@pytest.mark.parametrize(
    "other",
    [
        {"metric": "epsilon", "max": 0.1},
        {"metric": "mean_abs_error_released", "min": 15},
        {"metric": "mean_abs_error", "min": 15, "where": {"size_class": 100}},
        {"metric": "trials", "min": 50},
    ],
)
def test_a_check_that_would_still_stand_in_the_way_is_named(other):
    criteria = [average(5), other | {"name": "Other"}]
    assert report_of(evaluation(), criteria=criteria).plan.unmet == ("Other",)


def test_without_a_limit_on_error_there_is_no_plan():
    assert report_of(evaluation(), criteria=[{"metric": "epsilon", "max": 1}]).plan is None


def test_the_curve_is_the_share_that_laplace_noise_leaves_within_tolerance():
    (setting,) = report_of(evaluation(trials=10)).settings
    for point in setting.budget_curve:
        within = 1 - np.exp(-0.1 * SIZES * 0.05 / point.noise).mean()
        assert point.within_share == pytest.approx(within, abs=0.015)


def test_a_stored_report_keeps_its_plan_and_verify_checks_it(tmp_path):
    evaluation().to_csv(tmp_path / "answers.csv", index=False)
    written = reporter.build(tmp_path / "answers.csv", tmp_path, formats="json", criteria=[close()])
    path = written.paths["json"]
    stored = json.loads(path.read_text())
    assert (
        reporter.analyze(path).report.plan.parts[0].needed == stored["plan"]["parts"][0]["needed"]
    )
    assert call("verify", path, tmp_path / "answers.csv").returncode == 0

    checked = call("check", path)
    assert f"Use ε = {stored['plan']['parts'][0]['proposed']} in place of 0.05" in checked.stdout

    stored["plan"]["parts"][0]["needed"] = 0.06
    path.write_text(json.dumps(stored))
    done = call("verify", path, tmp_path / "answers.csv")
    assert (done.returncode, "plan.parts[0].needed" in done.stdout) == (1, True)


def test_rounding_to_whole_numbers_takes_small_noise_away():
    # The mean absolute error is 1 ÷ sinh ε for discrete Laplace noise, and 1 ÷ (2 sinh(ε ÷ 2)) for
    # rounded Laplace noise. One release may have 20% more, so its mean must be 0.1 ÷ 1.2.
    if_discrete, if_rounded = math.asinh(12), 2 * math.asinh(6)
    rule = average(0.1, metric="mean_abs_error_released")
    assert if_discrete <= part_of(discrete(2), rule).needed <= if_rounded


def test_a_narrow_pass_at_the_highest_budget_is_no_promise():
    frame = sweep_of(0.05, 0.1, trials=1, distort=thresholded)
    dropped = frame[frame.epsilon == 0.1].noisy.isna().mean()
    assert part_of(frame, {"metric": "dropped_share", "max": dropped + 0.001}).needed is None


def test_a_budget_is_not_lowered_past_what_is_known_of_a_check():
    frame = evaluation(1, true=np.append(SIZES, [3] * 60), distort=lambda _, noisy: noisy.clip(0))
    criteria = [average(8), {"metric": "false_zero_share", "max": 0.02}]
    plan = report_of(frame, criteria=criteria, budget={"max": 0.2}).plan
    assert (plan.remedy, plan.parts[0].run_next) == ("measure", (0.25, 0.5))
