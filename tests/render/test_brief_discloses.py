"""The plain brief does not give away what the noise hides."""

import itertools
from unittest import mock

import numpy as np
import pandas as pd
import pytest

import reporter
from tests.makers import slow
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


def brief_of(frame, folder, audience="plain", **options):
    """The bytes of the HTML and the Markdown, and the charts that the HTML would hold."""
    options = {"scale": "sum", "date": "2026-01-31", "formats": "html,md"} | options
    charts = []

    def without_drawing(pages):
        charts.append(pages.charts)
        return pages.source.encode()

    with mock.patch("reporter.render.pages.Pages.as_html", without_drawing):
        paths = reporter.build(frame, folder, audience=audience, **options).paths
    return [path.read_bytes() for path in paths.values()], charts


def small_release(seed):
    """From 11 to 24 wards. Their counts may be clamped at 0 or thresholded, and run twice."""
    random = np.random.default_rng(seed)
    wards = 13 if seed == 0 else random.integers(11, 25)
    true = np.floor(10 ** random.uniform(random.choice([0, 2]), 3.3, wards))
    true[0] *= seed % 2  # an empty ward
    runs = []
    for trial in range(1 + seed // 3 % 2):
        noisy = true + np.round(random.laplace(0, 6, wards))
        if seed % 3 == 1:
            noisy = noisy.clip(min=0)
        elif seed % 3 == 2:
            noisy[noisy < 15] = np.nan
        runs.append(
            pd.DataFrame({"query": range(wards), "true": true, "noisy": noisy, "trial": trial})
        )
    return pd.concat(runs, ignore_index=True)


def with_other_truths(frame, ward):
    """The same published counts, with a slightly different true count for one ward."""
    for change in (1, -1, 2, -2, 3, -3):
        other = frame.assign(true=frame["true"] + change * (frame["query"] == ward))
        if other["true"].min() >= 0:
            yield other


@pytest.mark.parametrize("seed", [0, 10, *map(slow, [*range(1, 10), 11])])
def test_every_ward_could_have_another_true_count(tmp_path, seed):
    """The population changes with it, so the brief does not give that away either."""
    frame = small_release(seed)
    brief = brief_of(frame, tmp_path, epsilon=0.2)
    for ward in frame["query"].unique():
        others = with_other_truths(frame, ward)
        assert any(brief_of(other, tmp_path, epsilon=0.2) == brief for other in others), ward


def test_the_review_tells_those_truths_apart(tmp_path):
    frame = small_release(0)
    other = next(with_other_truths(frame, 5))
    assert brief_of(frame, tmp_path, "review") != brief_of(other, tmp_path, "review")


def test_a_part_of_few_groups_gets_nothing_that_depends_on_its_truth(tmp_path):
    def brief(error, **options):
        noisy = np.array([1000] * 4 + [2000] * 20)
        frame = pd.DataFrame({"noisy": noisy, "true": noisy + ([error] * 4 + [8, -8] * 10)})
        frame["region"] = ["Isles"] * 4 + ["Coast"] * 20
        runs = pd.concat([frame.assign(trial=trial, noisy=noisy + trial) for trial in range(5)])
        return brief_of(runs, tmp_path, by="region", **options)

    assert brief(3) == brief(-700)
    assert brief(3, release={"truth": "public"}) != brief(-700, release={"truth": "public"})


def test_many_tiny_dropped_groups_do_not_hide_a_large_one(tmp_path):
    def brief(hidden):
        true = [hidden, *[3] * 29, *[2000] * 40]
        frame = pd.DataFrame({"true": true, "noisy": [np.nan] * 30 + [2008, 1992] * 20})
        return brief_of(frame, tmp_path)

    assert brief(9000) == brief(43_000)
