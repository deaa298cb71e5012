"""The intervals and tests, against Laplace noise whose mean error is known."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest

from tests.makers import EPSILONS, SCALES, answers, report_of, slow, together
from tests.releases import Answers, mechanism, true_counts

TRIALS, QUERIES = 10, 64
# E|sum of k standard Laplace draws| = 2 Γ(k + ½) ÷ (√π Γ(k)), averaged over the prefixes.
MEAN_ERROR = np.mean(
    [2 * math.exp(math.lgamma(k + 0.5) - math.lgamma(k)) for k in range(1, QUERIES + 1)]
) / math.sqrt(math.pi)


@pytest.fixture(scope="module", params=[40, slow(400)])
def runs(request):
    """How many times the evaluation is simulated."""
    return request.param


@pytest.fixture(scope="module")
def report(runs):
    """Each run stands as an algorithm of its own, so that it gets its own findings."""
    random = np.random.default_rng(2026)
    run, trial, query = np.indices((runs, TRIALS, QUERIES)).reshape(3, -1)
    frames = []
    for scale, epsilon in itertools.product(SCALES, EPSILONS):
        noise = random.laplace(0, 1 / epsilon, (runs, TRIALS, QUERIES)).cumsum(axis=2).ravel()
        true = (query + 1) * scale // QUERIES
        columns = {
            "algorithm": run,
            "scale": scale,
            "epsilon": epsilon,
            "trial": trial,
            "query": query,
        }
        frames.append(pd.DataFrame(columns | {"true_answer": true, "noisy_answer": true + noise}))
    return report_of(pd.concat(frames, ignore_index=True))


def test_the_interval_covers_the_true_mean(report, runs):
    covered = [
        s.interval[0] <= MEAN_ERROR / s.epsilon / s.scale <= s.interval[1] for s in report.settings
    ]
    print(f"covered: {np.mean(covered):.1%} of {len(covered)}")
    assert len(covered) == runs * 9
    # Skewed errors keep it a little under 95%. Chance is allowed three standard errors.
    chance = 3 * math.sqrt(0.93 * 0.07 / len(covered))
    assert np.mean(covered) == pytest.approx(0.93, abs=chance)


def test_exchangeability_is_seldom_called_broken(report, runs):
    verdicts = [algorithm.exchangeability for algorithm in report.algorithms]
    print(f"broken: {verdicts.count('breaks')} of {len(verdicts)}")
    assert len(verdicts) == runs
    assert "untested" not in verdicts
    assert verdicts.count("breaks") <= 0.03 * runs


def test_noise_alone_is_never_a_plateau(report):
    assert not any(algorithm.plateau for algorithm in report.algorithms)


@pytest.mark.parametrize(("correlated", "least_mean"), [(False, 0.97), (True, 0.93)])
@pytest.mark.parametrize("releases", [24, slow(200)])
def test_a_threshold_holds_on_fresh_trials(correlated, least_mean, releases):
    """Found on 5 trials of a release, and measured on 50 others of the same mechanism."""
    shares, nearest, frames, draws = [], [], [], []
    for number in range(releases):
        random = np.random.default_rng([correlated, number])
        kind = ("long tail", "clamped", "thresholded", "error grows")[number % 4]
        true = true_counts(kind, random)
        draw = mechanism(kind, true, random)
        if correlated:
            true, draw = prefix_queries(random)
        frames.append(
            answers(true, *(draw() for _ in range(5)), scale=10**9, dataset=f"{number:03}")
        )
        draws.append((true, draw))
    for setting, (true, draw) in zip(report_of(together(*frames)).settings, draws, strict=True):
        start = setting.trusted_from
        if not start:
            continue
        fresh = Answers(np.tile(true, 50), np.concatenate([draw() for _ in range(50)]))
        trusted = fresh.published(start, setting.trusted_to or math.inf)
        if len(trusted):
            shares.append(trusted.within() / len(trusted))
        smallest = fresh.published(start, 2 * start)
        if len(smallest):
            nearest.append(smallest.within() / len(smallest))
    print(
        f"{len(shares)} thresholds: {np.mean(shares):.1%} within on average, "
        f"95% or more for {np.mean(np.array(shares) >= 0.95):.0%}, lowest {min(shares):.0%}; "
        f"up to twice the threshold {np.mean(nearest):.1%}"
    )
    assert len(shares) > 0.6 * releases
    assert np.mean(shares) >= least_mean
    assert np.mean(nearest) >= 0.9


def prefix_queries(random):
    """The true running totals of a histogram, and a function that draws noisy ones."""
    bins, spread = random.integers(0, 200, QUERIES), 10 ** random.uniform(0, 1.5)
    return bins.cumsum(), lambda: (bins + random.laplace(0, spread, QUERIES)).cumsum()
