"""The sums themselves, against arithmetic and against numpy."""

import math
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest

from reporter.ingest.engines import duck
from reporter.ingest.options import InputOptions
from reporter.ingest.read import read_tallies
from tests.ingest.helpers import HEADER, evaluation, refusal, write


def read(*inputs, truth=None, tolerance=0.1, worst=0, **options):
    return read_tallies(
        inputs, truth, InputOptions(**options), tolerance=tolerance, worst_queries=worst
    )


def errors(tallies):
    """Each trial's mean absolute error, in a list per setting."""
    trials = tallies.trials
    return [
        trials.mean_abs_error[trials.setting == index].tolist()
        for index in range(len(tallies.settings))
    ]


def assert_same(one, other, rtol=0.0):
    assert one.settings == other.settings
    for name in ("trials", "classes"):
        for field in fields(getattr(one, name)):
            ours, theirs = (getattr(getattr(side, name), field.name) for side in (one, other))
            assert ours.dtype == theirs.dtype, field.name
            np.testing.assert_allclose(ours, theirs, rtol=rtol, atol=0, err_msg=field.name)
    np.testing.assert_allclose(one.p95_abs_error, other.p95_abs_error, rtol=rtol, atol=0)
    assert one.uneven_trials.tolist() == other.uneven_trials.tolist()


def answers(true, noisy, scale=10**17, **options):
    return read(pd.DataFrame({"true": true, "noisy": noisy}), scale=scale, **options)


def test_every_tally_matches_an_independent_calculation():
    frame = evaluation()
    frame.loc[::7, "noisy_answer"] = np.nan
    frame.to_csv("answers.csv", index=False)
    tallies = read("answers.csv")

    true, noisy = frame["true_answer"], frame["noisy_answer"].fillna(0)
    frame = frame.assign(
        signed=noisy - true,
        miss=(noisy - true).abs(),
        square=(noisy - true) ** 2,
        size_class=[len(str(count)) if count else 0 for count in true],
        dropped=frame["noisy_answer"].isna(),
        within=(noisy - true).abs() <= true / 10,
        positive=noisy > 0,
    )
    frame["released_miss"] = frame["miss"].where(~frame["dropped"], 0)
    setting = ["algorithm", "epsilon"]
    assert [(key.algorithm, key.epsilon) for key in tallies.settings] == [
        ("Flat", 0.1),
        ("Flat", 1.0),
        ("NA", 0.1),
        ("NA", 1.0),
    ]
    trials, classes = (frame.groupby([*setting, part]) for part in ("trial", "size_class"))
    for found, expected in [
        (tallies.trials.answers, trials.size()),
        (tallies.trials.mean_abs_error, trials["miss"].mean()),
        (tallies.trials.mean_error, trials["signed"].mean()),
        (tallies.trials.mean_squared_error, trials["square"].mean()),
        (tallies.trials.max_abs_error, trials["miss"].max()),
        (tallies.classes.size_class, classes["size_class"].first()),
        (tallies.classes.answers, classes.size()),
        (tallies.classes.true_total, classes["true_answer"].sum()),
        (tallies.classes.abs_error, classes["miss"].sum()),
        (tallies.classes.signed_error, classes["signed"].sum()),
        (tallies.classes.dropped, classes["dropped"].sum()),
        (tallies.classes.released_abs_error, classes["released_miss"].sum()),
        (tallies.classes.within_tolerance, classes["within"].sum()),
        (tallies.classes.released_above_zero, classes["positive"].sum()),
    ]:
        np.testing.assert_allclose(found, expected, rtol=1e-11)
    exact = frame.groupby(setting)["miss"].apply(np.quantile, 0.95, method="inverted_cdf")
    assert (exact <= tallies.p95_abs_error).all()
    assert (tallies.p95_abs_error <= exact * 1.01).all()
    assert not tallies.joined.any() and not tallies.uneven_trials.any()


@pytest.mark.parametrize("size", [1e-12, 1e-3, 1.0, 1e15, 1e90])
def test_tiny_and_huge_errors_keep_their_digits(size):
    noise = np.random.default_rng(1).laplace(0, size, 500)
    trials = answers(np.zeros(500), noise).trials
    for found, values in [
        (trials.mean_abs_error, abs(noise)),
        (trials.mean_error, noise),
        (trials.mean_squared_error, noise**2),
    ]:
        assert found[0] == pytest.approx(math.fsum(values) / 500, rel=1e-12, abs=0)


def test_bits_depend_on_neither_row_order_nor_threads(monkeypatch):
    frame = evaluation(queries=12_000)
    frame["noisy_answer"] *= math.pi
    frame.to_parquet("sorted.parquet", row_group_size=20_000)
    frame.sample(frac=1, random_state=0).to_parquet("shuffled.parquet", row_group_size=9_000)
    monkeypatch.setattr(duck, "_cores", lambda: 1)
    one = read("sorted.parquet", worst=3)
    monkeypatch.setattr(duck, "_cores", lambda: 4)
    other = read("shuffled.parquet", worst=3)
    assert_same(one, other)
    assert one.worst_queries == other.worst_queries


@pytest.mark.parametrize(
    ("true", "noisy", "tolerance", "within"),
    [
        (30, 33, 0.1, 1),
        (70, 63, 0.1, 1),
        (100, 129, 0.29, 1),
        (1, 1.1, 0.1, 1),
        (30, 33.000001, 0.1, 0),
        (10**9, 11 * 10**8 + 1, 0.1, 0),
    ],
)
def test_the_tolerance_is_exact_at_its_boundary(true, noisy, tolerance, within):
    assert answers([true], [noisy], tolerance=tolerance).classes.within_tolerance == [within]


def test_size_classes_change_exactly_at_powers_of_ten():
    true = [0, 0.5, 9, 10, 999, 1000, 10**15 - 1, 10**15]
    classes = answers(true, true).classes
    assert classes.size_class.tolist() == [0, 1, 2, 3, 4, 15, 16]
    assert classes.true_total[:2].tolist() == [0, 9.5]


@pytest.mark.parametrize("whole", [0, 1, 5, 98, 99])
def test_a_whole_percentile_is_exact_beside_a_slightly_larger_error(whole):
    assert answers([0] * 20, [whole] * 19 + [whole + 0.001]).p95_abs_error == [whole]


def test_unsigned_counts_do_not_wrap():
    for kind in (np.uint32, np.uint64):
        assert errors(answers(np.array([5, 5], kind), np.array([4, 8], kind))) == [[2]]


def test_worst_queries_come_on_request_with_ties_by_name():
    rows = "100,1,0,b,10,14\n100,1,1,b,10,12\n100,1,0,a,6,\n100,1,1,a,6,6\n"
    write("a.csv", HEADER + rows + "100,1,0,c,1,1\n100,1,1,c,1,2\n")
    assert read("a.csv").worst_queries == {}
    worst = read("a.csv", worst=2).worst_queries[0]
    assert [tuple(vars(query).values()) for query in worst] == [("a", 6, 3, 0.5), ("b", 10, 3, 0)]


@pytest.mark.parametrize(
    ("rows", "uneven"),
    [
        ([(0, "a"), (1, "a"), (2, "a")], False),
        ([(1, "a"), (2, "a")], False),
        ([(0, "a"), (1, "a"), (3, "a")], True),
        ([(42, "a"), (1234, "a"), (987654321, "a")], False),
        ([("x", "a"), ("y", "a")], False),
        ([(0, "a"), (1, "b")], True),
        ([(0, "a"), (0, "b"), (1, "a")], True),
    ],
)
def test_uneven_trials(rows, uneven):
    write("a.csv", HEADER + "".join(f"9,1,{trial},{query},1,2\n" for trial, query in rows))
    assert read("a.csv").uneven_trials.tolist() == [uneven]


def test_a_seed_column_names_trials_and_has_no_gaps():
    tallies = read(write("a.csv", "seed,query,true,noisy\n1,a,1,2\n7,a,1,4\n"), scale=9)
    assert errors(tallies) == [[1, 3]]
    assert not tallies.uneven_trials[0]


def test_scale_sum_is_the_whole_datasets_in_one_trial():
    rows = "".join(f"{trial},{key},31\n" for trial in (0, 1) for key in ("N,a,30", "S,a,70"))
    write("a.csv", "trial,region,query,true,noisy\n" + rows)
    tallies = read("a.csv", scale="sum", by=("region",))
    assert [(key.scale, key.by) for key in tallies.settings] == [
        (100, {"region": "N"}),
        (100, {"region": "S"}),
    ]


@pytest.mark.parametrize(
    ("rows", "says"),
    [
        ("10,1,0,a,5,6\n10,1,1,a,6,6\n", "5 in one trial and 6 in another"),
        ("10,1,0,a,0,6\n", "no number of records"),
        ("10,1,0,a,5,6\n", "the scale column says 10"),
    ],
)
def test_scale_sum_refuses_a_sum_that_is_no_scale(rows, says):
    assert says in refusal(write("a.csv", HEADER + rows), scale="sum")
