"""How often the check of the noise accuses an honest release, and what shortfall it catches.

docs/noise.md quotes these figures. To see them, run this file with `-m slow -s`.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from reporter.analysis.figures.setting_tallies import split_by_setting
from reporter.analysis.noise.check import TOO_LITTLE_BELOW, check_noise
from reporter.analysis.noise.declaration import Declaration
from reporter.analysis.noise.distribution import NoiseDistribution
from reporter.analysis.noise.evidence import mean_interval, sigmas_among
from reporter.ingest.options import InputOptions, TableInput
from reporter.ingest.read import read_tallies
from reporter.tallies.request import TallyRequest
from tests.noise import discrete_laplace, laplace

pytestmark = pytest.mark.slow

RELEASES = 3000  # None failed of so many puts the rate under 1 in 1,000, with 95% confidence.


@dataclass(frozen=True)
class Mechanism:
    """An honest mechanism: the noise that it declares and adds, and what else it does."""

    family: str = "discrete-laplace"
    scale: float = 1
    counts: int = 100
    clamps: bool = False
    threshold: float | None = None  # which it does not declare
    bound: float = np.inf  # to which it cuts true counts before the noise
    rounds: bool = False

    def publish(self, true, random):
        """The published counts, with NaN for those that are dropped."""
        if self.family == "gaussian":
            noise = random.normal(0, self.scale, true.shape)
        elif self.family == "laplace":
            noise = laplace(self.scale, true.shape, random)
        else:
            noise = discrete_laplace(self.scale, true.shape, random)
        noisy = np.minimum(true, self.bound) + noise
        if self.rounds:
            noisy = noisy.round()
        if self.clamps:
            noisy = noisy.clip(min=0)
        if self.threshold:
            noisy = np.where(noisy >= self.threshold, noisy, np.nan)
        return noisy


HONEST = {
    "clamped": Mechanism(scale=2, clamps=True),
    "thresholded": Mechanism(threshold=10),
    "bounded": Mechanism(bound=97),
    "rounded": Mechanism("laplace", 0.25, counts=60, rounds=True),
    "few answers": Mechanism("gaussian", 1.5, counts=60),
}


def verdicts(mechanism, releases, declared_scale):
    """The verdict on each of many releases, which are read together but judged as if alone."""
    random = np.random.default_rng(0)
    sizes = [0, 1, 10, 11, 30, 50, 60, 70, 80, 100]
    true = np.tile(np.resize(sizes, mechanism.counts), releases)
    frame = pd.DataFrame(
        {
            "release": np.repeat(range(releases), mechanism.counts),
            "query": np.tile(range(mechanism.counts), releases),
            "true_answer": true,
            "noisy_answer": mechanism.publish(true, random),
        }
    )
    table = TableInput(None, [frame], None, InputOptions(scale=10**6, by=("release",)))
    tallies = read_tallies([table], TallyRequest(tolerance=0.1))
    declaration = Declaration(mechanism.family, declared_scale, post_processed=False)
    checks = [
        check_noise(setting, declaration, threshold=None, dependence=1, among=1)
        for setting in split_by_setting(tallies, 0.1, 0.95)
    ]
    assert all(check.interval for check in checks), "a release had too few answers to be judged"
    return [check.verdict for check in checks]


@pytest.mark.parametrize("name", HONEST)
def test_honest_releases_are_not_failed_but_those_with_less_noise_are(name):
    mechanism = HONEST[name]
    failed = verdicts(mechanism, RELEASES, mechanism.scale).count("too_little")
    print(f"\n{name}: {failed} of {RELEASES} honest releases failed")
    assert failed / RELEASES < 0.001
    short = replace(mechanism, scale=mechanism.scale / 3, counts=2000)
    assert set(verdicts(short, 3, mechanism.scale)) == {"too_little"}


def failing_mean(noise, answers, settings=1):
    """The measured mean error below which so many answers are judged to have too little noise."""
    limit = TOO_LITTLE_BELOW * noise.mean_abs_error()
    low, high = 0, limit
    for _ in range(30):
        middle = (low + high) / 2
        if mean_interval(noise, middle, answers, sigmas_among(settings))[1] < limit:
            low = middle
        else:
            high = middle
    return low


def discrete_laplace_means(scale, answers, draws, random):
    """The mean absolute errors of many releases. An error is 0, or else 1 more than a geometric."""
    ratio = np.exp(-1 / scale)
    inexact = random.binomial(answers, 2 * ratio / (1 + ratio), draws)
    beyond_one = random.negative_binomial(np.maximum(inexact, 1), 1 - ratio) * (inexact > 0)
    return (inexact + beyond_one) / answers


def test_noise_that_is_mostly_zero_is_not_failed_at_any_budget():
    """The exact chance, where a few errors decide and a large-sample test would go wrong."""
    worst = 0
    for answers in (30, 50, 100, 300, 1000):
        for epsilon in np.arange(0.2, 6, 0.05):
            limit = failing_mean(NoiseDistribution("discrete-laplace", 1 / epsilon), answers)
            largest_failing_total, ratio = np.ceil(limit * answers) - 1, np.exp(-epsilon)
            inexact = np.arange(1, answers + 1)
            of_inexact = stats.binom(answers, 2 * ratio / (1 + ratio)).pmf
            in_total = stats.nbinom.cdf(largest_failing_total - inexact, inexact, 1 - ratio)
            worst = max(worst, of_inexact(0) * (limit > 0) + of_inexact(inexact) @ in_total)
    print(f"\nAt worst, {worst:.2g} of honest releases fail")
    assert 0 < worst < 0.0005


@pytest.mark.parametrize("answers", [30, 200])
@pytest.mark.parametrize("family", ["laplace", "discrete-laplace", "gaussian"])
def test_a_release_of_many_settings_is_no_likelier_to_be_failed(family, answers):
    random, releases, settings = np.random.default_rng(0), 10_000, 50
    if family == "gaussian":
        means = np.zeros(releases * settings)
        for _ in range(answers):
            means += np.abs(random.standard_normal(len(means))) / answers
    elif family == "laplace":
        means = random.gamma(answers, 1 / answers, releases * settings)
    else:
        means = discrete_laplace_means(1, answers, releases * settings, random)
    limit = failing_mean(NoiseDistribution(family, 1), answers, settings)
    failed = (means.reshape(releases, settings).min(axis=1) < limit).sum()
    print(f"\n{settings} settings of {answers} {family} answers: {failed} of {releases} failed")
    assert failed / releases < 0.001


@pytest.mark.parametrize(
    ("answers", "continuous", "discrete"),
    [(200, 1.55, 1.49), (2000, 1.24, 1.2), (20_000, 1.15, 1.12)],
)
def test_the_smallest_overspending_that_is_caught_nine_times_in_ten(answers, continuous, discrete):
    """The declared ε is 1. The expected values are those in docs/noise.md."""
    random, spent = np.random.default_rng(0), np.arange(1.05, 1.8, 0.01).round(2)

    limit = failing_mean(NoiseDistribution("laplace", 1), answers)
    caught = stats.gamma.cdf(limit, answers, scale=1 / (spent * answers))
    found = [spent[caught >= 0.9][0]]

    limit = failing_mean(NoiseDistribution("discrete-laplace", 1), answers)
    means = [discrete_laplace_means(1 / epsilon, answers, 20_000, random) for epsilon in spent]
    found.append(spent[(np.array(means) < limit).mean(axis=1) >= 0.9][0])
    print(f"\n{answers} answers: ε = {found[0]} (Laplace), {found[1]} (discrete)")
    assert found == pytest.approx([continuous, discrete], abs=0.011)
