"""Releases of many kinds, and what plain numpy counts in their rows."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

# The lower edges of the guide's steps of size.
EDGES = np.outer(10 ** np.arange(14), [1, 1.5, 2, 3, 5, 7]).ravel()
KINDS = (
    "long tail",
    "clamped",
    "thresholded",
    "error grows",
    "biased",
    "gap",
    "few answers",
    "subgroups",
    "clipped",
    "misplaced",
    "one release",
    "fractional",
)


def true_counts(kind, random):
    """Random true counts over several orders of magnitude, for a release of this kind."""
    size = {"few answers": random.integers(2, 14), "one release": 1500}.get(kind)
    size = size or random.integers(40, 400)
    true = np.floor(10 ** random.uniform(random.uniform(-1, 2), random.uniform(2.5, 5.5), size))
    if kind == "gap":
        return np.where(random.random(size) < 0.5, true % 30, true % 50_000 + 60_000)
    if kind == "clamped":
        return np.where(random.random(size) < 0.6, true, 0)
    return true


def mechanism(kind, true, random):
    """A function that draws one trial's published counts; NaN is a dropped group."""
    spread = 10 ** random.uniform(0, 1.7)
    growth, shrink = random.uniform(0.01, 0.09), random.uniform(0.5, 0.97)
    if kind != "error grows":
        growth = 0

    def draw():
        noisy = true + random.laplace(0, spread + growth * true)
        if kind != "fractional":
            noisy = np.round(noisy)
        if kind == "clamped":
            return np.maximum(noisy, 0)
        if kind == "thresholded":
            return np.where(noisy >= 12 * spread, noisy, np.nan)
        if kind == "biased":
            return np.round(noisy * shrink)
        if kind == "clipped":
            return np.minimum(noisy, np.round(np.quantile(true, 0.9)))
        if kind == "misplaced":
            noisy[0] += 30_000_000
        return noisy

    return draw


def release(kind, seed):
    """A release of one of the KINDS, with a row for each query and trial."""
    random = np.random.default_rng([KINDS.index(kind), seed])
    true = true_counts(kind, random)
    draw = mechanism(kind, true, random)
    trials = 1 if kind == "one release" else random.choice([1, 3, 5, 8])
    fixed = {"scale": int(true.sum()) + 12_345, "epsilon": 0.1, "query": range(len(true))}
    if kind == "subgroups":
        fixed["region"] = np.where(true < np.median(true), "Hills", "Coast")
    rows = ({"trial": n, "true_answer": true, "noisy_answer": draw()} for n in range(trials))
    return pd.concat([pd.DataFrame(fixed | row) for row in rows], ignore_index=True)


@dataclass
class Answers:
    """True and published counts side by side, for counting figures without reporter."""

    true: np.ndarray
    noisy: np.ndarray  # NaN if dropped

    def __len__(self):
        return len(self.true)

    def where(self, kept):
        """The answers that a boolean mask keeps."""
        return Answers(self.true[kept], self.noisy[kept])

    def published(self, low=-math.inf, high=math.inf):
        """The answers published as `low` or more, and under `high`."""
        return self.where((self.noisy >= low) & (self.noisy < high))

    @property
    def errors(self):
        """Signed errors, with a dropped group counted as zero."""
        return np.nan_to_num(self.noisy) - self.true

    def within(self, tolerance=0.1):
        """How many answers are off by at most this share of the truth."""
        return int((np.abs(self.errors) <= tolerance * self.true * (1 + 1e-12)).sum())

    def meets(self, tolerance=0.1, coverage=0.95):
        """Whether enough of the answers are within the tolerance."""
        return self.within(tolerance) >= coverage * len(self) - 1e-9


def answers_in(frame):
    """The answers in the rows of a release."""
    return Answers(frame["true_answer"].to_numpy(float), frame["noisy_answer"].to_numpy(float))


def holds_from(sizes, holds):
    """The lowest occupied edge from which `holds(selection)` is true up to every higher edge."""
    for at, low in enumerate(EDGES[:-1]):
        is_occupied = ((sizes >= low) & (sizes < EDGES[at + 1])).any()
        if is_occupied and all(holds((sizes >= low) & (sizes < high)) for high in EDGES[at + 1 :]):
            return low
    return None
