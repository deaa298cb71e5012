"""Releases whose noise is known."""

import numpy as np
import pandas as pd

TRUE = np.arange(100, 2100)


def laplace(scale, size=TRUE.shape, seed=0):
    """Continuous Laplace noise. `seed` may also be a generator."""
    return np.random.default_rng(seed).laplace(0, scale, size)


def discrete_laplace(scale, size=TRUE.shape, seed=0):
    """Discrete Laplace noise, as the difference of two geometric variables."""
    random, chance = np.random.default_rng(seed), -np.expm1(-1 / scale)
    return random.geometric(chance, size) - random.geometric(chance, size)


def release(noisy, true=TRUE, **budget):
    """One trial with a row for each count, at ε = 1 unless a budget is given."""
    columns = {"query": range(len(true)), "true_answer": true, "noisy_answer": noisy}
    return pd.DataFrame({"scale": 10**7, **(budget or {"epsilon": 1}), "trial": 0, **columns})
