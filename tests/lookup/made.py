"""Releases whose errors are chosen, so that ranges follow by arithmetic."""

import numpy as np
import pandas as pd

import reporter


def rows(errors_by_count, **columns):
    """Forty groups of each published count, with errors of the given size and either sign."""
    noisy = np.repeat(list(errors_by_count), 40)
    errors = np.repeat(list(errors_by_count.values()), 40) * np.resize([1, -1], len(noisy))
    frame = pd.DataFrame({"query": range(len(noisy)), "noisy": noisy, "true": noisy - errors})
    return frame.assign(**columns)


def analysis(frame, **options):
    return reporter.analyze(frame, scale=10**6, date="2026-03-05", **options)


def plain():
    """Plain noise with a margin of 20 from 300 to 699. Other sizes were not tested."""
    return analysis(rows({351: 20, 551: 20}))


def bounded():
    """Every count is published 6% too low: the margins are 30 near 400 and 300 near 4,000."""
    true = np.repeat([400, 4000], 500)
    return analysis(pd.DataFrame({"true": true, "noisy": true * 0.94}))


def town(**options):
    """A release of counts and costs by ward and age, with totals and shares."""
    random = np.random.default_rng(5)
    keys = pd.MultiIndex.from_product([range(150), ["old", "young"]], names=["ward", "age"])
    truth = keys.to_frame(index=False)
    truth["count"] = np.floor(10 ** random.uniform(0, 3.5, len(truth)))
    truth["cost"] = truth["count"] * 90.5
    release = truth.assign(
        count=np.maximum(truth["count"] + np.round(random.laplace(0, 6, len(truth))), 0),
        cost=truth["cost"] + random.laplace(0, 900, len(truth)),
    )
    return analysis(
        release,
        truth=truth,
        measure={"count": "count", "cost": "sum"},
        totals=[{"name": "Wards", "keys": ["ward"]}],
        shares=[{"name": "Old", "keys": ["ward"], "of": {"age": "old"}}],
        **options,
    )
