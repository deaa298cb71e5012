"""Whether errors are plain noise."""

import numpy as np
import pandas as pd
import pytest

from tests.makers import report_of
from tests.plan.inputs import (
    FLAT,
    SIZES,
    bounded,
    discrete,
    evaluation,
    repeating,
    thresholded,
    to_fives,
)


def pattern_of(frame, **options):
    return report_of(frame, **options).settings[-1].error_pattern


def clamped(true, noisy):
    return np.maximum(noisy, 0)


@pytest.mark.parametrize(
    ("options", "departure"),
    [
        ({}, None),
        ({"trials": 1}, None),
        ({"true": np.append(SIZES, np.zeros(2000)), "distort": clamped}, None),
        ({"distort": thresholded}, None),
        ({"distort": bounded}, "varies_with_size"),
        ({"distort": bounded, "trials": 1}, "varies_with_size"),
        ({"distort": lambda true, noisy: noisy + 10}, "biased"),
        ({"distort": repeating}, "repeats"),
        ({"distort": repeating, "trials": 20}, "repeats"),
        ({"distort": to_fives}, "rounded"),
        ({"true": FLAT[:9]}, "few_answers"),
        ({"distort": lambda true, noisy: true + 0 * noisy}, "no_error"),
    ],
)
def test_what_departs_from_plain_noise(options, departure):
    assert pattern_of(evaluation(**options)).departure == departure


def test_what_was_seen_is_counted_from_the_answers_on_each_side():
    frame = evaluation(distort=bounded)
    pattern = pattern_of(frame)
    errors = (frame.noisy - frame.true).abs()
    assert pattern.larger_error == pytest.approx(errors[frame.true >= pattern.split_at].mean())
    assert pattern.smaller_error == pytest.approx(errors[frame.true < pattern.split_at].mean())


def test_honest_noise_is_hardly_ever_taken_for_anything_else():
    pick = np.random.default_rng(5)
    frames = []
    for seed in range(150):
        true = np.floor(pick.lognormal(7, 1.5, pick.choice([60, 300])))
        options = {"trials": pick.choice([1, 2, 10]), "distort": pick.choice([None, clamped])}
        frames.append(evaluation(true=true.clip(max=1e6), seed=seed, dataset=f"d{seed}", **options))
    settings = report_of(pd.concat(frames)).settings
    assert sum(not setting.error_pattern.is_plain for setting in settings) <= 1


def test_noise_that_overlapping_queries_share_does_not_look_like_a_repeat():
    def running_totals(true, noisy):
        return true + (noisy - true).cumsum(axis=1) - (noisy - true).sum(axis=1, keepdims=True) / 2

    pattern = pattern_of(evaluation(5, true=FLAT, trials=30, distort=running_totals))
    assert pattern.dependence > 10
    assert pattern.departure is None


@pytest.mark.parametrize(
    ("distort", "departure"),
    [(None, None), (thresholded, "dropped_groups"), (bounded, "varies_with_size")],
)
def test_a_total_is_plain_only_if_its_counts_are_plain_and_whole(distort, departure):
    frame = evaluation(distort=distort).assign(district=lambda rows: rows.area % 40)
    totals = [{"name": "Districts", "keys": ["district"]}]
    assert pattern_of(frame, totals=totals).departure == departure


@pytest.mark.parametrize(("distort", "is_plain"), [(None, True), (repeating, False)])
def test_a_mean_is_plain_only_if_the_counts_that_it_divides_by_are(distort, is_plain):
    frame = evaluation(distort=distort)
    noise = np.random.default_rng(3).laplace(0, 0.1, len(frame))
    release = frame[["trial", "area"]].assign(count=frame.noisy, stay=5 + noise)
    truth = pd.DataFrame({"area": range(len(SIZES)), "count": SIZES, "stay": 5.0})
    measure = {"stay": "mean", "count": "count"}
    settings = report_of(release, truth=truth, scale=10**6, measure=measure).settings
    (means,) = [setting for setting in settings if setting.kind == "mean"]
    assert means.error_pattern.is_plain == is_plain


@pytest.mark.parametrize("epsilon", [2, 3, 5])
def test_whole_noise_that_is_mostly_zero_is_plain(epsilon):
    frames = [discrete(epsilon, seed).assign(dataset=f"d{seed}") for seed in range(10)]
    assert all(setting.error_pattern.is_plain for setting in report_of(pd.concat(frames)).settings)


@pytest.mark.parametrize(("repeated", "least", "most"), [(1, 52, 60), (0, 0, 1)])
def test_half_of_the_error_repeating_shows_in_four_trials(repeated, least, most):
    frames = []
    for seed in range(60):
        random = np.random.default_rng(seed)
        true = random.integers(100, 1000, 300)
        fitted = true + repeated * random.laplace(0, 10, 300)
        for trial in range(4):
            noisy = fitted + random.laplace(0, 10, 300)
            labels = {"dataset": f"seed {seed}", "trial": trial, "query": range(300)}
            frames.append(pd.DataFrame({**labels, "true": true, "noisy": noisy}))
    settings = report_of(pd.concat(frames), scale=10**6, epsilon=0.1).settings
    found = sum(setting.error_pattern.departure == "repeats" for setting in settings)
    assert least <= found <= most
