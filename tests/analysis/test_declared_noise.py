"""A release is held to the noise that was declared for it, and to its budget if none was."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import reporter
from reporter.analysis.noise.check import verdict_on_ratio
from reporter.analysis.noise.distribution import NoiseDistribution
from reporter.analysis.noise.evidence import mean_interval, sigmas_among
from reporter.errors import InputError
from tests.makers import call, codes, one_setting, report_of, saved, together, verification
from tests.noise import TRUE, discrete_laplace, laplace, release

CLOSE = [{"metric": "relative_error", "max": 0.5}]
DISCRETE = {"declared_noise": "discrete-laplace"}


def check_of(frame, **options):
    [setting] = reporter.analyze(frame, **options).evaluation.settings
    return setting.noise_check


@pytest.mark.parametrize(
    ("family", "scale", "unit", "mean"),
    [
        ("laplace", 2, 0, 2),
        ("laplace", 0.5, 1, 1 / (2 * math.sinh(1))),
        ("laplace", 2.5, 5, 5 / (2 * math.sinh(1))),
        ("discrete-laplace", 1, 0, 1 / math.sinh(1)),
        ("discrete-laplace", 1000, 1, 1 / math.sinh(0.001)),
        ("gaussian", 3, 0, 3 * math.sqrt(2 / math.pi)),
        ("gaussian", 0.5, 1, 2 * stats.norm.sf([1, 3, 5, 7]).sum()),
        # The weights of ±1 and ±2 are e⁻² and e⁻⁸.
        ("discrete-gaussian", 0.5, 1, (2 * 0.135335 + 4 * 0.000335) / (1 + 2 * 0.135670)),
    ],
)
def test_the_mean_error_of_each_noise_and_the_way_back(family, scale, unit, mean):
    noise = NoiseDistribution(family, scale, unit)
    assert noise.mean_abs_error() == pytest.approx(mean, rel=1e-5)
    assert noise.scale_that_gives(mean) == pytest.approx(scale, rel=1e-5)


@pytest.mark.parametrize("settings", [1, 1000])
def test_the_interval_is_that_of_a_sum_of_exponentials(settings):
    tail = 0.0005 / settings
    exact = 200 / stats.gamma.isf(tail, 200), 200 / stats.gamma.ppf(tail, 200)
    found = mean_interval(NoiseDistribution("laplace", 1), 1, 200, sigmas_among(settings))
    assert found == pytest.approx(exact, rel=0.003)


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [
        (0.85, 0.899, "too_little"),
        (0.7, 0.9, "unclear"),
        (0.8, 1.25, "matches"),
        (1.1, 1.26, "unclear"),
        (1.251, 2, "too_much"),
    ],
)
def test_a_verdict_takes_the_whole_interval(low, high, verdict):
    assert verdict_on_ratio(low, high) == verdict


def test_half_the_noise_fails_without_criteria_and_fits_twice_the_budget():
    errors = discrete_laplace(0.5)
    report = report_of(release(TRUE + errors), **DISCRETE)
    check, mean = report.settings[0].noise_check, np.abs(errors).mean()
    assert (report.review.verdict, check.verdict) == ("fail", "too_little")
    assert check.ratio == pytest.approx(mean * math.sinh(1))
    assert check.implied_budget == pytest.approx(math.asinh(1 / mean))
    assert "too_little_noise" in codes(report)


def test_rho_goes_with_the_square_of_sigma():
    errors = np.resize([2.5001, -2.5001], len(TRUE))
    check = check_of(release(TRUE + errors, rho=0.02), declared_noise="gaussian", sensitivity=2)
    sigma = 2.5001 * math.sqrt(math.pi / 2)
    assert (check.noise_scale, check.implied_budget) == pytest.approx((10, 4 / (2 * sigma**2)))


def test_only_answers_clear_of_zero_and_of_the_threshold_count():
    true = np.repeat([2, 20, 25, 30, 500], 100)
    noisy = true + np.where(true < 30, 0, np.resize([1, -1], 500))
    frame = release(np.where(true < 20, np.nan, noisy), true)
    check = check_of(frame, release={"threshold": 20}, **DISCRETE)  # 20 + 6 × 0.85 is over 25
    assert (check.clear_from, check.clear_answers, check.measured_abs_error) == (30, 200, 1)


def test_the_answers_said_to_be_needed_settle_it():
    def check(answers):
        errors = np.resize([0.7001, -0.7001], answers)
        return check_of(release(500 + errors, np.full(answers, 500)), declared_noise="laplace")

    needed = check(50).answers_needed
    assert (check(needed - 10).verdict, check(needed).verdict) == ("unclear", "too_little")


def test_an_unclear_verdict_has_no_say():
    frame = release((TRUE + laplace(0.5))[:12], TRUE[:12])
    assert report_of(frame, declared_noise="laplace").review is None
    assert report_of(frame, declared_noise="laplace", criteria=CLOSE).review.verdict == "pass"
    assert check_of(one_setting([0.1, 0.1]), declared_noise="laplace").verdict == "unclear"


def test_trials_that_share_a_seed_count_once():
    trial = release((TRUE + laplace(0.7))[:40], TRUE[:40])
    frame = together(*(trial.assign(trial=number) for number in range(50)))
    assert check_of(frame, declared_noise="laplace").verdict == "unclear"


def test_rounding_to_fives_does_not_pass_for_noise():
    check = check_of(release((TRUE / 5).round() * 5, epsilon=0.8), declared_noise="laplace")
    assert (round(check.ratio), check.verdict) == (1, "unclear")


def test_clipping_does_not_pass_for_noise():
    frame = release(TRUE - np.resize([0, 0, 0, 0, 0, 0, 0, 0, 0, 9], len(TRUE)))
    declared = report_of(frame, **DISCRETE)
    assert declared.settings[0].noise_check.ratio == pytest.approx(0.9 * math.sinh(1))
    assert declared.review.verdict == "fail"
    undeclared = report_of(frame, criteria=CLOSE)
    assert (undeclared.review.verdict, codes(undeclared)[0]) == ("inconclusive", "too_little_noise")


@pytest.mark.parametrize(
    ("exact", "epsilon", "warns"),
    [(51, 0.1, True), (50, 0.1, False), (70, 1, False), (80, 1, True)],
)
def test_undeclared_takes_over_half_exact_and_clearly_over_the_chance(exact, epsilon, warns):
    # At ε = 1 the chance is tanh(½) = 46%, and 1.5 times that is 69%.
    errors = np.resize([0.2] * exact + [3] * (100 - exact), len(TRUE))
    assert (
        "too_little_noise" in codes(report_of(release(TRUE + errors, epsilon=epsilon)))
    ) == warns


def test_noise_that_rounds_away_is_no_noise():
    report = report_of(release(TRUE + laplace(0.0003), epsilon=0.1), criteria=CLOSE)
    assert (report.review.verdict, codes(report)) == ("inconclusive", ["no_noise"])


def test_post_processed_and_unprotected_answers_are_not_failed():
    frame = release(TRUE + laplace(0.7)).assign(level="State")
    options = {"declared_noise": "laplace", "by": "level"}
    processed = report_of(frame, post_processed=True, **options)
    check = processed.settings[0].noise_check
    assert (processed.review, check.verdict, round(check.ratio, 1)) == (None, None, 0.7)
    exempt = report_of(frame, release={"unprotected": ["State"]}, **options)
    assert (exempt.review, codes(exempt)) == (None, [])


def test_each_table_has_its_own_declaration():
    frame = release(TRUE + laplace(3))
    tables = [
        {"name": "A", "input": frame},
        {"name": "B", "input": frame, "noise_scale": 6},
        {"name": "C", "input": frame, "sensitivity": 1},
    ]
    report = report_of(None, tables=tables, declared_noise="laplace", sensitivity=3)
    verdicts = {setting.table: setting.noise_check.verdict for setting in report.settings}
    assert verdicts == {"A": "matches", "B": "too_little", "C": "too_much"}
    assert report.settings[report.focus].table == "B"


@pytest.mark.parametrize(("stated", "verdict"), [({}, None), ({"sensitivity": 50}, "matches")])
def test_a_sum_needs_its_own_size_and_is_measured_clear_of_zero(stated, verdict):
    cost = np.where(TRUE < 1000, 0, TRUE * 10)
    truth = pd.DataFrame({"group": range(len(TRUE)), "count": TRUE, "cost": cost})
    noisy = truth.assign(count=TRUE + laplace(1), cost=(cost + laplace(50, seed=1)).clip(min=0))
    measures = [{"column": "count", "kind": "count"}, {"column": "cost", "kind": "sum", **stated}]
    options = {"scale": "sum", "epsilon": 1, "declared_noise": "laplace", "measures": measures}
    checks = {s.kind: s.noise_check for s in report_of(noisy, truth=truth, **options).settings}
    assert checks["count"].verdict == "matches"
    assert (checks["sum"] and checks["sum"].verdict) == verdict


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"declared_noise": "laplace", "rho": 1}, "goes with a budget ε, but this has ρ = 1"),
        ({"declared_noise": "gaussian", "epsilon": 1}, "without a δ"),
        ({"declared_noise": "gaussian", "epsilon": 1, "delta": 1e-6}, "needs --noise-scale"),
        ({"declared_noise": "laplace"}, "needs a budget"),
        ({"declared_noise": "laplace", "epsilon": 0.5, "noise_scale": 1}, "needs 2 or more"),
        ({"sensitivity": 2, "epsilon": 1}, "needs --declared-noise"),
        ({**DISCRETE, "sensitivity": 2, "noise_scale": 2}, "keep one"),
        ({**DISCRETE, "sensitivity": 0}, "sensitivity is 0, but"),
        ({"declared_noise": "cauchy"}, "discrete-laplace"),
    ],
)
def test_a_declaration_that_does_not_fit_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        report_of(release(TRUE[:5], TRUE[:5]).drop(columns="epsilon"), **options)


def test_one_scale_cannot_fit_several_budgets():
    frame = together(release(TRUE), release(TRUE, epsilon=2))
    with pytest.raises(InputError, match="several budgets"):
        report_of(frame, noise_scale=1, **DISCRETE)


def test_a_stored_report_keeps_its_declaration(tmp_path):
    path = saved(release(TRUE + discrete_laplace(1)), tmp_path / "answers.csv")
    flags = ["--declared-noise", "discrete-laplace", "--sensitivity", "2"]
    assert call("build", path, *flags, "--format", "json", "-o", tmp_path / "out").returncode == 1
    stored = tmp_path / "out/report.json"
    assert json.loads(stored.read_text("utf-8"))["settings"][0]["noise"]["verdict"] == "too_little"
    assert verification(stored, path).matches
    assert call("check", stored).returncode == 1
    for change in (["--sensitivity", "1"], ["--noise-scale", "1"], ["--post-processed"]):
        assert "cannot change" in call("check", stored, *change).stderr
    assert call("check", path, *flags[:2]).returncode == 0
