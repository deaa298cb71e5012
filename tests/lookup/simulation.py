"""How many ranges hold the truth of a fresh release: `python -m tests.lookup.simulation`."""

from collections import defaultdict

import numpy as np
import pandas as pd

import reporter
from tests.plan import simulated
from tests.plan.simulated import TRUE

MECHANISMS = {
    "plain": simulated.discrete,
    "Gaussian": simulated.gaussian,
    "clamped": simulated.clamped,
    "thresholded": simulated.thresholded,
    "bounded": simulated.bounded,
    "consistent": simulated.consistent,
}
EPSILONS = (0.05, 0.08, 0.13, 0.2, 0.33, 0.5)  # margins land at all distances from a round number
TRIALS = (1, 5)
FRESH_RELEASES = 60
POOL = 40  # the smallest or the largest tenth of the groups
ROWS_OF = {"count": 1, "gap": 2, "total of 12": 12, "total of 30": 30}
TRUTH = TRUE.ravel()


def evaluated(mechanism, rng, epsilon, trials):
    """The lookup of an evaluation of so many trials."""
    noisy = mechanism(rng, epsilon, (trials, *TRUE.shape)).reshape(trials, -1)
    trial, query = np.indices(noisy.shape).reshape(2, -1)
    frame = pd.DataFrame(
        {"trial": trial, "query": query, "true": TRUTH[query], "noisy": noisy.ravel()}
    )
    return reporter.lookup(reporter.analyze(frame, scale=int(TRUTH.sum()), epsilon=epsilon))


def pools_of(lookup, noisy):
    """The groups to ask about. Those of the largest are the largest that have a range."""
    published = np.flatnonzero(~np.isnan(noisy))
    by_size = published[np.argsort(TRUTH[published], kind="stable")]
    rated = [group for group in by_size if getattr(lookup.table.row_of(noisy[group]), "use", None)]
    return {"any": published, "small": by_size[:POOL], "largest": np.array(rated[-POOL:])}


def ask(lookup, question, noisy, true):
    """The answer to a question about these rows, and the truth."""
    if question == "count":
        return lookup.count(noisy[0]), true[0]
    if question == "gap":
        return lookup.gap(*noisy), true[0] - true[1]
    return lookup.total(noisy), true.sum()


def measure(name):
    """By question and pool: the share answered, the share of those covered, and the width.

    The width is the mean width of the ranges over that of the narrowest range around the
    published figure that would hold 95 in 100, as a median over the evaluations.
    """
    mechanism = MECHANISMS[name]
    rng = np.random.default_rng(list(MECHANISMS).index(name))
    answered, covered, widths = defaultdict(list), defaultdict(list), defaultdict(list)
    for epsilon in EPSILONS:
        for trials in TRIALS:
            lookup = evaluated(mechanism, rng, epsilon, trials)
            seen = defaultdict(list)
            for _ in range(FRESH_RELEASES):
                noisy = mechanism(rng, epsilon, TRUE.shape).ravel()
                for pool, groups in pools_of(lookup, noisy).items():
                    for question, rows in ROWS_OF.items():
                        chosen = rng.choice(groups, rows, replace=False)
                        result, truth = ask(lookup, question, noisy[chosen], TRUTH[chosen])
                        key = question, pool
                        answered[key].append(result.low is not None)
                        if result.low is not None:
                            covered[key].append(result.low <= truth <= result.high)
                            seen[key].append((result.high - result.low, result.published - truth))
            for key, pairs in seen.items():
                width, error = np.array(pairs).T
                widths[key].append(width.mean() / max(2 * np.quantile(np.abs(error), 0.95), 1))
    return {
        key: (np.mean(answered[key]), np.mean(covered[key]), np.median(widths[key]))
        for key in answered
    }


if __name__ == "__main__":
    for name in MECHANISMS:
        figures = measure(name)
        for label, place, style in (
            ("answered", 0, ".0%"),
            ("cover", 1, ".0%"),
            ("width", 2, ".1f"),
        ):
            cells = [
                " / ".join(
                    format(figures[question, pool][place], style).rstrip("%")
                    for pool in ("any", "small", "largest")
                )
                for question in ROWS_OF
            ]
            print(f"| {name}, {label} | {' | '.join(cells)} |")
