"""The plain brief does not give away what the noise hides."""

import itertools

import numpy as np
import pandas as pd
import pytest

import reporter
from tests.makers import text_of
from tests.render.building import without_pictures

OPTIONS = {
    "one table": {},
    "regions": {"by": "region"},
    "dates": {"by": "date"},
    "a threshold": {"release": {"threshold": 20}},
    "measures": {"measure": {"count": "count", "cost": "sum"}},
    "what is worked out": {
        "totals": [{"name": "Regions", "keys": ["date"]}],
        "shares": [{"name": "North", "keys": ["date"], "of": {"region": "North"}}],
        "rankings": [{"name": "Largest", "top": 5}],
    },
    "a check that holds": {
        "by": "region",
        "criteria": [{"metric": "mean_abs_error", "max": 1e9, "min_trials": 1}],
    },
    "tuning": {"tune": "clamp"},
}


def release_and_truth(seed, trials, hidden):
    """A release from which one group, of size `hidden`, is dropped in every trial."""
    random = np.random.default_rng(seed)
    keys = pd.MultiIndex.from_product(
        [["North", "South"], [f"2026-01-{day:02}" for day in range(1, 13)], range(6)],
        names=["region", "date", "ward"],
    ).to_frame(index=False)
    truth = keys.assign(count=np.floor(10 ** random.uniform(1, 3.5, len(keys))))
    truth["cost"] = truth["count"] * 90
    lone = random.integers(len(keys))
    kept = truth.drop(lone)
    runs = []
    for clamp, trial in itertools.product((6, 7), range(trials)):
        count = kept["count"] + np.round(random.laplace(0, clamp, len(kept)))
        cost = kept["cost"] + np.round(random.laplace(0, 900, len(kept)))
        runs.append(kept.assign(clamp=clamp, trial=trial, count=count, cost=cost))
    truth.loc[lone, ["count", "cost"]] = hidden, hidden * 90
    return pd.concat(runs), truth


def written(folder, trials, hidden, options, audience="plain"):
    """The bytes of the HTML and the Markdown of such a release."""
    release, truth = release_and_truth(seed=trials, trials=trials, hidden=hidden)
    if "tune" not in options:
        release = release.query("clamp == 6").drop(columns="clamp")
    if "measure" not in options:
        release, truth = (side.drop(columns="cost") for side in (release, truth))
    fixed = {"scale": 500_000, "epsilon": 0.2, "date": "2026-01-31", "audience": audience}
    paths = reporter.build(
        release, folder, truth=truth, formats="html,md", **fixed, **options
    ).paths
    return [path.read_bytes() for path in paths.values()]


@pytest.mark.parametrize("trials", [1, 3])
@pytest.mark.parametrize("name", OPTIONS)
def test_the_size_of_a_lone_dropped_group_changes_no_word(tmp_path, name, trials):
    with without_pictures():
        small, large = (written(tmp_path, trials, size, OPTIONS[name]) for size in (3, 90_000))
    assert small == large


@pytest.mark.parametrize(
    "name", ["one table", *(pytest.param(name, marks=pytest.mark.slow) for name in [*OPTIONS][1:])]
)
def test_it_changes_no_byte_of_the_finished_files(tmp_path, name):
    small, large = (written(tmp_path, 2, size, OPTIONS[name]) for size in (3, 90_000))
    assert small == large


def test_it_does_change_the_review(tmp_path):
    with without_pictures():
        small, large = (written(tmp_path, 1, size, {}, "review") for size in (3, 90_000))
    assert small != large


def test_a_part_of_few_groups_shows_no_error(tmp_path):
    true = [1000] * 4 + [2000] * 20
    frame = pd.DataFrame({"true": true, "noisy": np.add(true, [37, -37] * 2 + [8, -8] * 10)})
    frame["region"] = ["Isles"] * 4 + ["Coast"] * 20

    def brief(**options):
        options |= {"scale": 10**6, "by": "region", "audience": "plain", "formats": "html"}
        with without_pictures():
            return text_of(reporter.build(frame, tmp_path, **options).paths["html"])

    assert "Coast 8 " in brief()
    assert "37" not in brief()
    assert "Isles 37 " in brief(release={"truth": "public"})


def test_many_tiny_dropped_groups_do_not_hide_a_large_one(tmp_path):
    def brief(hidden):
        true = [hidden, *[3] * 29, *[2000] * 40]
        frame = pd.DataFrame({"true": true, "noisy": [np.nan] * 30 + [2008, 1992] * 20})
        options = {"scale": "sum", "audience": "plain", "formats": "html"}
        with without_pictures():
            return text_of(reporter.build(frame, tmp_path, **options).paths["html"])

    assert "96 people too low" in brief(9)
    assert "added up" not in brief(43_000)
