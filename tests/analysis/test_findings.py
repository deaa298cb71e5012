"""Findings across settings: comparisons, exchangeability, plateaus, the focus and warnings."""

import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from reporter import InputError
from reporter.narrative.warnings import warning_view
from tests.makers import answers, codes, laplace, one_setting, report_of, sweep, together


def by_name(report):
    """The findings on each algorithm, by its name."""
    return {summary.algorithm: summary for summary in report.algorithms}


def test_regret_is_the_geometric_mean_over_shared_cases():
    report = report_of(
        together(
            sweep(lambda n, e: 1 if n == 1000 else 8, [1000, 2000], [1.0], algorithm="A"),
            sweep(lambda n, e: 2, [1000, 2000, 3000], [1.0], algorithm="B"),
        )
    )
    assert [(a.algorithm, a.regret) for a in report.algorithms] == [
        ("B", approx(math.sqrt(2))),
        ("A", approx(2)),
    ]
    assert (report.regret_coverage.shared, report.regret_coverage.incomplete) == (2, 1)


@pytest.mark.parametrize("seed", range(6))
def test_competitive_follows_welchs_test(seed):
    random = np.random.default_rng(seed)
    trials = {name: random.normal(10 + i, 0.5 + i / 2, 8) for i, name in enumerate("ABCD")}
    report = report_of(together(*(one_setting(t, algorithm=n) for n, t in trials.items())))
    best = min(trials.values(), key=np.mean)
    for setting in report.settings:
        p = stats.ttest_ind(trials[setting.algorithm], best, equal_var=False).pvalue
        assert setting.competitive == (p >= 0.05 / 3)


def test_zero_error_gives_ratios_of_one_or_null_and_no_regret():
    errors = {"A": [0, 0], "B": [0, 0], "C": [3, 3]}
    report = report_of(together(*(one_setting(e, algorithm=n) for n, e in errors.items())))
    assert [(s.ratio_to_best, s.competitive) for s in report.settings] == [
        (1, True),
        (1, True),
        (None, False),
    ]
    assert {a.regret for a in report.algorithms} == {None}


def test_epsilon_and_rho_are_never_compared():
    rho = one_setting([5, 6], algorithm="B").rename(columns={"epsilon": "rho"})
    report = report_of([one_setting([1, 2], algorithm="A"), rho])
    assert [setting.ratio_to_best for setting in report.settings] == [None, None]


def test_losses_to_a_baseline_whose_name_is_configured():
    frame = together(sweep(algorithm="Plain"), sweep(lambda n, e: 3 / e, algorithm="Fancy"))
    assert "worse_than_baseline" not in codes(report_of(frame))
    report = report_of(frame, baselines=["plain"])
    (loss,) = by_name(report)["Fancy"].baseline_losses
    assert (len(loss.settings), loss.worst_ratio) == (9, approx(3))


@pytest.mark.parametrize(
    ("frame", "verdict"),
    [
        (sweep(), "holds"),
        (sweep(lambda n, e: math.sqrt(n) / e), "breaks"),
        (sweep(lambda n, e: math.sqrt(n) / e, wobble=(0.99, 1, 1.01)), "unclear"),
        (sweep(wobble=(0.2, 0.5, 1, 1.5, 1.8)), "unclear"),
        (sweep(scales=[1000]), "untested"),
        (sweep(lambda n, e: 0), "untested"),
    ],
)
def test_exchangeability(frame, verdict):
    assert report_of(frame).algorithms[0].exchangeability == verdict


def test_the_exchangeability_ratio_and_its_interval():
    frame = together(sweep(laplace, [1000], [1.0]), sweep(lambda n, e: 1.1 / e, [10_000], [0.1]))
    test = report_of(frame).algorithms[0].exchange_test
    margin = stats.t.ppf(0.975, 8) * math.sqrt(2 * 0.001 / 20)
    assert test.ratio == approx(1.1)
    assert test.interval == approx((1.1 / math.exp(margin), 1.1 * math.exp(margin)))


def test_under_rho_ten_times_the_records_pairs_with_a_hundredth_of_the_budget():
    frame = sweep(lambda n, r: r**-0.5, epsilons=(0.0001, 0.01, 1))
    test = report_of(frame.rename(columns={"epsilon": "rho"})).algorithms[0].exchange_test
    assert (test.verdict, test.pairs, test.ratio) == ("holds", 5, approx(1))


@pytest.mark.parametrize(
    ("slope", "plateau"), [(-1, False), (-0.35, False), (-0.25, True), (0, True)]
)
def test_a_plateau_is_a_slope_above_minus_three_tenths(slope, plateau):
    (algorithm,) = report_of(sweep(lambda n, e: n * 0.1 * (n * e) ** slope)).algorithms
    assert algorithm.plateau == plateau
    assert [tail.slope for tail in algorithm.plateaus] == [approx(slope, abs=1e-9)] * plateau


@pytest.mark.parametrize(("epsilons", "plateau"), [((0.1, 1), False), ((0.1, 0.3, 1), True)])
def test_single_trials_need_three_signals_for_a_plateau(epsilons, plateau):
    frame = sweep(lambda n, e: 5, [1000], epsilons, wobble=[1])
    assert report_of(frame).algorithms[0].plateau == plateau


def test_where_exchangeability_breaks_only_the_flat_lever_is_named():
    (algorithm,) = report_of(sweep(lambda n, e: 50)).algorithms
    assert algorithm.exchangeability == "breaks"
    assert [tail.varied for tail in algorithm.plateaus] == [("budget",)]


def test_a_run_without_privacy_is_listed_but_takes_no_part():
    report = report_of(together(sweep(), sweep(lambda n, e: 500, [1000], [math.inf])))
    assert sum(setting.no_privacy for setting in report.settings) == 1
    assert not report.algorithms[0].plateau
    assert report.settings[report.focus].epsilon == 0.1


def test_the_default_focus():
    frames = [
        sweep(lambda n, e, f=factor * worse: f / e, (10, 100, 1000, 10_000), algorithm=a, dataset=d)
        for a, factor in (("A", 2), ("B", 1))
        for d, worse in (("easy", 1), ("hard", 3))
    ]
    report = report_of(together(*frames))
    focus = report.settings[report.focus]
    assert (focus.algorithm, focus.dataset, focus.scale, focus.epsilon) == ("B", "hard", 100, 0.1)


@pytest.mark.parametrize(
    ("focus", "message"), [({"epsilon": 7}, "0.01, 0.1, 1.0"), ({"epsilom": 1}, "'epsilon'")]
)
def test_a_focus_that_finds_nothing_says_what_there_is(focus, message):
    with pytest.raises(InputError, match=message):
        report_of(sweep(), focus=focus)


TRUE = list(range(100, 130))


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        (
            answers(TRUE, *[[None, *(t + (-1) ** t * 9 for t in TRUE[1:])]] * 5),
            ["repeated_trials", "dropped_groups"],
        ),
        (answers([0, 50, 60], *[[1, 46, 63]] * 5), ["invented_groups"]),
        (answers(TRUE, *([t - 9 - k / 10 for t in TRUE] for k in range(5))), ["bias"]),
        (answers(TRUE, [t - 9 for t in TRUE]), ["few_trials"]),
        (answers(TRUE, *[TRUE] * 5), ["no_noise"]),
        (answers(TRUE, *[TRUE] * 5, epsilon=5), []),
        (answers([1, 2], *[[1, 2]] * 5), []),
        (sweep().query("trial != 2"), ["uneven_trials", "few_trials"]),
        (sweep().assign(seconds=1.5), ["unused_columns"]),
    ],
)
def test_warnings(frame, expected):
    assert codes(report_of(frame)) == expected


def test_a_shift_of_every_joined_count_is_not_put_down_to_chance():
    truth = pd.DataFrame({"group": [f"g{t}" for t in TRUE], "count": TRUE})
    report = report_of(truth.assign(count=truth["count"] - 30), truth=truth, scale="sum")
    assert codes(report)[0] == "bias"
    assert not warning_view(report, report.warnings[0]).is_tentative


def test_a_warning_quotes_its_worst_setting_though_it_is_not_the_focus():
    frames = [
        answers([10, 20, 30, 40], [None] * lost + [11, 21, 29, 41][lost:], epsilon=epsilon)
        for epsilon, lost in ((0.1, 3), (0.5, 0), (1, 0))
    ]
    report = report_of(together(*frames))
    warning = report.warnings[-1]
    assert (warning.code, warning.settings, warning.decisive) == ("dropped_groups", 1, False)
    view = warning_view(report, warning)
    assert (view.setting.epsilon, view.setting.dropped_share) == (0.1, 0.75)
    assert view.reach == "only_other"
    assert "75%" in warning.text and "0.1" in warning.text


def test_a_stray_algorithm_does_not_put_the_worst_one_on_page_one():
    stray = one_setting([1], scale=77, algorithm="Any")
    report = report_of(
        together(sweep(lambda n, e: 9 / e, algorithm="Bad"), sweep(algorithm="Good"), stray)
    )
    assert report.settings[report.focus].algorithm == "Good"
