"""Which `--by` labels are dates, and what follows from it."""

from datetime import datetime

import pytest

import reporter
from reporter.analysis.findings.dates import read_dates
from reporter.analysis.findings.tuning import in_order
from reporter.review.pairing import find_partners
from tests.makers import together
from tests.render.inputs import counts


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        *((label, (2025, 12, 27)) for label in ("2025-12-27", "12/27/2025", "27/12/2025")),
        *((label, (2025, 12, 27)) for label in ("27.12.2025", "27. 12. 2025", "12/27/25")),
        *((label, (2025, 12, 27)) for label in ("2025/12/27", "Dec 27, 2025", "27-Dec-25")),
        *((label, (2025, 9, 1)) for label in ("Sep 2025", "September 2025", "2025-09", "9/2025")),
        *((label, (2024, 7, 1)) for label in ("2024Q3", "2024-Q3", "Q3 2024")),
        ("12/27/2025 1:30 PM", (2025, 12, 27, 13, 30)),
    ],
)
def test_spellings(label, expected):
    dates = read_dates([label])
    assert (dates.times, dates.guess) == ({label: datetime(*expected)}, None)


@pytest.mark.parametrize(
    "label",
    [
        *("May", "7", "5-9", "18-24", "2025", "1.2.10", "May 5", "2019/20", "2024Q5", "", "NA"),
        *("13/13/2025", "2/30/2025", "2025/27/12", "Jan-Mar 2025", "May Street 2025", "1 of 2025"),
    ],
)
def test_other_labels_are_no_dates(label):
    assert read_dates([label]) is None


@pytest.mark.parametrize(
    ("labels", "month", "guess"),
    [
        (["3/4/2025", "13/4/2025"], 4, None),
        (["3/4/2025", "3/14/2025"], 3, None),
        (["3/4/2025", "3/5/2025"], 3, "month"),
        (["3.4.2025", "3.5.2025"], 4, "day"),
        (["1/1/2024", "1/1/2025"], 1, None),
    ],
)
def test_the_whole_column_tells_day_from_month(labels, month, guess):
    dates = read_dates(labels)
    assert (dates.times[labels[0]].month, dates.guess) == (month, guess)


def test_a_column_in_both_orders_is_not_of_dates():
    assert read_dates(["13/4/2025", "4/13/2025"]) is None


def test_candidates_are_sorted_as_one_column():
    expected = ["2/1/2025", "13/1/2025", "1/2/2025", ""]
    assert in_order(sorted(expected)) == expected


def test_age_bands_are_not_numbers():
    def series_of(labels):
        frames = [counts((40, 1200, 12), age=label) for label in labels]
        return reporter.analyze(together(*frames), by="age").report.series

    assert series_of(["4", "59", "1014"]).order == "numbers"
    assert series_of(["0_4", "5_9", "10_14"]) is None


def report_of(errors):
    """A report with this error on each date."""
    frames = [counts((40, 1200, error), date=date) for date, error in errors.items()]
    return reporter.analyze(together(*frames), by="date").report


def test_a_blank_date_does_not_hide_a_broken_day():
    days = [f"{day}.12.2025" for day in range(8, 17)]
    report = report_of(dict.fromkeys([*days, ""], 12) | {days[3]: 600})
    assert [report.settings[index].by["date"] for index in report.series.settings] == days
    assert report.series.unusual == (report.series.settings[3],)
    assert "unusual_part" in [warning.code for warning in report.warnings]


def test_a_new_date_is_compared_with_the_earlier_dates_but_not_with_a_blank():
    before = report_of({"Sep 2025": 12, "Oct 2025": 12, "": 12}).settings
    now = report_of({"Nov 2025": 12}).settings
    partners = {before[index].by["date"] for index in find_partners(now, before)[0]}
    assert partners == {"Sep 2025", "Oct 2025"}


def test_each_date_is_compared_with_a_release_that_had_no_dates(tmp_path):
    approved = reporter.build(counts((40, 1200, 12)), tmp_path / "approved", formats="json")
    days = together(*(counts((40, 1200, error), date=f"2026-03-0{error}") for error in (3, 9)))
    options = {"by": "date", "previous": approved.paths["json"], "formats": "json"}
    today = reporter.build(days, tmp_path / "today", **options).paths["json"]
    changes = reporter.analyze(today).report.previous.changes
    found = {change.setting: (change.ratio, change.previous_dates) for change in changes}
    assert found == {0: (pytest.approx(3 / 12), None), 1: (pytest.approx(9 / 12), None)}
