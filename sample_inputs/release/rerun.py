"""Stands in for your mechanism in docs/review.md: runs the three tables again, at other budgets.

Its noise is seeded, so that the example always ends the same way. It protects no one.

    python rerun.py first_try.toml
"""

import sys
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd

TRIALS = 10
MOST_HOURS = 99  # so one person moves one sum by at most that


def with_noise(values: pd.Series, epsilon: float, random: np.random.Generator) -> pd.Series:
    """The values with discrete Laplace noise, which is the difference of two geometric draws."""
    up, down = random.geometric(-np.expm1(-epsilon), (2, len(values)))
    return values + up - down


def release(truth: pd.DataFrame, epsilon: float, random: np.random.Generator) -> pd.DataFrame:
    """One trial of a table. Where it has sums too, they get half of the budget."""
    if "total_hours" not in truth:
        return truth.assign(count=with_noise(truth["count"], epsilon, random).clip(lower=0))
    count = with_noise(truth["count"], epsilon / 2, random).clip(lower=0)
    hours = with_noise(truth["total_hours"], epsilon / 2 / MOST_HOURS, random)
    mean = (hours / count.where(count > 0)).round(1)
    return truth.assign(count=count, total_hours=hours, mean_hours=mean)


def main(config: Path) -> None:
    """Overwrites each table's input with fresh trials at the budget that `config` gives it."""
    random = np.random.default_rng(1)
    for table in tomllib.loads(config.read_text("utf-8"))["tables"]:
        truth = pd.read_csv(config.parent / table["truth"])
        trials = [
            release(truth, table["epsilon"], random).assign(trial=trial)
            for trial in range(1, TRIALS + 1)
        ]
        pd.concat(trials).to_csv(config.parent / table["input"], index=False)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
