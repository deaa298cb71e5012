"""Reads a column of labels as dates, such as 2025-12-27, 27.12.2025, Sep 2025 or 2024Q1.

dateutil finds a date in almost any text, even in "7" or "5-9". So it is only given labels that
have the shape of a date, with a year and a month.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Literal

from reporter.ingest.vocabulary.labels import FAILED_LOOKUP

FirstNumber = Literal["day", "month"]  # what the 3 stands for in 3/4/2025

_NEW_YEAR = datetime(2000, 1, 1)  # supplies the day that "Sep 2025" lacks
_BLANK = re.compile(rf"(NaT|NA|None)?$|{FAILED_LOOKUP}")
_YEAR = r"(?:19|20)\d\d"
_TIME = r"(?:,? \d\d?:\d\d.*)?"
_QUARTERS = (
    re.compile(rf"(?P<year>{_YEAR})[-/ ]?Q(?P<quarter>[1-4])", re.IGNORECASE),
    re.compile(rf"Q(?P<quarter>[1-4])[-/ ]?(?P<year>{_YEAR})", re.IGNORECASE),
)
# A year of two digits needs slashes, since 1.2.10 is as likely to be a version or a code.
_YEAR_LAST = re.compile(rf"(?P<first>\d\d?)(?:([-/.]) ?\d\d?\2 ?{_YEAR}|/\d\d?/\d\d){_TIME}")
_YEAR_FIRST = re.compile(rf"{_YEAR}([-/.])(?P<month>\d\d?)\1\d\d?{_TIME}")
_MONTH_AND_YEAR = re.compile(rf"(?P<month>\d\d?)/{_YEAR}")
_WITH_MONTH_NAME = re.compile(rf".*(?<!\d){_YEAR}(?!\d).*|\d\d?-[A-Za-z]{{3}}-\d\d")


@dataclass(frozen=True)
class DateColumn:
    """The dates that the labels of one column stand for."""

    times: dict[str, datetime]  # the start of each label's period; blank labels are left out
    guess: FirstNumber | None  # what was taken to come first, if the labels do not tell


def read_dates(labels: Iterable[str]) -> DateColumn | None:
    """The column's dates. None unless every label is a date or is blank, and some are dates."""
    filled = {label for label in labels if not is_blank(label)}
    day_first = _times(filled, "day")
    month_first = _times(filled, "month")
    if not day_first or not month_first or day_first == month_first:
        times = day_first or month_first
        return DateColumn(times, guess=None) if times else None
    # Slashes are the custom where the month comes first, and dots or dashes where the day does.
    if any("/" in label for label in filled):
        return DateColumn(month_first, guess="month")
    return DateColumn(day_first, guess="day")


def is_blank(label: str) -> bool:
    """Whether a label is empty, or is what programs write for a missing date."""
    return bool(_BLANK.match(label))


def iso_date(label: str) -> datetime | None:
    """The time that an ISO date or month stands for, without its zone. None for other text."""
    spellings = [label]
    if "-" in label:
        spellings.append(f"{label}-01")  # a month starts on its first day
    for text in spellings:
        with suppress(ValueError):
            return datetime.fromisoformat(text).replace(tzinfo=None)
    return None


def _times(labels: Iterable[str], first: FirstNumber) -> dict[str, datetime]:
    """The time of every label, or of none if any is no date when read in this way."""
    times = {}
    for label in labels:
        time = iso_date(label) or _quarter(label) or _written_date(label, first)
        if time is None:
            return {}
        times[label] = time
    return times


def _quarter(label: str) -> datetime | None:
    for pattern in _QUARTERS:
        if match := pattern.fullmatch(label):
            return datetime(int(match["year"]), 3 * int(match["quarter"]) - 2, 1)
    return None


def _written_date(label: str, first: FirstNumber) -> datetime | None:
    """The time of a date as people write it, in numbers or with the English name of its month."""
    # Where one order fails, dateutil tries another in silence, so what it found is checked.
    if match := _YEAR_LAST.fullmatch(label):
        time = _parse(label.replace(". ", "."), is_day_first=first == "day")
        return time if time and getattr(time, first) == int(match["first"]) else None
    if match := _YEAR_FIRST.fullmatch(label) or _MONTH_AND_YEAR.fullmatch(label):
        time = _parse(label)
        return time if time and time.month == int(match["month"]) else None
    if _WITH_MONTH_NAME.fullmatch(label) and _names_one_month(label):
        return _parse(label)
    return None


def _names_one_month(label: str) -> bool:
    from dateutil.parser import parserinfo  # most inputs never need it

    names = parserinfo()
    return sum(names.month(word) is not None for word in re.findall("[A-Za-z]+", label)) == 1


@lru_cache(maxsize=10_000)
def _parse(label: str, *, is_day_first: bool = False) -> datetime | None:
    from dateutil.parser import parse

    with suppress(ValueError, OverflowError):
        time: datetime = parse(label, default=_NEW_YEAR, dayfirst=is_day_first, ignoretz=True)
        return time
    return None
