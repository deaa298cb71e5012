"""Random releases with measures, and what plain pandas makes of their rows."""

import math

import numpy as np
import pandas as pd

KEYS = ["tract", "age"]
AGES = ["0-17", "18-64", "65+"]
RUN = ["epsilon", "trial"]
MEASURES = {"count": "count", "profit": "sum", "stay": "mean"}


def drawn(seed, tracts=40, epsilons=(0.05, 0.5), trials=3):
    """With empty, dropped and invented groups, ties, negative sums, and rows in any order."""
    random = np.random.default_rng(seed)
    grid = pd.MultiIndex.from_product([range(1, tracts + 1), AGES], names=KEYS)
    every = grid.to_frame(index=False)
    size = len(every)
    every["count"] = np.floor(10 ** random.uniform(-0.5, 3.3, size)) * (every["tract"] != 3)
    every["count"] = every["count"].where(random.random(size) < 0.85, 2000)
    every["profit"] = np.round(every["count"] * random.normal(1, 4, size), 2)
    every["stay"] = random.normal(3, 2, size).round(3) + np.where(every["count"], 0, np.nan)
    truth = every[(every["count"] > 0) | (random.random(size) < 0.5)]
    runs = []
    for epsilon in epsilons:
        for trial in range(trials):
            noise = random.laplace(0, 1 / epsilon, (3, size))
            run = every.assign(
                epsilon=epsilon,
                trial=trial,
                count=every["count"] + noise[0].round(),
                profit=every["profit"] + 7 * noise[1],
                stay=every["stay"].fillna(3) + noise[2] / (1 + every["count"]),
            )
            run["stay"] = run["stay"].where(random.random(size) < 0.95)
            runs.append(run[random.random(size) < np.where(every["count"] < 50, 0.7, 0.97)])
    release = pd.concat(runs).sample(frac=1, random_state=seed).reset_index(drop=True)
    return release, truth.sample(frac=1, random_state=seed).reset_index(drop=True)


def districts(tracts=40):
    """A map that puts the tracts into seven districts."""
    numbers = np.arange(1, tracts + 1)
    return pd.DataFrame({"tract": numbers, "district": [f"D{n % 7}" for n in numbers]})


def side_by_side(release, truth):
    """Each run against all of the truth, with true_count beside noisy_count, and so on."""
    expected = release[RUN].drop_duplicates().merge(truth, how="cross")
    sides = [
        frame.rename(columns={name: f"{side}_{name}" for name in MEASURES})
        for side, frame in (("true", expected), ("noisy", release))
    ]
    rows = sides[0].merge(sides[1], how="outer", on=RUN + KEYS)
    return rows.fillna({"true_count": 0, "true_profit": 0})


def measure(rows, name):
    """`true` and `noisy`, which is NaN if dropped, and the two counts that they are sized by."""
    measured = rows.assign(
        true=rows[f"true_{name}"],
        noisy=rows[f"noisy_{name}"],
        size=rows["true_count"],
        noisy_size=rows["noisy_count"].fillna(0),
    )
    return measured[measured["true"].notna()]


def total(counts, keys):
    """The counts of each run, added up by these keys."""
    added = counts.groupby(RUN + keys, as_index=False)[["true", "noisy"]].sum()
    return added.assign(size=added["true"], noisy_size=added["noisy"])


def share(counts, age=None, *, keeps_empty=False):
    """Of each tract, in points: of that age, or else of its truly largest."""
    if age is None:
        part = counts.sort_values(["true", "age"], ascending=[False, True])
        part = part.drop_duplicates([*RUN, "tract"])
    else:
        part = counts[counts["age"] == age]
    whole = total(counts, ["tract"]).set_index([*RUN, "tract"])
    part = part.set_index([*RUN, "tract"])[["true", "noisy"]].reindex(whole.index).fillna(0)
    whole["true"] = (100 * part["true"] / whole["size"]).where(whole["size"] > 0)
    whole["noisy"] = (100 * part["noisy"] / whole["noisy_size"]).where(whole["noisy_size"] > 0)
    return whole[(whole["size"] > 0) | keeps_empty].reset_index()


def kept_of_top(rows, keys, top):
    """For each trial."""

    def leaders(trial, column):
        order = trial.dropna(subset=column).sort_values(sorted(keys))
        return set(order.sort_values(column, ascending=False, kind="stable").index[:top])

    return [len(leaders(t, "true") & leaders(t, "noisy")) for _, t in rows.groupby("trial")]


def errors(rows):
    """Each row's signed error, where a dropped answer counts as 0."""
    return rows["noisy"].fillna(0) - rows["true"]


def is_within(rows, relative, absolute):
    """Whether each row's error is within the larger of the two tolerances."""
    allowed = np.maximum((relative or 0) * rows["true"].abs(), absolute or 0)
    return errors(rows).abs() <= allowed * (1 + 1e-12)


def nearest_rank(values, share):
    """The smallest value that this share of the values does not exceed."""
    return np.sort(values)[math.ceil(share * len(values) - 1e-9) - 1] if len(values) else math.nan


def figures(rows, kind, scale, allowance):
    """Of all the rows together. NaN stands for a figure that they do not have."""
    published = rows[rows["noisy"].notna()]
    judged = published if kind in ("mean", "share") else rows
    error, size = errors(judged), judged["true"].abs()
    relative = (error / size)[size > 0]
    found = {
        "mean_abs_error": error.abs().mean(),
        "max_abs_error": error.abs().max(),
        "rmse": math.sqrt((error**2).mean()),
        "bias": error.mean(),
        "relative_error": error.abs().sum() / (size.sum() or math.nan),
        "relative_bias": error.sum() / (size.sum() or math.nan),
        "mean_abs_error_released": errors(published).abs().mean(),
        "bias_released": errors(published).mean(),
        "relative_bias_released": errors(published).sum()
        / (published["true"].abs().sum() or math.nan),
        "mean_relative_error": relative.abs().mean(),
        "mean_signed_relative_error": relative.mean(),
        "within_tolerance_share": is_within(judged[judged["size"] > 0], *allowance).mean(),
        "dropped_share": rows["noisy"][rows["size"] > 0].isna().mean(),
        "median_abs_error": nearest_rank(error.abs(), 0.5),
        "p95_abs_error": nearest_rank(error.abs(), 0.95),
        "median_relative_error": nearest_rank(relative.abs(), 0.5),
    }
    of_counts = {
        "mean_scaled_error": error.abs().mean() / scale,
        "max_scaled_error": error.abs().max() / scale,
        "invented_share": (rows["true"][rows["noisy"] > 0] == 0).mean(),
        "negative_share": (published["noisy"] < 0).mean(),
    }
    return found | (of_counts if kind == "count" else dict.fromkeys(of_counts, math.nan))
