"""Small inputs whose figures can be worked out by hand, for the scenarios."""

import pandas as pd
import pytest

from tests.makers import answers, one_setting, sweep, together

# Groups for `counts`: how many, their true count, and their error.
SOUND = (20, 26, 4), (20, 60, 8), (40, 120, 4), (120, 2500, 4)  # dependable from 100 up
MIXED = (20, 12, 8), (40, 120, 2)  # dependable from 100 up
FINE = (40, 1200, 2), (40, 2500, 2)  # dependable at every size

# Five trials with a mean of 1, and a standard error of √(1.78 ÷ 20) ≈ 0.3.
WIDE = (0.2, 0.5, 1, 1.5, 1.8)
TRUTH = pd.DataFrame({"key": [f"k{number}" for number in range(30)], "count": 100})
WITHIN = "within_tolerance_share"


def near(expected):
    """Equal to within 0.5%, which covers how the trials of `counts` differ."""
    return pytest.approx(expected, rel=0.005)


def counts(*groups, trials=1, **labels):
    """Answers from a million records. Each group is (how many, true count, error).

    An error alternates in sign, starting upwards, unless it is given as text: "4" or "-4".
    None drops the group. The errors of each trial are 0.1% larger than those of the one before.
    """
    true = []
    errors = []
    for many, count, error in groups:
        true += [count] * many
        errors += [_signed(error, place) for place in range(many)]
    true_counts = pd.Series(true)
    signed_errors = pd.Series(errors, dtype=float)
    published = [true_counts + signed_errors * (1 + trial / 1000) for trial in range(trials)]
    return answers(true, *map(list, published), **{"scale": 10**6} | labels)


def _signed(error, place):
    if error is None:
        return None
    if isinstance(error, str):
        return float(error)
    return error * (-1) ** place


def rule(metric="mean_abs_error", name="Close", **limits):
    """A criterion, as the configuration gives it."""
    return {"name": name, "metric": metric, **limits}


def tables(**frames):
    """The tables of a release by name, as the configuration gives them."""
    return [{"name": name, "input": frame} for name, frame in frames.items()]


def floor(scale, epsilon):
    """An error for `sweep` that nothing lowers: the scaled error is always 0.2."""
    return scale / 5


def rising(scale, epsilon):
    """An error for `sweep` whose scaled error grows with the records: 0.0001 at 1,000."""
    return scale * scale / 1e7


def algorithms(*errors, **grid):
    """A sweep for each function of error, named A0, A1 and so on."""
    sweeps = [sweep(error, algorithm=f"A{place}", **grid) for place, error in enumerate(errors)]
    return together(*sweeps)


def datasets(*scaled_errors_by_algorithm):
    """Datasets of 1,000 records, 10,000 and so on, with these scaled errors."""
    frames = []
    for algorithm, scaled_errors in enumerate(scaled_errors_by_algorithm):
        for dataset, scaled_error in enumerate(scaled_errors):
            scale = 1000 * 10**dataset
            names = {"dataset": f"D{dataset}", "algorithm": f"A{algorithm}"}
            frames.append(one_setting([scaled_error * 1000 * 10**dataset], scale, **names))
    return together(*frames)
