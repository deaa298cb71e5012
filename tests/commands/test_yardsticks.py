"""The docs' recipes for the yardsticks of real releases, and what `init` proposes."""

import re
import tomllib

import numpy as np
import pandas as pd
import pytest

import reporter
from tests.makers import ROOT, SAMPLES, call

TOWN = SAMPLES / "release"


def recipe(title):
    """The configuration that docs/yardsticks.md prints under a title."""
    section = (ROOT / "docs" / "yardsticks.md").read_text("utf-8").split(f"## {title}")[1]
    return tomllib.loads(re.search(r"```toml\n(.*?)```", section, re.S)[1])


def values(analysis):
    """The worst value that each criterion found."""
    return [outcome.worst.value for outcome in analysis.report.review.criteria]


def test_wikimedia():
    random = np.random.default_rng(1)
    true = np.floor(10 ** random.uniform(0, 3.5, 20_000)) * (random.random(20_000) < 0.7)
    noisy = true + np.round(random.normal(0, 30, len(true)))
    out = noisy >= 90
    frame = pd.DataFrame({"true": true, "noisy": np.where(out, noisy, np.nan)})
    expected = [
        (abs(noisy - true) <= true / 2)[out & (true > 0)].mean(),
        (~out)[true > 150].mean(),
        (true == 0)[out].mean(),
    ]
    assert min(expected) > 0
    found = values(reporter.analyze(frame, scale=10**8, **recipe("Wikimedia")))
    assert found == pytest.approx(expected)


def test_census():
    release, truth = (
        pd.read_csv(TOWN / side / "areas_by_age.csv").rename(columns={"age_band": "race"})
        for side in ("released", "true")
    )
    rows = release.merge(truth, on=["area", "race"], suffixes=("", "_true"))
    by_area = rows.groupby(["trial", "area"])
    largest = rows.loc[by_area["count_true"].idxmax()].set_index(["trial", "area"])
    totals = by_area[["count", "count_true"]].sum()
    errors = largest["count"] / totals["count"] - largest["count_true"] / totals["count_true"]
    expected = (errors.abs() <= 0.05)[totals["count_true"] >= 500].mean()
    analysis = reporter.analyze(release, truth, scale="sum", **recipe("US Census"))
    assert values(analysis) == pytest.approx([expected])


@pytest.mark.parametrize(
    ("errors", "largest", "verdict"),
    [
        ([10, -10, -10, 10], 10, "pass"),
        ([11, -9, -9, 9], 11, "fail"),
        ([6, 6, -6, -6], 12, "fail"),
        ([6, -6, 6, -6], 12, "fail"),
        ([3, 3, 3, 3], 12, "fail"),
    ],
    ids=["none", "a cell", "an age", "a parity", "all births"],
)
def test_israel(errors, largest, verdict):
    true = np.array([400, 300, 200, 100])
    keys = {"age": ["young", "young", "old", "old"], "parity": ["first", "later"] * 2}
    frame = pd.DataFrame(keys | {"true": true, "noisy": true + errors})
    review = reporter.analyze(frame, scale="sum", **recipe("Israel")).report.review
    assert (review.verdict, review.criteria[0].worst.value) == (verdict, largest / 1000)


@pytest.mark.parametrize("file", ["areas_by_age.csv", "ages.csv"])
def test_what_init_proposes_works(tmp_path, file):
    release, config = TOWN / "released" / file, tmp_path / "report.toml"
    done = call("init", release, "--truth", TOWN / "true" / file, "--scale", "sum", "-o", config)
    assert done.returncode == 0, done.stderr
    proposed = re.compile(r"^# \[\[(?:totals|shares|rankings)]]\n(?:# .*\n)+", re.M)
    text = proposed.sub(lambda block: re.sub("(?m)^# ", "", block[0]), config.read_text("utf-8"))
    config.write_text(text, "utf-8")
    report = reporter.analyze(release, config=config).report
    assert [setting.kind for setting in report.settings] == ["count", "count", "share"]
    assert [ranking.top for ranking in report.rankings] == [10]


def test_inspect_finds_no_holes_in_a_split_budget():
    done = call("inspect", "--config", TOWN / "report.toml")
    assert "The grid has no holes" in done.stdout
    assert "table: Ages; Areas by age; Work" in done.stdout
