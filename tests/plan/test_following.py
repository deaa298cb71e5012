"""Advice is proven by following it: take the plan, run the mechanism afresh, and review again.

`pytest -m slow -s tests/plan/test_following.py` prints the figures that docs/plan.md quotes.
"""

import datetime
import math
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np
import pandas as pd
import pytest

import reporter
from reporter.record.report import compose
from tests.plan.simulated import (
    BY_RHO,
    CRITERIA,
    MECHANISMS,
    OPTIONS,
    Runs,
    frame_of,
    run,
    truth_frame,
)

pytestmark = pytest.mark.slow

START = 0.07  # the ε of the first evaluation
EVALUATIONS = 2  # of each mechanism, with one trial and with four
REVIEWS = 2  # fresh ones, by reporter, of each plan
RUNS = 100  # fresh ones, by numpy, of each plan and at each budget of the search
SEARCHED = np.geomspace(0.004, 4, 73)  # 10% apart


@dataclass(frozen=True)
class Followed:
    """One plan, and what came of following it."""

    mechanism: object
    trials: int
    criterion: str
    basis: str
    epsilon: float | None  # that it says is needed


def _analysis(frames):
    criteria = [rule | {"name": name} for name, (rule, _) in CRITERIA.items()]
    return reporter.analyze(pd.concat(frames), truth_frame(), criteria=criteria, **OPTIONS)


def _epsilon(mechanism, budget):
    return math.sqrt(2 * budget) if budget and mechanism in BY_RHO else budget


def _plan(analysis, name, focus):
    """The plan for one criterion alone."""
    options = analysis.config.options()
    criteria = tuple(rule for rule in options.criteria if rule.name == name)
    options = options.model_copy(update={"criteria": criteria, "focus": focus})
    return compose(analysis.evaluation, options, datetime.date(2026, 1, 1), versions={"": ""}).plan


def _plans(mechanism, trials, rng):
    """A plan for each criterion. Where one names budgets to run, those are run, once."""
    kind, start = ("rho", START**2 / 2) if mechanism in BY_RHO else ("epsilon", START)
    first = [frame_of(mechanism, run(mechanism, rng, START, trials), START, "first")]
    analysis = _analysis(first)
    sweeps = {}
    for name in CRITERIA:
        if (name == "mean" and trials == 1) or (name, mechanism.__name__) in _NOT_DROPPING:
            continue  # a mean takes two trials to decide
        (part,) = _plan(analysis, name, {}).parts
        if part.run_next:
            if part.run_next not in sweeps:
                epsilons = [_epsilon(mechanism, budget) for budget in part.run_next]
                more = [
                    frame_of(mechanism, run(mechanism, rng, epsilon, trials), epsilon, "first")
                    for epsilon in epsilons
                ]
                sweeps[part.run_next] = _analysis(first + more)
            (part,) = _plan(sweeps[part.run_next], name, {kind: start}).parts
        yield Followed(mechanism, trials, name, part.basis, _epsilon(mechanism, part.needed))


_NOT_DROPPING = {("dropped", m.__name__) for m in MECHANISMS if m.__name__ != "thresholded"}


@cache
def _runs(mechanism, epsilon, trials):
    return run(mechanism, np.random.default_rng(round(epsilon * 1e6)), epsilon, RUNS, trials)


def _chance(mechanism, name, epsilon, trials):
    """How often a single release passes, or a review of so many trials if that is less often."""
    _, meets = CRITERIA[name]
    runs = _runs(mechanism, epsilon, trials)
    release = Runs(runs.counts[:, :1], runs.sums[:, :1])
    return min(meets(release).mean(), meets(runs).mean())


@cache
def _really_needed(mechanism, name, trials):
    """The ε from which 9 in 10 pass, by bisection; None if not even ε = 4 is enough."""
    low, high = 0, len(SEARCHED) - 1
    if _chance(mechanism, name, SEARCHED[high], trials) < 0.9:
        return None
    while high - low > 1:
        middle = (low + high) // 2
        if _chance(mechanism, name, SEARCHED[middle], trials) >= 0.9:
            high = middle
        else:
            low = middle
    return math.sqrt(SEARCHED[low] * SEARCHED[high])


def _reviews_passed(plans, rng):
    """Whether reporter passes each of some fresh evaluations at each plan's budget."""
    frames, names = [], {}
    for plan in plans:
        for _ in range(REVIEWS):
            dataset = f"fresh {len(frames)}"
            runs = run(plan.mechanism, rng, plan.epsilon, plan.trials)
            frames.append(frame_of(plan.mechanism, runs, plan.epsilon, dataset))
            names[dataset] = plan.criterion
    report = _analysis(frames).report
    failed = {
        (report.settings[fault.setting].dataset, outcome.name)
        for outcome in report.review.criteria
        for fault in outcome.faults
    }
    return [item not in failed for item in names.items()]


@pytest.fixture(scope="module")
def outcomes():
    """A row for each plan, and whether each fresh review passed."""
    rng = np.random.default_rng(19)
    rows, reviews = [], []
    for mechanism in MECHANISMS:
        for trials in (1, 4):
            evaluations = [list(_plans(mechanism, trials, rng)) for _ in range(EVALUATIONS)]
            reviews += _reviews_passed([plan for plan in evaluations[0] if plan.epsilon], rng)
            for plan in chain(*evaluations):
                row = vars(plan) | {"mechanism": mechanism.__name__}
                row["really"] = _really_needed(mechanism, plan.criterion, trials)
                if plan.epsilon:
                    row["passed"] = _chance(mechanism, plan.criterion, plan.epsilon, trials)
                rows.append(row)
            _runs.cache_clear()
    table = pd.DataFrame(rows).astype({"epsilon": float, "really": float})
    table["ratio"] = table.epsilon / table.really
    _print_figures(table, reviews)
    return table, reviews


def _print_figures(table, reviews):
    figures = {
        "plans": ("basis", "size"),
        "named": ("epsilon", "count"),
        "passed": ("passed", "mean"),
    }
    figures |= {"median": ("ratio", "median"), "most": ("ratio", "max")}
    for column in ("mechanism", "criterion", "basis"):
        print(table.groupby(column, sort=False).agg(**figures).round(2), end="\n\n")
    ratios = table.ratio.dropna()
    print(f"passed {table.passed.mean():.3f}; ratio {ratios.median():.2f}")
    print(f"{(ratios <= 1.35).sum()} of {len(ratios)} within 1.35")
    print(f"{sum(reviews)} of {len(reviews)} fresh reviews passed")


def test_about_nine_in_ten_fresh_releases_pass(outcomes):
    table, reviews = outcomes
    assert table.passed.mean() >= 0.88
    assert np.mean(reviews) >= 0.88
    assert table.groupby("mechanism").passed.mean().min() >= 0.8
    assert table.groupby("criterion").passed.mean().min() >= 0.8


def test_the_budget_is_little_more_than_is_really_needed(outcomes):
    table, _ = outcomes
    assert (table.ratio.dropna() <= 1.35).mean() >= 0.9
    assert table.groupby("mechanism").ratio.median().max() <= 1.35


def test_no_plan_promises_a_pass_that_cannot_be_had(outcomes):
    table, _ = outcomes
    out_of_reach = table[table.really.isna()]
    assert len(out_of_reach) > 30
    assert out_of_reach[out_of_reach.epsilon.notna()].empty


def test_no_plan_gives_up_on_a_pass_that_can_be_had(outcomes):
    table, _ = outcomes
    assert table[(table.basis == "unreachable") & table.really.notna()].empty
    assert table[table.really.notna()].epsilon.notna().mean() >= 0.9
