"""A town's table under many mechanisms, with each criterion also worked out by numpy alone.

Arrays of answers end in the axes (trial, area, age), and may have one for runs before those.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import stats

AREAS, AREAS_PER_DISTRICT = 200, 5
HOURS_BOUND = 10  # the sensitivity of the sums
_TOWN = np.random.default_rng(2026)
TRUE = np.floor(_TOWN.lognormal(5, 1.5, (AREAS, 2))) * (_TOWN.random((AREAS, 2)) > 0.1)
TRUE[:, 0] = np.maximum(TRUE[:, 0], 1)
TRUE_MEANS = _TOWN.uniform(3, 8, TRUE.shape)
TRUE_SUMS = TRUE * TRUE_MEANS
MISFIT = _TOWN.laplace(0, 12, TRUE.shape)  # of a model that is fitted the same way each time


def laplace(rng, epsilon, shape):
    return TRUE + rng.laplace(0, 1 / epsilon, shape)


def discrete(rng, epsilon, shape):
    chance = -np.expm1(-epsilon)
    return TRUE + rng.geometric(chance, shape) - rng.geometric(chance, shape)


def gaussian(rng, epsilon, shape):
    """Its budget is ρ = ε² ÷ 2, so that all mechanisms can be compared by ε."""
    return TRUE + rng.normal(0, 1 / epsilon, shape)


def clamped(rng, epsilon, shape):
    return np.maximum(discrete(rng, epsilon, shape), 0)


def rounded(rng, epsilon, shape):
    return np.round(gaussian(rng, epsilon, shape))


def rounded_to_tens(rng, epsilon, shape):
    return np.round(laplace(rng, epsilon, shape), -1)


def thresholded(rng, epsilon, shape):
    """The threshold moves with the budget, as it does in partition selection."""
    noisy = discrete(rng, epsilon, shape)
    return np.where((noisy >= 2 / epsilon) & (TRUE > 0), noisy, np.nan)


def bounded(rng, epsilon, shape):
    """Bounding takes 6% from every count."""
    return discrete(rng, epsilon, shape) - np.round(0.06 * TRUE)


def consistent(rng, epsilon, shape):
    """Each area's two counts are made to add up to a noisy total of its own."""
    noisy = laplace(rng, epsilon, shape)
    total = TRUE.sum(-1) + rng.laplace(0, 1 / epsilon, shape[:-1])
    return noisy + ((total - noisy.sum(-1)) / 3)[..., None]


def synthetic(rng, epsilon, shape):
    return np.maximum(np.round(laplace(rng, epsilon, shape) + MISFIT * np.sqrt(TRUE / 150)), 0)


MECHANISMS = (
    *(laplace, discrete, gaussian, clamped, rounded, rounded_to_tens),
    *(thresholded, bounded, consistent, synthetic),
)
BY_RHO = (gaussian, rounded)


@dataclass(frozen=True)
class Runs:
    """What a mechanism published. A dropped answer is NaN."""

    counts: np.ndarray
    sums: np.ndarray

    @property
    def means(self):
        return self.sums / np.where(self.counts > 0, self.counts, np.nan)

    @cached_property
    def errors(self):
        return np.abs(np.nan_to_num(self.counts) - TRUE)


def run(mechanism, rng, epsilon, *leading):
    shape = (*leading, *TRUE.shape)
    counts = mechanism(rng, epsilon, shape)
    sums = TRUE_SUMS + rng.laplace(0, HOURS_BOUND / epsilon, shape)
    return Runs(counts, np.where(np.isnan(counts), np.nan, sums))


def frame_of(mechanism, runs, epsilon, dataset):
    """One evaluation's rows, as reporter reads them."""
    trial, area, age = np.indices(runs.counts.shape).reshape(3, -1)
    budget = {"rho": epsilon**2 / 2} if mechanism in BY_RHO else {"epsilon": epsilon}
    return pd.DataFrame(
        {
            "dataset": dataset,
            **budget,
            "trial": trial,
            "district": area // AREAS_PER_DISTRICT,
            "area": area,
            "age": age,
            "count": runs.counts.ravel(),
            "hours": runs.sums.ravel(),
            "mean_hours": runs.means.ravel(),
        }
    )


def truth_frame():
    area, age = np.indices(TRUE.shape).reshape(2, -1)
    keys = {"district": area // AREAS_PER_DISTRICT, "area": area, "age": age}
    values = {"count": TRUE, "hours": TRUE_SUMS, "mean_hours": TRUE_MEANS}
    return pd.DataFrame(keys | {name: value.ravel() for name, value in values.items()})


OPTIONS = {
    "scale": int(TRUE.sum()),
    "measure": {"count": "count", "hours": "sum", "mean_hours": "mean"},
    "totals": [{"name": "Districts", "keys": ["district"]}],
    "shares": [{"name": "Old", "keys": ["district", "area"], "of": {"age": 1}}],
}


def _share(is_close, is_selected):
    """The share of the selected answers that are close, over the trials of each run."""
    is_selected = np.broadcast_to(is_selected, is_close.shape)
    axes = tuple(range(1, is_close.ndim))
    return (is_close & is_selected).sum(axes) / is_selected.sum(axes).clip(min=1)


def _mean_within(runs, limit):
    """A mean of several trials passes by the top of its 95% interval, on a log scale."""
    means = runs.errors.mean((2, 3))
    trials = means.shape[1]
    top = means.mean(1)
    if trials > 1:
        top *= np.exp(stats.t.ppf(0.975, trials - 1) * stats.sem(means, axis=1) / top)
    return top <= limit


def _trusted_from_100(runs):
    """Every range of published counts that starts at 100 is within 10%, 95 times in 100."""
    is_close = runs.errors <= TRUE * 0.1 + 1e-9
    ranges = [(runs.counts >= 100) & (runs.counts < top) for top in (150, 200, 300, 500, np.inf)]
    return np.all([_share(is_close, is_selected) >= 0.95 for is_selected in ranges], axis=0)


def _totals_close(runs):
    def by_district(counts):
        return counts.reshape(*counts.shape[:-2], -1, 2 * AREAS_PER_DISTRICT).sum(-1)

    true = by_district(TRUE)
    return (
        _share(np.abs(by_district(np.nan_to_num(runs.counts)) - true) <= true * 0.02, True) >= 0.9
    )


def _shares_close(runs):
    counts = np.nan_to_num(runs.counts)
    whole = np.where(counts.sum(-1) > 0, counts.sum(-1), np.nan)
    error = np.abs(counts[..., 1] / whole - TRUE[:, 1] / TRUE.sum(-1))
    return _share(error <= 0.05, (TRUE.sum(-1) >= 200) & (whole > 0)) >= 0.95


def _criterion(metric, measure="count", table=None, where=(), **limit):
    part = {"table": table} if table else {"measure": measure}
    return {"metric": metric, "where": part | dict(where), **limit}


WITHIN = "within_tolerance_share"
FROM_100 = {"true_count": {"min": 100}}
FROM_200 = {"true_count": {"min": 200}}
# Each criterion, and whether each run meets it.
CRITERIA = {
    "close": (
        _criterion(WITHIN, where=FROM_100, min=0.95),
        lambda runs: _share(runs.errors <= TRUE * 0.1 + 1e-9, TRUE >= 100) >= 0.95,
    ),
    "close if published": (
        _criterion(WITHIN, where={"published_count": {"min": 200}}, absolute_tolerance=15, min=0.9),
        lambda runs: _share(runs.errors <= 15, (runs.counts >= 200) & (TRUE > 0)) >= 0.9,
    ),
    "mean": (_criterion("mean_abs_error", max=6), lambda runs: _mean_within(runs, 6)),
    "rmse": (
        _criterion("rmse", max=25),
        lambda runs: (runs.errors**2).mean((1, 2, 3)) <= 25**2,
    ),
    "p95": (
        _criterion("p95_abs_error", max=20),
        lambda runs: _share(runs.errors <= 20, True) >= 0.95,
    ),
    "max": (
        _criterion("max_abs_error", where=FROM_100, max=60),
        lambda runs: _share(runs.errors <= 60, TRUE >= 100) == 1,
    ),
    "relative": (
        _criterion("relative_error", where=FROM_100, max=0.08),
        lambda runs: runs.errors[..., TRUE >= 100].mean((1, 2)) <= 0.08 * TRUE[TRUE >= 100].mean(),
    ),
    "threshold for use": (_criterion("trusted_from", max=100), _trusted_from_100),
    "dropped": (
        _criterion("dropped_share", max=0.06),
        lambda runs: _share(np.isnan(runs.counts), TRUE > 0) <= 0.06,
    ),
    "sums": (
        _criterion(WITHIN, "hours", where=FROM_200, min=0.95),
        lambda runs: (
            _share(np.abs(np.nan_to_num(runs.sums) - TRUE_SUMS) <= TRUE_SUMS * 0.1, TRUE >= 200)
            >= 0.95
        ),
    ),
    "means": (
        _criterion(WITHIN, "mean_hours", where=FROM_200, absolute_tolerance=0.5, min=0.9),
        lambda runs: (
            _share(np.abs(runs.means - TRUE_MEANS) <= 0.5, (TRUE >= 200) & (runs.counts > 0)) >= 0.9
        ),
    ),
    "totals": (_criterion(WITHIN, table="Districts", tolerance=0.02, min=0.9), _totals_close),
    "shares": (_criterion(WITHIN, table="Old", where=FROM_200, min=0.95), _shares_close),
}
