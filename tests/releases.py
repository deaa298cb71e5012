"""Releases of many kinds, and what plain numpy counts in their rows."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

EDGES = np.array([m * 10**power for power in range(14) for m in (1, 1.5, 2, 3, 5, 7)])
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
    size = {"few answers": random.integers(2, 14), "one release": 1500}.get(kind)
    size = size or random.integers(40, 400)
    true = np.floor(10 ** random.uniform(random.uniform(-1, 2), random.uniform(2.5, 5.5), size))
    if kind == "gap":
        return np.where(random.random(size) < 0.5, true % 30, true % 50_000 + 60_000)
    return true * (random.random(size) < 0.6) if kind == "clamped" else true


def mechanism(kind, true, random):
    """A function that draws one trial's published counts; NaN is a dropped group."""
    spread = 10 ** random.uniform(0, 1.7)
    growth, shrink = random.uniform(0.01, 0.09), random.uniform(0.5, 0.97)

    def draw():
        noisy = true + random.laplace(0, spread + growth * true * (kind == "error grows"))
        noisy = noisy if kind == "fractional" else np.round(noisy)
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
    true: np.ndarray
    noisy: np.ndarray  # NaN if dropped

    def __len__(self):
        return len(self.true)

    def where(self, kept):
        return Answers(self.true[kept], self.noisy[kept])

    def published(self, low=-math.inf, high=math.inf):
        return self.where((self.noisy >= low) & (self.noisy < high))

    @property
    def errors(self):
        return np.nan_to_num(self.noisy) - self.true

    def within(self, tolerance=0.1):
        return int((np.abs(self.errors) <= tolerance * self.true * (1 + 1e-12)).sum())

    def meets(self, tolerance=0.1, coverage=0.95):
        return self.within(tolerance) >= coverage * len(self) - 1e-9


def answers_in(frame):
    return Answers(frame["true_answer"].to_numpy(float), frame["noisy_answer"].to_numpy(float))


def holds_from(sizes, holds):
    """The lowest occupied edge from which `holds(selection)` is true up to every higher edge."""
    for at, low in enumerate(EDGES[:-1]):
        is_occupied = ((sizes >= low) & (sizes < EDGES[at + 1])).any()
        if is_occupied and all(holds((sizes >= low) & (sizes < high)) for high in EDGES[at + 1 :]):
            return low
    return None
