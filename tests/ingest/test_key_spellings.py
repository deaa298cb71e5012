"""One key, written by two programs."""

import datetime
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pytest

from tests.ingest.helpers import errors, inferred, read, refusal, write

DAYS = ["2026-03-01", "2026-03-02"]
HOURS = ["2026-03-01 10:00:00", "2026-03-01 11:00:00"]
LONG = ["12345678901234561", "12345678901234562"]
SPELLINGS = [
    ([f"{day}T00:00:00.000Z" for day in DAYS], DAYS, "times"),
    ([f"{hour} UTC" for hour in HOURS], [f"{hour}+00:00" for hour in HOURS], "times"),
    (["2026-03-01T11:00:00.000+01:00", "2026-03-01T12:00:00.000+01:00"], HOURS, "times"),
    (
        pa.array(pd.to_datetime(HOURS, utc=True)),
        [f"{h.replace(' ', 'T')}Z" for h in HOURS],
        "times",
    ),
    (["2026-01", "2026-02"], ["2026-01-01", "2026-02-01"], "months"),
    (["2026Q1", "2026Q4"], ["2026-01-01 00:00:00", "2026-10-01 00:00:00"], "quarters"),
    (["2026Q1", "2026Q4"], ["2026-Q1", "2026 Q4"], "quarters"),
    (["2025-01-01", "2026-01-01"], pa.array([2025, 2026]), "years"),
    (["50000", "100000"], ["50000", "1e+05"], "numbers"),
    (["0.30000000000000004", "0.3333333333333333"], ["0.3", "0.333333333333333"], "numbers"),
    (pa.array(map(Decimal, LONG), pa.decimal128(38, 2)), LONG, "numbers"),
    (["TRUE", "FALSE"], ["True", "False"], "true or false"),
    (pa.array([True, False]), ["TRUE", "FALSE"], "true or false"),
    (pa.array(["a", None]), ["a", "NA"], "NA for an empty key"),
    (["NA", "\\N"], ["NA", ""], "\\N for an empty key"),
]


def counts(name, keys, values):
    """A table of counts: in Arrow for typed keys, otherwise a CSV file."""
    if isinstance(keys, pa.Array):
        return pa.table({"k": keys, "count": values})
    rows = "".join(f"{key},{value}\n" for key, value in zip(keys, values, strict=True))
    return write(name, "k,count\n" + rows)


def joined(ours, theirs, **options):
    """The report on two counts, whose keys the release and the truth each spell their way."""
    release, truth = counts("r.csv", ours, [102, 504]), counts("t.csv", theirs, [100, 500])
    return read(release, truth=truth, scale=999, **options)


@pytest.mark.parametrize(("ours", "theirs", "how"), SPELLINGS)
def test_a_key_matches_either_way_round(ours, theirs, how):
    for report in (joined(ours, theirs), joined(theirs, ours)):
        assert errors(report) == [[(2 + 4) / 2]]
        assert inferred(report)["key"] == f"k, matched as {how}"


@pytest.mark.parametrize(("ours", "theirs"), [("1e3", "1000"), ("1.10", "1.1"), ("NA", "\\N")])
def test_names_stay_names(ours, theirs):
    assert errors(joined(["a", ours], ["a", theirs])) == [[(2 + 504 + 500) / 3]]


def test_na_is_no_null_where_it_has_a_match():
    assert errors(joined(["NA", ""], ["NA", "b"])) == [[(2 + 504 + 500) / 3]]


def test_a_month_is_not_its_first_day():
    release = counts("r.csv", ["2026-03", "2026-04"], [1, 2])
    assert "No key" in refusal(release, truth=counts("t.csv", DAYS, [1, 2]), scale=9)


def test_an_exponent_far_down_is_found():
    keys = [str(key) for key in range(98_000, 100_001)]
    truth = counts("t.csv", [*keys[:-1], "1e+05"], [5] * len(keys))
    assert errors(read(counts("r.csv", keys, [6] * len(keys)), truth=truth, scale=9)) == [[1]]


def test_each_trial_may_have_its_own_spelling_but_not_two():
    write("run1.csv", "k,count\ntrue,6\n")
    write("run2.csv", "k,count\nTRUE,8\n")
    truth = write("t.csv", "k,count\ntrue,5\nfalse,0\n")
    assert errors(read("run*.csv", truth=truth, scale=9)) == [[1 / 2, 3 / 2]]
    write("run1_more.csv", "k,count\nTRUE,8\n")
    assert "twice" in refusal("run*.csv", truth=truth, scale=9)


@pytest.mark.parametrize(
    "make",
    [
        datetime.date.fromisoformat,
        datetime.datetime.fromisoformat,
        lambda day: datetime.datetime.fromisoformat(day).replace(tzinfo=datetime.UTC),
        pd.Timestamp,
        lambda day: pd.Timestamp(day, tz="UTC"),
        lambda day: pd.Period(day, "D"),
    ],
)
def test_dates_inside_printed_tuples(make):
    pd.DataFrame({"key": [(make(day), "a") for day in DAYS], "count": 7}).to_csv("r.csv")
    truth = pd.DataFrame({"day": DAYS, "group": "a", "count": [5, 3]})
    assert errors(read("r.csv", truth=truth, scale=9)) == [[3]]
