"""The budget or number of records that is advised for reaching a target error."""

import numpy as np
import pytest
from pytest import approx

from benchmarks.advice import misses
from tests.makers import answers, one_setting, report_of, sweep

FOCUS = {"scale": 10_000, "epsilon": 0.1}  # where Laplace noise gives 0.001


@pytest.mark.parametrize(
    ("target", "basis", "epsilon", "scale"),
    [
        (None, "interpolated", 1, 100_000),
        (0.0002, "interpolated", 0.5, 50_000),
        (0.000002, "extrapolated", 50, 5_000_000),
        (0.0000005, "unknown", None, None),
        (0.001, "met", None, None),
    ],
)
def test_laplace_noise_needs_what_arithmetic_says(target, basis, epsilon, scale):
    advice = report_of(sweep(), focus=FOCUS, target=target).advice
    assert (advice.basis, advice.epsilon_needed, advice.scale_needed) == approx(
        (basis, epsilon, scale)
    )


def test_halving_the_error_takes_four_times_rho():
    frame = sweep(lambda n, r: r**-0.5, [1000], (0.01, 1)).rename(columns={"epsilon": "rho"})
    advice = report_of(frame, target=0.005).advice
    assert (advice.rho_needed, advice.epsilon_needed, advice.scale_needed) == approx(
        (0.04, None, 2000)
    )


def test_a_plateau_above_the_target_makes_it_unreachable():
    advice = report_of(sweep(lambda n, e: n * 0.02)).advice
    assert (advice.basis, advice.target, advice.epsilon_needed) == ("unreachable", 0.01, None)


def test_each_lever_has_its_own_basis_where_exchangeability_breaks():
    advice = report_of(sweep(lambda n, e: 50), focus=FOCUS).advice
    assert (advice.by_budget.basis, advice.by_scale.basis) == ("unreachable", "interpolated")
    assert (advice.basis, advice.scale_needed) == ("unreachable", 50_000)


def test_a_single_setting_is_assumed_to_be_noise_unless_it_drops_groups():
    advice = report_of(one_setting([50])).advice
    assert (advice.basis, advice.epsilon_needed, advice.scale_needed) == approx(
        ("assumed", 5, 5000)
    )
    assert report_of(answers([50, 900], [None, 905])).advice.basis == "unknown"


def test_a_signal_left_out_of_a_noisy_sweep_is_predicted_closely():
    frame = sweep(scales=[10**power for power in range(3, 8)], wobble=[1] * 10)
    frame["mean_abs_error"] *= np.random.default_rng(1).gamma(20, 1 / 20, len(frame))
    found = list(misses(report_of(frame).settings))
    assert len(found) == 5
    assert np.median(found) < 1.15


def test_a_budget_that_was_measured_to_miss_is_never_advised():
    # Three trials leave exchangeability unclear, but ε plainly does nothing.
    advice = report_of(sweep(lambda n, e: 30, wobble=(0.99, 1, 1.01)), focus=FOCUS).advice
    assert (advice.epsilon_needed, advice.scale_needed) == (None, 30_000)
