"""Criteria on selections of groups: their edges, their slips, and what they cost."""

import datetime
import re

import duckdb
import pandas as pd
import pytest

import reporter
from tests.makers import codes, together
from tests.release.helpers import (
    TRACTS,
    TRUE_STATES,
    TRUE_TRACTS,
    off_by,
    refusal,
    report_of,
    states,
    tracts,
    two_tables,
)


def worst(release, truth, **rule):
    """The worst judgement that a single criterion gives."""
    return report_of(release, truth, criteria=[rule]).review.criteria[0].worst


@pytest.mark.parametrize(
    ("where", "answers"),
    [
        ({"true_count": {"min": 100, "max": 200}}, 4),
        ({"true_count": {"min": 100.5, "max": 199.5}}, 1),
        ({"published_count": {"max": 150}}, 2),
        ({"true_count": {"max": 150}, "released": True}, 2),
    ],
)
def test_both_ends_of_a_range_are_included(where, answers):
    assert worst(TRACTS[:-1], TRUE_TRACTS, metric="answers", min=0.0, where=where).value == answers


def test_a_selection_of_nothing_is_inconclusive():
    found = worst(TRACTS, TRUE_TRACTS, metric="rmse", max=9.0, where={"true_count": {"min": 301}})
    assert (found.verdict, found.grounds) == ("inconclusive", "no_groups")


def test_trials_pass_on_their_own_also_in_a_size_class():
    release = together(*(off_by(TRUE_STATES, [e, 50], trial=e) for e in (1, 2, 3, 8)))
    found = worst(release, TRUE_STATES, metric="bias", max=3.0, where={"size_class": 100})
    assert (found.verdict, found.value, found.trials_passing) == ("fail", 3.5, 3)


def test_a_total_of_counts_without_noise_proves_nothing():
    truth = tracts(*range(100, 140))
    report = report_of(
        truth,
        truth,
        totals=[{"name": "All", "keys": []}],
        criteria=[{"metric": "max_abs_error", "max": 1.0, "where": {"table": "All"}}],
    )
    assert report.review.criteria[0].worst.grounds == "no_noise"


@pytest.mark.parametrize(("largest_dropped", "warns"), [(179, False), (180, True)])
def test_a_threshold_excuses_drops_below_twice_its_size(largest_dropped, warns):
    truth = states(500, 600, 10, largest_dropped)
    report = report_of(off_by(truth[:2], 1), truth, release={"threshold": 90})
    assert ("dropped_groups" in codes(report)) == warns


@pytest.mark.parametrize(("days", "unusual"), [(8, ["2026-01-03"]), (7, [])])
def test_an_unusual_day_among_eight(days, unusual):
    dates = [datetime.date(2026, 1, day + 1) for day in range(days)]
    truth = pd.DataFrame({"day": dates, "page": "home", "count": 100})
    release = off_by(truth, [2, 1, 7, 2, 2, 2, 6, 2][:days]).iloc[::-1]
    report = report_of(release, truth, by="day")
    named = [setting.by["day"] for setting in report.settings]
    assert [named[at] for at in report.series.settings] == list(map(str, dates))
    assert [named[at] for at in report.series.unusual] == unusual
    assert ("unusual_part" in codes(report)) == bool(unusual)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"where": {"table": "Tract"}}, "there is no table 'Tract'. Did you mean 'Tracts'?"),
        ({"where": {"tabel": "Tracts"}}, "Did you mean 'table'?"),
        ({"where": {"measure": "cost"}}, "there is no measure 'cost'"),
        ({"where": {"kind": "counts"}}, "Did you mean 'count'?"),
        ({"where": {"true_counts": {"min": 1}}}, "Did you mean 'true_count'?"),
        ({"where": {"true_count": {"minimum": 1}}}, "Did you mean 'min'?"),
        ({"where": {"true_count": 100}}, "where.true_count is a range"),
        ({"where": {"true_count": {"min": 9, "max": 1}}}, "min is above max"),
        ({"where": {"true_count": {"min": "100"}}}, "where.true_count.min is '100'"),
        ({"where": {"released": "yes"}}, "released = true"),
        ({"where": {"released": False}}, "can only be true"),
        ({"where": {"release": True}}, "Did you mean 'released'?"),
        ({"where": {"released": True, "size_class": 10}, "metric": "bias"}, "both select"),
        ({"where": {"released": True}, "metric": "trusted_from"}, "figure of a whole setting"),
        ({"tolerance": 0.5}, "only within_tolerance_share has a tolerance"),
    ],
)
def test_a_wrong_selection_is_named(rule, message):
    criteria = [{"metric": "rmse", "max": 1.0} | rule]
    assert message in refusal(tables=two_tables(), criteria=criteria)


@pytest.mark.parametrize(
    "options", [{}, {"show_queries": True}, {"totals": [{"name": "All", "keys": []}]}], ids=str
)
def test_more_criteria_read_the_files_no_more_often(monkeypatch, options):
    TRACTS.to_csv("release.csv", index=False)
    TRUE_TRACTS.to_csv("true.csv", index=False)
    queries, execute = [], duckdb.DuckDBPyConnection.execute

    def noted(connection, query):
        queries.append(query)
        return execute(connection, query)

    def scans(count):
        queries.clear()
        criteria = [
            {"metric": "rmse", "max": 1.0, "where": {"true_count": {"min": size}}}
            for size in range(count)
        ]
        reporter.analyze("release.csv", "true.csv", scale="sum", criteria=criteria, **options)
        return len(re.findall(r"read_csv\(", "".join(queries)))

    monkeypatch.setattr(duckdb.DuckDBPyConnection, "execute", noted)
    assert 0 < scans(6) <= scans(0)
