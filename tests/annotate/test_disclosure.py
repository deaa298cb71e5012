"""An annotated release is for the public, and agrees with the pages."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reporter
from reporter.record.disclosure import disclosure_of
from tests import releases
from tests.makers import slow


def copy_of(noisy, true, path, **options):
    """The result of annotating a release with the report on itself."""
    analysis = reporter.analyze(noisy, true, scale=10**8, **options)
    return reporter.annotate(noisy, analysis, path / "out.csv")


def margins(groups, path, trials=1, **options):
    """`groups` has a published count and its error for each group."""
    counts, errors = np.array(groups).T
    noisy = pd.DataFrame({"place": range(len(groups)), "count": counts})
    true = noisy.assign(count=counts + errors)
    every = pd.concat([noisy.assign(trial=trial) for trial in range(trials)], ignore_index=True)
    frame = pd.read_csv(copy_of(every, true, path, **options).path).fillna({"margin": -1})
    return dict(zip(frame["count"], frame["margin"], strict=True))


@pytest.mark.parametrize("examples", [3, slow(12)])
def test_the_size_of_a_lone_dropped_group_changes_no_byte(tmp_path, examples):
    @settings(max_examples=examples)
    @given(st.integers(0, 10**6), st.integers(1, 99), st.integers(100, 10**7), st.booleans())
    def check(seed, small, large, blank):
        assert copy_without(small, seed, blank, tmp_path) == copy_without(
            large, seed, blank, tmp_path
        )

    check()


def copy_without(size, seed, blank, folder):
    """All that `annotate` gives for a release that left out, or left blank, a group of `size`."""
    random = np.random.default_rng(seed)
    counts = np.floor(10 ** random.uniform(0, 4, random.integers(3, 200)))
    true = pd.DataFrame({"place": range(len(counts)), "count": counts, "cost": 40 * counts})
    noise = {name: random.laplace(0, 9, len(counts)).round() for name in ("count", "cost")}
    noisy = true.assign(**{name: true[name] + noise[name] for name in noise})
    noisy.loc[0, ["count", "cost"]] = np.nan
    true.loc[0, ["count", "cost"]] = size, 40 * size
    measure = {"count": "count", "cost": "sum"}
    done = copy_of(noisy if blank else noisy[1:], true, folder, measure=measure)
    return done.path.read_bytes(), done.legend.read_bytes(), done.summary, done.notices


def test_a_margin_rests_on_ten_groups_however_many_trials(tmp_path):
    assert margins([(5000, 123)] * 9, tmp_path, trials=20) == {5000: -1}
    assert margins([(5000, 123)] * 10, tmp_path, trials=20) == {5000: 150}
    public = {"truth": "public"}
    assert margins([(5000, 123)] * 9, tmp_path, trials=2, release=public) == {5000: 150}


def test_a_row_of_few_groups_shares_a_margin_that_fits_and_never_shows_its_own(tmp_path):
    many = [(500, 20)] * 30
    assert margins([*many, (1000, 23), (1000, 23)], tmp_path, trials=10) == {500: 30, 1000: 30}
    assert margins([*many, (1000, 77), (1000, 77)], tmp_path, trials=10) == {500: 20, 1000: -1}
    together = [(500, 20)] * 5 + [(1000, 30)] * 5
    assert margins(together, tmp_path, trials=10) == {500: 30, 1000: 30}


def test_too_few_groups_in_all_are_called_internal(tmp_path):
    noisy = pd.DataFrame({"place": range(4), "count": 500})
    assert "Internal" in copy_of(noisy, noisy.assign(count=503), tmp_path).notices[0]


@pytest.mark.parametrize("kind", releases.KINDS)
def test_ratings_are_those_of_the_pages_and_margins_cover_their_rows(tmp_path, kind):
    frame = releases.release(kind, 2).drop(columns="region", errors="ignore")
    analysis = reporter.analyze(frame, release={"truth": "public"})
    copy = pd.read_csv(reporter.annotate(frame, analysis, tmp_path / "out.csv").path)
    [table] = disclosure_of(analysis.report).tables
    assert list(copy["use"].isna()) == list(frame["noisy_answer"].isna())
    zeros = copy[(copy["noisy_answer"] == 0)]
    assert zeros["margin"].isna().all() and set(zeros["use"]) <= {"unreliable"}
    for row in table.rows:
        inside = copy.drop(zeros.index)
        inside = inside[inside["noisy_answer"].map(row.holds)]
        assert set(inside["use"]) <= {row.use or "too_few"}
        assert set(inside["margin"].dropna()) <= {row.margin}
    rated = copy.dropna(subset="margin")
    errors = (rated["noisy_answer"] - rated["true_answer"]).abs()
    assert (errors <= rated["margin"] + 1e-9).mean() >= 0.95
