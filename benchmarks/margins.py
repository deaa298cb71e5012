"""How many counts of a fresh release lie within the margins that `annotate` gives them.

python -m benchmarks.margins [RELEASES]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import reporter

GROUPS = 300
MECHANISMS = ("Laplace", "Gaussian", "thresholded", "clamped at 0", "error grows", "biased")


def draw(mechanism, true, spread, random):
    noise = random.normal if mechanism == "Gaussian" else random.laplace
    centre = true * (0.9 if mechanism == "biased" else 1)
    noisy = np.round(noise(centre, spread + 0.03 * true * (mechanism == "error grows")))
    if mechanism == "thresholded":
        return np.where(noisy >= 8 * spread, noisy, np.nan)
    return np.maximum(noisy, 0) if mechanism == "clamped at 0" else noisy


def simulate(releases: int, trials: int) -> pd.DataFrame:
    """The published counts of the fresh releases, each of which stands as a dataset of its own."""
    random, evaluated, fresh = np.random.default_rng([2026, trials]), [], []
    for number in range(releases):
        mechanism, spread = MECHANISMS[number % len(MECHANISMS)], 10 ** random.uniform(0, 1.7)
        true = np.floor(10 ** random.uniform(-0.5, random.uniform(3, 5), GROUPS))
        fixed = {"algorithm": mechanism, "dataset": str(number), "query": range(GROUPS)}
        *earlier, last = (
            pd.DataFrame(fixed).assign(
                trial=trial, true_answer=true, noisy_answer=draw(mechanism, true, spread, random)
            )
            for trial in range(trials + 1)
        )
        evaluated += earlier
        fresh.append(last)
    analysis = reporter.analyze(pd.concat(evaluated, ignore_index=True), scale=10**8)
    release = pd.concat(fresh, ignore_index=True)
    true = release.pop("true_answer")
    with tempfile.TemporaryDirectory() as folder:
        copy = pd.read_parquet(reporter.annotate(release, analysis, Path(folder, "a.parquet")).path)
    copy["covered"] = (copy["noisy_answer"] - true).abs() <= copy["margin"]
    return copy.dropna(subset="noisy_answer")


def main() -> None:
    for trials in (1, 5, 20):
        counts = simulate(int(sys.argv[1]) if sys.argv[1:] else 300, trials)
        rated = counts.dropna(subset="margin")
        each, kinds = (rated.groupby(key)["covered"].mean() for key in ("dataset", "algorithm"))
        print(
            f"{trials} trials: {rated['covered'].mean():.1%} of {len(rated):,} counts are covered; "
            f"by mechanism {kinds.min():.1%} to {kinds.max():.1%}; worst release {each.min():.1%}; "
            f"{counts['margin'].isna().mean():.1%} have no margin"
        )


if __name__ == "__main__":
    main()
