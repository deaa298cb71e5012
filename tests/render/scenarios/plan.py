"""The plan, its chart, and the ledger of budgets."""

import math

import numpy as np
import pandas as pd

from tests.makers import SAMPLES, sweep
from tests.plan.inputs import (
    FLAT,
    average,
    bounded,
    close,
    evaluation,
    release,
    repeating,
    sweep_of,
    thresholded,
    to_fives,
)


def _cause(build, frame, *criteria, **options):
    view = build(frame, criteria=criteria, **options).audit.plan
    return view.heading, view.causes.shown[0].cause


def _regions(count, epsilon=0.05, **options):
    frames = [evaluation(epsilon, region=f"r{seed}", seed=seed, **options) for seed in range(count)]
    return pd.concat(frames)


def budget_moves_between_tables(build):
    criteria = [average(10, where={"table": "A"}), average(40, name="B", where={"table": "B"})]
    views = build(criteria=criteria, budget={"max": 0.25}, **release(A=0.05, B=0.2)).audit
    assert (views.plan.heading, views.plan.is_likely) == ("move", True)
    assert (views.ledger.heading, views.ledger.odds) == ("total", math.ceil(56.2))


def the_sample_fails_at_first(build):
    built = build(config=SAMPLES / "release" / "first_try.toml")
    assert (built.report.plan.remedy, built.report.plan.proposed_total) == ("move", 0.6)
    assert [len(line.declared) for line in built.audit.ledger.lines.shown] == [1, 1, 0]


def a_smaller_budget_meets_the_limit_on_the_total(build):
    views = build(evaluation(8), criteria=[average(1)], budget={"max": 2}).audit
    assert (views.plan.heading, views.plan.changes.shown[0].proposed) == ("move", 2)
    assert (views.ledger.heading, views.ledger.rules_little_out) == ("over_limit", True)


def the_limit_is_too_low_for_what_passes_today(build):
    plan = build(evaluation(1), criteria=[average(3)], budget={"max": 0.2}).report.plan
    assert (plan.remedy, plan.fits) == ("lift_limit", False)


def many_parts_only_just_fit(build):
    frame = _regions(8, true=FLAT[:60])
    criteria = [average(5)]
    needs = build(frame, criteria=criteria, by="region", budget={}).report.plan
    view = build(
        frame, criteria=criteria, by="region", budget={"max": needs.needed_total}
    ).audit.plan
    assert (view.heading, view.is_likely, view.changes.more) == ("raise", False, 4)


def more_than_the_limit_allows(build):
    budget = {"max": 0.1, "disjoint": ["region"]}
    plan = build(_regions(2), criteria=[average(5)], by="region", budget=budget).report.plan
    assert (plan.remedy, plan.fits) == ("raise", False)


def another_check_stands_in_the_way(build):
    criteria = [average(5), {"name": "Cap", "metric": "epsilon", "max": 0.1}]
    assert build(evaluation(), criteria=criteria).audit.plan.plan.unmet == ("Cap",)


def measured_between_budgets(build):
    views = build(sweep_of(0.05, 0.5), criteria=[average(5)]).audit
    assert (views.plan.is_measured, views.ledger.other_budgets) == (True, True)


def one_trial_cannot_decide_a_mean(build):
    assert build(evaluation(1, trials=1), criteria=[average(5)]).audit.plan.heading == "more_trials"


def passing_with_more_or_less_room(build):
    frame = evaluation(true=FLAT)
    error = (frame.noisy - frame.true).abs().mean()
    headings = [
        build(
            frame, criteria=[average(error * room, metric="mean_abs_error_released")]
        ).audit.plan.heading
        for room in (1.001, 1.2, 3)
    ]
    assert headings == ["tight", "enough", "spare"]


def promising_less(build):
    frame = evaluation().assign(district=lambda rows: rows.area % 10)
    criteria = [
        close(where={"table": ["Areas"]}),
        {"name": "Use", "metric": "trusted_from", "max": 100, "where": {"table": "Areas"}},
    ]
    totals = [{"name": "Districts", "keys": ["district"], "table": "Areas"}]
    built = build(tables=[{"name": "Areas", "input": frame}], criteria=criteria, totals=totals)
    by_truth, by_published = built.audit.plan.promises.shown
    assert (by_truth.totals, by_published.promise.is_published) == ((1,), True)


def promising_less_of_a_sum(build):
    frame = evaluation(trials=1).drop(columns="trial")
    truth = frame[["area", "true"]].rename(columns={"true": "cost"})
    released = frame.drop(columns="true").rename(columns={"noisy": "cost"})
    built = build(released, truth=truth, measure={"cost": "sum"}, criteria=[close()])
    assert built.audit.plan.promises.shown[0].promise.size >= 3 / 0.05 / 0.1 / 2


def bounding_in_several_parts(build):
    frame = _regions(2, distort=bounded)
    assert _cause(build, frame, close(), by="region") == ("measure", "varies_with_size")


def bounding_at_every_budget(build):
    frame = sweep_of(0.05, 0.5, 5, distort=bounded)
    assert _cause(build, frame, close()) == ("mend", "varies_with_size")


def a_total_of_bounded_counts(build):
    frame = evaluation(distort=bounded).assign(district=lambda rows: rows.area % 40)
    totals = [{"name": "Districts", "keys": ["district"]}]
    rule = close(where={"table": "Districts"})
    assert _cause(build, frame, rule, totals=totals) == ("measure", "varies_with_size")


def errors_that_are_not_plain_noise(build):
    distortions = {
        "low": lambda true, noisy: noisy - 15,
        "high": lambda true, noisy: noisy + 15,
        "repeats": repeating,
        "rounded": to_fives,
    }
    causes = [_cause(build, evaluation(distort=each), close())[1] for each in distortions.values()]
    assert causes == ["biased", "biased", "repeats", "rounded"]


def limits_that_rescaling_cannot_plan_for(build):
    def worse_in_one_spot(true, noisy):
        return np.where((true >= 1100) & (true <= 1200), true + 4 * (noisy - true), noisy)

    one_spot = {"true_count": {"min": 1100, "max": 1200}}
    cases = {
        "dropped_groups": (evaluation(distort=thresholded), close()),
        "few_answers": (evaluation(true=FLAT[:5]), average(1)),
        "poor_fit": (evaluation(true=FLAT, distort=worse_in_one_spot), average(9, where=one_spot)),
        "out_of_range": (evaluation(), average(0.001)),
        "other_metric": (evaluation(), {"metric": "negative_share", "max": 0}),
        "not_judged": (evaluation(), close(where={"true_count": {"min": 10**5}})),
        "no_budget": (evaluation().drop(columns="epsilon"), close()),
        "no_answers": (sweep(scales=[1000], epsilons=[0.1]), average(1)),
        "broken_noise": (evaluation(distort=lambda true, noisy: true + 0 * noisy), close()),
    }
    assert [_cause(build, *case)[1] for case in cases.values()] == list(cases)


def exact_answers_on_purpose(build):
    frame = evaluation(distort=lambda true, noisy: true + 0 * noisy, dataset="states")
    cause = _cause(build, frame, close(), release={"unprotected": ["states"]})
    assert cause == ("enough", "no_error")


def criteria_that_came_after_the_input_was_read(build):
    built = build(evaluation(), when_writing={"criteria": [average(5)]})
    assert built.audit.plan.causes.shown[0].cause == "not_counted"


def the_chart_without_criteria(build):
    built = build(evaluation(distort=thresholded), release={"threshold": 100})
    assert (built.audit.plan, built.audit.curve.higher_budget) == (None, 0.1)
    assert not built.shows("advice")


def budgets_that_cannot_be_added(build):
    frame = evaluation(true=FLAT[:5]).drop(columns="epsilon")
    first = {"name": "A", "input": frame, "epsilon": 1.0}
    others = {"mixed": {"rho": 0.5}, "undeclared": {}, "no_privacy": {"epsilon": math.inf}}
    for heading, budget in others.items():
        tables = [first, {"name": "B", "input": frame, **budget}]
        assert build(tables=tables, budget={}).audit.ledger.heading == heading


def a_part_that_was_run_otherwise(build):
    runs = [("a", "A"), ("a", "B"), ("b", "B")]
    frames = [evaluation(true=FLAT[:5], region=region, algorithm=name) for region, name in runs]
    built = build(pd.concat(frames), by="region", budget={}, focus={"algorithm": "A"})
    assert built.audit.ledger.heading == "part_missing"


def a_long_run_of_dates_shares_a_line(build):
    frames = [
        evaluation(0.5 if day == 12 else 0.1, true=FLAT[:5], date=f"2026-03-{day:02}", delta=1e-6)
        for day in range(1, 13)
    ]
    view = build(pd.concat(frames), by="date", budget={}).audit.ledger
    assert [line.parts for line in view.lines.shown] == [11, 1]
    assert (view.ledger.total, view.odds) == (1.6, None)
