"""Evaluations whose noise is known, for the tests of the plan."""

import numpy as np
import pandas as pd

SIZES = np.round(np.geomspace(20, 5000, 400))
FLAT = np.arange(1000.0, 1400.0)  # far from 0, and all of about one size


def evaluation(epsilon=0.05, *, true=SIZES, trials=3, distort=None, seed=0, **labels):
    """Counts with Laplace noise. `distort(true, noisy)` gives what is published, if not those."""
    rng = np.random.default_rng([seed, round(epsilon * 1e6)])
    noisy = true + rng.laplace(0, 1 / epsilon, (trials, len(true)))
    if distort:
        noisy = distort(true, noisy)
    trial, area = np.indices(noisy.shape).reshape(2, -1)
    columns = {"scale": 10**6, "epsilon": epsilon, "trial": trial, "area": area}
    return pd.DataFrame(labels | columns | {"true": true[area], "noisy": noisy.ravel()})


def sweep_of(*epsilons, **options):
    return pd.concat([evaluation(epsilon, **options) for epsilon in epsilons])


def bounded(true, noisy):
    return noisy - 0.2 * true


def thresholded(true, noisy):
    return np.where(noisy >= 100, noisy, np.nan)


def repeating(true, noisy):
    return noisy + np.random.default_rng(1).choice([-60, 60], len(true))


def to_fives(true, noisy):
    return np.round(noisy / 5) * 5


def close(**more):
    """The criterion that 95 in 100 counts are within 10%."""
    return {"name": "Close", "metric": "within_tolerance_share", "min": 0.95} | more


def average(most, **more):
    """A limit on the mean absolute error, which Laplace noise meets from ε = 1 ÷ `most`."""
    return {"name": "Average", "metric": "mean_abs_error", "max": most} | more


def release(**budgets):
    """The options of a release with a table of the same counts at each budget."""
    tables = [
        {"name": name, "input": evaluation(epsilon, true=FLAT)} for name, epsilon in budgets.items()
    ]
    return {"tables": tables}


def discrete(epsilon, seed=0):
    """Counts with discrete Laplace noise, which at a large ε leaves most of them exact."""
    frame = evaluation(epsilon)
    up, down = np.random.default_rng(seed).geometric(-np.expm1(-epsilon), (2, len(frame)))
    return frame.assign(noisy=frame.true + up - down)
