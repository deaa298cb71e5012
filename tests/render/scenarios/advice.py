"""What it would take to reach a target of scaled error."""

import math

from tests.makers import sweep
from tests.render.inputs import counts, floor, near, rising


def _grounds(built):
    return built.audit.route(built.report.advice.by_scale).grounds


def a_floor_without_a_budget(build):
    views = build(sweep(floor, epsilons=[1]).drop(columns="epsilon")).audit
    assert views.advice.heading == "unreachable_by_records"


def records_among_those_tested(build):
    built = build(sweep(epsilons=[1]).drop(columns="epsilon"), focus={"scale": 1000})
    advice = built.audit.advice
    assert (advice.heading, advice.is_measured) == ("records", True)
    assert built.report.advice.scale_needed == near(1 / 0.0001)


def records_beyond_those_tested(build):
    built = build(sweep(epsilons=[0.01]).drop(columns="epsilon"), focus={"scale": 100_000})
    advice = built.audit.advice
    assert (advice.heading, advice.is_measured) == ("records", False)
    assert built.report.advice.scale_needed == near(100 / 0.0001)


def a_budget_beyond_those_tested(build):
    built = build(sweep(), target=0.000002)
    advice = built.audit.advice
    assert (advice.heading, _grounds(built)) == ("budget_or_records", "extrapolated")
    assert advice.budget_needed == near(1 / (10_000 * 0.000002))


def far_beyond_those_tested(build):
    built = build(sweep(), target=1e-9)
    assert (built.audit.advice.heading, _grounds(built)) == ("unknown", "too_far")


def met_though_the_counts_are_biased(build):
    advice = build(counts((30, 100, "4"), trials=5), target=0.5).audit.advice
    assert (advice.heading, advice.warnings_remain) == ("met", True)


def error_that_rises_out_of_reach(build):
    assert _grounds(build(sweep(rising, [1000, 10**6], [1]), target=1e-6)) == "not_falling"


def a_target_for_error_that_is_not_noise(build):
    biased = build(counts((40, 1200, "-300"), trials=5), target=1e-6)
    assert biased.audit.route(biased.report.advice.by_budget).grounds == "not_noise"
    unprotected = build(counts((40, 1200, 30), trials=5, epsilon=math.inf), target=1e-6)
    assert unprotected.audit.route(unprotected.report.advice.by_scale).grounds == "no_privacy"
