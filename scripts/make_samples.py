"""Remakes the evaluation and the thresholded release in sample_inputs/ with OpenDP.

OpenDP's noise cannot be seeded, so each run gives new answers: follow it with `make example`.
"""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement, pairwise, product
from pathlib import Path

import numpy as np
import opendp.prelude as dp
import pandas as pd
from numpy.typing import NDArray

dp.enable_features("contrib")

SCRIPTS = Path(__file__).resolve().parent
SAMPLES = SCRIPTS.parent / "sample_inputs"
ADULT = tomllib.loads((SCRIPTS / "adult_counts.toml").read_text(encoding="utf-8"))

# Neighbouring datasets differ by one person, which moves one bin by 1.
ONE_PERSON = 1
HISTOGRAMS = dp.vector_domain(dp.atom_domain(T=int)), dp.l1_distance(T=int)

# From the true count of each bin to its private estimate.
Mechanism = Callable[[list[int]], list[float]]


def calibrated(make: Callable[[float], dp.Measurement], epsilon: float) -> dp.Measurement:
    """The measurement with the least noise for which OpenDP's privacy map grants `epsilon`."""
    return dp.binary_search_chain(make, d_in=ONE_PERSON, d_out=epsilon)


def identity(bins: int, epsilon: float) -> Mechanism:
    """Noise on each bin."""
    return calibrated(lambda noise: dp.m.make_laplace(*HISTOGRAMS, noise), epsilon)


def tree(bins: int, epsilon: float) -> Mechanism:
    """Noise on a tree of ranges, made consistent afterwards."""
    branching = dp.t.choose_branching_factor(bins)
    ranges = dp.t.make_b_ary_tree(*HISTOGRAMS, bins, branching)
    noisy_ranges = calibrated(lambda noise: ranges >> dp.m.then_laplace(noise), epsilon)
    return noisy_ranges >> dp.t.make_consistent_b_ary_tree(branching)


def uniform(bins: int, epsilon: float) -> Mechanism:
    """A noisy total, spread evenly over the bins."""
    totals = dp.atom_domain(T=int), dp.absolute_distance(T=int)
    noisy_total = calibrated(lambda noise: dp.m.make_laplace(*totals, noise), epsilon)
    return lambda counts: [noisy_total(sum(counts)) / bins] * bins


ALGORITHMS = {"Identity": identity, "Tree": tree, "Uniform": uniform}


def shares_of(attribute: str, domain: range) -> NDArray[np.float64]:
    """The share of Adult's records in each bin. A bin holds `domain.step` whole values."""
    values, people = np.array(ADULT[attribute]).T
    return np.bincount((values - domain.start) // domain.step, people / people.sum(), len(domain))


@dataclass(frozen=True)
class Dataset:
    name: str
    shares: NDArray[np.float64]  # of each bin, with an axis for each attribute
    queries: dict[str, tuple[slice, ...]]

    def sample(self, scale: int) -> NDArray[np.int64]:
        """The histogram of `scale` people drawn with replacement, laid out as one row."""
        return np.random.default_rng(scale).multinomial(scale, self.shares.ravel())

    def answers(self, histogram: NDArray[np.number]) -> pd.Series:
        bins = histogram.reshape(self.shares.shape)
        return pd.Series({name: bins[selected].sum() for name, selected in self.queries.items()})


def age() -> Dataset:
    """Counts below each fifth year, which are mostly large, and within it, which can be small."""
    starts = range(0, 80, 5)
    below = {f"age < {start + 20}": (slice(start + 5),) for start in starts}
    within = {f"age in {start + 15}–{start + 19}": (slice(start, start + 5),) for start in starts}
    return Dataset("Adult age", shares_of("age", range(15, 95)), below | within)


def capital_loss() -> Dataset:
    """By decade of age, since 95% have no loss: no range of it alone holds a middling count."""
    decades, tens = range(15, 95, 10), range(0, 4400, 10)
    queries = {}
    for first, last in combinations_with_replacement(range(len(decades)), 2):
        name, ages = f"age in {decades[first]}–{decades[last] + 9}", slice(first, last + 1)
        queries[name] = (ages, slice(None))
        queries[f"{name}, some capital loss"] = (ages, slice(1, None))
        if first == last:
            queries[f"{name}, no capital loss"] = (ages, slice(1))
            for low, high in pairwise((10, 1500, 2000, 4400)):
                losses = slice(low // tens.step, high // tens.step)
                queries[f"{name}, capital loss in {low}–{high - 1}"] = (ages, losses)
    shares = np.outer(shares_of("age", decades), shares_of("capital_loss", tens))
    return Dataset("Adult capital loss", shares, queries)


# A tree pays off on the large domain and not on the small one.
CAPITAL_LOSS, AGE = capital_loss(), age()


def evaluate(
    dataset: Dataset, scales: Sequence[int], epsilons: Sequence[float], trials: int
) -> pd.DataFrame:
    """One row per algorithm, scale, epsilon, trial and query."""
    runs = []
    for (algorithm, make_mechanism), epsilon in product(ALGORITHMS.items(), epsilons):
        mechanism = make_mechanism(dataset.shares.size, epsilon)
        for scale, trial in product(scales, range(1, trials + 1)):
            histogram = dataset.sample(scale)
            true = dataset.answers(histogram)
            noisy = dataset.answers(np.array(mechanism(histogram.tolist())))
            run = {
                "algorithm": algorithm,
                "dataset": dataset.name,
                "scale": scale,
                "epsilon": epsilon,
                "trial": trial,
                "query": true.index,
                "true_answer": true,
                "noisy_answer": noisy.round(2),
            }
            runs.append(pd.DataFrame(run))
    return pd.concat(runs, ignore_index=True)


def thresholded_counts(epsilon: float, delta: float) -> dp.Measurement:
    """Noisy counts of each value in a list, without those too small to be safely shown."""
    records = dp.vector_domain(dp.atom_domain(T=int)), dp.symmetric_distance()
    counts = dp.t.make_count_by(*records)

    def with_threshold(threshold: int) -> dp.Measurement:
        return counts >> dp.m.then_laplace_threshold(1 / epsilon, threshold)

    lowest = dp.binary_search(
        lambda threshold: with_threshold(threshold).check(ONE_PERSON, (epsilon, delta)),
        bounds=(1, 10_000),
    )
    return with_threshold(lowest)


def release_hours(epsilon: float, delta: float) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One thresholded release of people by weekly working hours, and its true counts."""
    truth = pd.DataFrame(ADULT["hours_per_week"], columns=["hours_per_week", "count"])
    people = truth["hours_per_week"].repeat(truth["count"]).tolist()
    released = thresholded_counts(epsilon, delta)(people)
    release = pd.DataFrame(sorted(released.items()), columns=truth.columns)
    return release.assign(epsilon=epsilon, delta=delta), truth


def main() -> None:
    evaluation = pd.concat(
        evaluate(dataset, (1_000, 10_000, 100_000, 1_000_000), (0.01, 0.1, 1.0), trials=10)
        for dataset in (CAPITAL_LOSS, AGE)
    )
    evaluation.to_csv(SAMPLES / "adult_evaluation.csv.gz", index=False)
    release, truth = release_hours(epsilon=0.5, delta=1e-6)
    release.to_csv(SAMPLES / "thresholded_release.csv", index=False)
    truth.to_csv(SAMPLES / "thresholded_truth.csv", index=False)


if __name__ == "__main__":
    main()
