"""Findings that release 0.2 made by another rule verify as corrected, and only as they were."""

import json

import pandas as pd

import reporter
from tests.makers import call, together
from tests.render.inputs import counts


def stored_as_by_0_2(tmp_path, source, **options):
    """The JSON of a report that claims to be of that release, and has only its figures."""
    written = reporter.build(source, tmp_path / "out", formats="json", **options)
    stored = json.loads(written.paths["json"].read_text())
    stored["versions"]["reporter"] = "0.2.0"
    for setting in stored["settings"]:
        for name in list(setting)[list(setting).index("error_pattern") :]:
            del setting[name]
    return stored


def verify(tmp_path, stored, *arguments):
    path = tmp_path / "stored.json"
    path.write_text(json.dumps(stored))
    return call("verify", path, *arguments)


def test_a_ranking_of_unpublished_groups(tmp_path):
    release, truth = tmp_path / "release.csv", tmp_path / "true.csv"
    pd.DataFrame({"area": ["c"], "count": [21]}).to_csv(release, index=False)
    pd.DataFrame({"area": list("abc"), "count": [40, 30, 20]}).to_csv(truth, index=False)
    rankings = [{"name": "Top", "top": 2}]
    stored = stored_as_by_0_2(tmp_path, release, truth=truth, scale="sum", rankings=rankings)
    assert stored["rankings"][0]["kept"] == 0

    stored["rankings"][0] |= {"kept": 1, "fewest": 1}  # "a", which was ranked as 0
    result = verify(tmp_path, stored, release, "--truth", truth)
    assert result.returncode == 0
    assert "rankings" in result.stdout

    stored["rankings"][0] |= {"kept": 2, "fewest": 2}
    assert verify(tmp_path, stored, release, "--truth", truth).returncode == 1


def test_a_quiet_day_that_was_called_unusual(tmp_path):
    days = [*[(40, 1200, 12)] * 8, (40, 120, 12)]
    frames = [counts(day, date=f"2026-03-0{number}") for number, day in enumerate(days, start=1)]
    together(*frames).to_csv(tmp_path / "days.csv", index=False)
    stored = stored_as_by_0_2(tmp_path, tmp_path / "days.csv", by="date")
    stored["series"]["unusual"] = [8]
    result = verify(tmp_path, stored, tmp_path / "days.csv")
    assert result.returncode == 0
    assert "series" in result.stdout


def test_dates_that_were_taken_for_text(tmp_path):
    frames = [counts((40, 1200, 12), date=f"{month} 2026") for month in ("Jan", "Feb", "Mar")]
    together(*frames).to_csv(tmp_path / "months.csv", index=False)
    stored = stored_as_by_0_2(tmp_path, tmp_path / "months.csv", by="date")
    assert stored["series"]["order"] == "dates"
    result = verify(tmp_path, stored | {"series": None}, tmp_path / "months.csv")
    assert result.returncode == 0
    assert "series" in result.stdout


def test_tuned_dates_that_were_in_alphabetical_order(tmp_path):
    frames = [counts((40, 1200, 12), date=f"{month} 2026") for month in ("Feb", "Jan", "Mar")]
    together(*frames).to_csv(tmp_path / "months.csv", index=False)
    stored = stored_as_by_0_2(tmp_path, tmp_path / "months.csv", tune="date")
    assert stored["tuning"]["candidates"] == [1, 0, 2]
    stored["tuning"] |= {"candidates": [0, 1, 2], "best": 0, "edges": []}
    result = verify(tmp_path, stored, tmp_path / "months.csv")
    assert result.returncode == 0
    assert "tuning" in result.stdout


def test_age_bands_that_were_taken_for_numbers(tmp_path):
    frames = [counts((40, 1200, 12), age=band) for band in ("0_4", "5_9", "10_14")]
    together(*frames).to_csv(tmp_path / "ages.csv", index=False)
    stored = stored_as_by_0_2(tmp_path, tmp_path / "ages.csv", by="age")
    stored["series"] = {
        "column": "age",
        "order": "numbers",
        "settings": [0, 2, 1],
        "unusual": [],
        "median_relative_error": 0.01,
    }
    result = verify(tmp_path, stored, tmp_path / "ages.csv")
    assert result.returncode == 0
    assert "series" in result.stdout
