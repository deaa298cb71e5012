"""Findings and labels that could be worded wrongly of an input, on tables counted by hand."""

import pandas as pd
import pytest

import reporter
from reporter.narrative.guide import guide_view, size_class_of
from tests.makers import answers, together
from tests.render.inputs import counts


def only_setting(frame, **options):
    [setting] = reporter.analyze(frame, **options).report.settings
    return setting


def rows_of(frame, **options):
    return guide_view(only_setting(frame, **options), public=False).rows


@pytest.mark.parametrize(
    ("last_day", "is_unusual"),
    [
        ((40, 120, 12), False),  # quiet, with the same noise
        ((40, 9000, 90), False),  # busy, with the same relative error
        ((40, 120, 60), True),
        ((40, 1200, 60), True),
    ],
)
def test_a_date_is_compared_with_counts_of_its_size(last_day, is_unusual):
    days = [*[(40, 1200, 12)] * 8, last_day]
    frames = [counts(day, date=f"2026-03-0{number}") for number, day in enumerate(days, start=1)]
    series = reporter.analyze(together(*frames), by="date").report.series
    assert series.unusual == ((8,) if is_unusual else ())
    assert series.usual_errors == ((12,) if is_unusual else ())


@pytest.mark.parametrize(
    ("published", "factor"),
    [
        (lambda true: true / 1000, 0.001),
        (lambda true: true * 2, 2),
        (lambda true: true + 500, None),
        (lambda true: true * 1.05, None),  # within the tolerance
    ],
)
def test_only_a_constant_factor_is_named(published, factor):
    true = list(range(10, 410, 10))
    setting = only_setting(answers(true, list(map(published, true)), scale=10**6))
    assert setting.constant_factor == pytest.approx(factor)


def test_a_row_shows_the_share_that_decides_its_rating():
    frame = counts((89, 2000, 2), (11, 2000, "900"), (73, 120, 2), (27, 120, "20"))
    shown = [(row.rating, row.figures.roughly_within.hits) for row in rows_of(frame)]
    assert shown == [("unreliable", 89), ("rough", 100)]


def test_a_label_starts_at_the_threshold_and_is_open_beyond_the_records():
    frame = counts((20, 95, "1"), (20, 50, None), (20, 100_000, "1"), scale=100_000)
    [largest], [smallest] = (row.sizes for row in rows_of(frame, release={"threshold": 90}))
    assert (smallest.low, smallest.last, smallest.is_open) == (90, 99, False)
    assert (largest.low, largest.is_open) == (100_000, True)


def test_no_class_of_true_counts_exceeds_the_records():
    setting = only_setting(counts((20, 100_000, 1), scale=250_000))
    assert size_class_of(100_000, [setting]) == (100_000, 250_000)


def test_a_range_of_means_is_not_of_whole_numbers():
    frame = pd.DataFrame({"site": range(20), "true_hours": 6.6, "noisy_hours": 6.7})
    [row] = rows_of(frame, scale=1000, measure={"hours": "mean"})
    [sizes] = row.sizes
    assert (sizes.case, sizes.low, sizes.high) == ("fractional", 5, 7)


def kept(release, truth, **derivations):
    columns = ["area", "age", "count"]
    frames = pd.DataFrame(release, columns=columns), pd.DataFrame(truth, columns=columns)
    [ranking] = reporter.analyze(*frames, scale="sum", **derivations).report.rankings
    return ranking.kept


@pytest.mark.parametrize("table", [None, "Areas"])
def test_a_group_that_was_not_published_does_not_rank(table):
    truth = [("a", "young", 40), ("b", "old", 30), ("c", "old", 20)]
    totals = [{"name": "Areas", "keys": ["area"]}]
    rankings = [{"name": "Top", "top": 2, "table": table}]
    assert kept([("b", "old", 31)], truth, totals=totals, rankings=rankings) == 1


def test_a_share_of_an_empty_area_ranks_as_it_was_published():
    truth = [("a", "young", 50), ("a", "old", 50), ("b", "young", 10), ("b", "old", 90)]
    shares = [{"name": "Young", "keys": ["area"], "of": {"age": "young"}}]
    rankings = [{"name": "Top", "top": 1, "table": "Young"}]
    assert kept([*truth, ("z", "young", 2)], truth, shares=shares, rankings=rankings) == 0
