"""The samples are what their README says, and their mechanisms spend the budget they declare.

OpenDP's noise cannot be seeded, so each tolerance is at least six standard errors wide.
"""

import math

import numpy as np
import pandas as pd
import pytest

from scripts import make_samples
from scripts.make_samples import AGE, CAPITAL_LOSS, SAMPLES


def laplace_variance(epsilon):
    """Of discrete Laplace noise that spends `epsilon` on a count."""
    return 2 * math.exp(-epsilon) / (1 - math.exp(-epsilon)) ** 2


@pytest.fixture(scope="module")
def evaluation():
    return pd.read_csv(SAMPLES / "adult_evaluation.csv.gz")


@pytest.mark.parametrize("epsilon", [0.1, 1.0])
def test_identity_spends_the_whole_budget_on_each_bin(epsilon):
    noise = make_samples.identity(20_000, epsilon)([0] * 20_000)
    assert np.mean(np.square(noise)) == pytest.approx(laplace_variance(epsilon), rel=0.12)


def test_tree_splits_the_budget_over_its_layers():
    # Four bins hang from one root. Its noisy count and the sum of theirs are merged by
    # least squares, which leaves the total 4/5 of one count's variance.
    mechanism = make_samples.tree(4, 0.2)
    errors = [sum(mechanism([5, 0, 9, 1])) - 15 for _ in range(2_000)]
    assert np.mean(np.square(errors)) == pytest.approx(0.8 * laplace_variance(0.1), rel=0.3)


def test_uniform_spreads_one_noisy_total():
    mechanism = make_samples.uniform(2, 0.1)
    first, second = np.array([mechanism([100, 0]) for _ in range(2_000)]).T
    assert (first == second).all()
    assert np.mean((first + second - 100) ** 2) == pytest.approx(laplace_variance(0.1), rel=0.35)


def test_the_threshold_is_as_low_as_the_budget_allows():
    epsilon, delta = make_samples.thresholded_counts(0.5, 1e-6).map(1)
    assert epsilon == 0.5
    assert 1e-6 * math.exp(-0.5) < delta <= 1e-6


def test_queries_count_what_their_names_say():
    ages = np.repeat(range(15, 95), AGE.sample(1_000))
    answers = make_samples.evaluate(AGE, [1_000], [1e6], trials=1).set_index(["algorithm", "query"])
    for algorithm in ("Identity", "Tree"):
        for query, matches in {"age < 40": ages < 40, "age in 30–34": ages // 5 == 6}.items():
            answer = answers.loc[algorithm, query]
            assert answer["true_answer"] == answer["noisy_answer"] == matches.sum()


def test_the_evaluation_is_a_small_and_complete_grid(evaluation):
    assert (SAMPLES / "adult_evaluation.csv.gz").stat().st_size < 2_000_000
    trials = evaluation.groupby(["algorithm", "dataset", "scale", "epsilon", "trial"]).size()
    assert trials.index.levshape == (3, 2, 4, 3, 10)
    assert len(trials) == 720
    assert set(trials) == {2 * 16, 2 * 36 + 4 * 8}
    assert evaluation["true_answer"].between(0, evaluation["scale"]).all()


def test_queries_on_two_attributes_count_what_their_names_say():
    histogram = np.zeros((8, 440), int)
    histogram[1, 0], histogram[1, 150], histogram[2, 149], histogram[7, 439] = 1, 10, 100, 1000
    answers = CAPITAL_LOSS.answers(histogram.ravel())
    assert answers["age in 25–44"] == 111
    assert answers["age in 25–94, some capital loss"] == 1110
    assert answers["age in 25–34, no capital loss"] == 1
    assert answers["age in 25–34, capital loss in 1500–1999"] == 10


def test_the_main_dataset_has_counts_of_every_size(evaluation):
    rows = evaluation.query("dataset == 'Adult capital loss' and scale == 100_000")
    sizes = np.unique(rows["true_answer"][rows["true_answer"] >= 10])
    assert sizes[0] < 20 and sizes[-1] == 100_000
    assert (sizes[1:] / sizes[:-1]).max() <= 2


def test_the_evaluation_tells_the_algorithms_apart(evaluation):
    rows = evaluation.query("dataset == 'Adult capital loss' and scale >= 100_000")
    noise = (rows["noisy_answer"] - rows["true_answer"]).abs() * rows["epsilon"]
    error = noise.groupby(rows["algorithm"]).mean()
    assert error["Tree"] < error["Identity"] < error["Uniform"] / 100


def test_the_release_drops_small_groups_only():
    truth, release = (
        pd.read_csv(SAMPLES / f"thresholded_{name}.csv", index_col="hours_per_week")["count"]
        for name in ("truth", "release")
    )
    dropped = truth.drop(release.index)
    assert (len(truth), truth.sum()) == (96, 45_222)
    assert len(dropped) > len(truth) / 4
    assert dropped.max() < 60
