"""The intervals and tests, against Laplace noise whose mean error is known."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest

from tests.makers import EPSILONS, SCALES, report_of

RUNS, TRIALS, QUERIES = 400, 10, 64
# E|sum of k standard Laplace draws| = 2 Γ(k + ½) ÷ (√π Γ(k)), averaged over the prefixes.
MEAN_ERROR = np.mean(
    [2 * math.exp(math.lgamma(k + 0.5) - math.lgamma(k)) for k in range(1, QUERIES + 1)]
) / math.sqrt(math.pi)


@pytest.fixture(scope="module")
def report():
    """Each run stands as an algorithm of its own, so that it gets its own findings."""
    random = np.random.default_rng(2026)
    run, trial, query = np.indices((RUNS, TRIALS, QUERIES)).reshape(3, -1)
    frames = []
    for scale, epsilon in itertools.product(SCALES, EPSILONS):
        noise = random.laplace(0, 1 / epsilon, (RUNS, TRIALS, QUERIES)).cumsum(axis=2).ravel()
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


def test_the_interval_covers_the_true_mean(report):
    covered = [
        s.interval[0] <= MEAN_ERROR / s.epsilon / s.scale <= s.interval[1] for s in report.settings
    ]
    print(f"covered: {np.mean(covered):.1%} of {len(covered)}")
    assert len(covered) == RUNS * 9
    assert 0.91 <= np.mean(covered) <= 0.97


def test_exchangeability_is_seldom_called_broken(report):
    verdicts = [algorithm.exchangeability for algorithm in report.algorithms]
    print(f"broken: {verdicts.count('breaks')} of {len(verdicts)}")
    assert len(verdicts) == RUNS
    assert "untested" not in verdicts
    assert verdicts.count("breaks") <= 0.03 * RUNS


def test_noise_alone_is_never_a_plateau(report):
    assert not any(algorithm.plateau for algorithm in report.algorithms)
