"""Parts that have an order, since their `--by` values are all dates or all numbers."""

import datetime
import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from statistics import median
from typing import Literal

from reporter.analysis.figures.identity import SWEPT_FIELDS
from reporter.analysis.figures.setting import Setting, grouped, private_indices
from reporter.analysis.findings.dates import DateColumn, read_dates
from reporter.analysis.findings.usual_errors import usual_errors
from reporter.ingest.vocabulary.numerals import plain_float
from reporter.levels import round_float_noise

Order = Literal["dates", "numbers"]

FEWEST_DATES = 8  # for any of them to be called unusual
UNUSUAL = 3  # times the usual error of counts of the same size
_DAY = datetime.timedelta(days=1)


@dataclass(frozen=True)
class Series:
    """Settings that differ in one `--by` column of dates or numbers, in the order of its values."""

    column: str
    order: Order
    settings: tuple[int, ...]
    unusual: tuple[int, ...]  # the dates whose error is far above the usual one for their sizes
    median_relative_error: float | None
    usual_errors: tuple[float, ...] = ()  # for each unusual date, that usual mean absolute error


def positions(values: Iterable[str], order: Order) -> dict[str, float]:
    """Where a column's labels lie on an axis: the numbers, or the days since the year 1.

    Labels that have no place there are left out.
    """
    if order == "dates":
        return _days(read_dates(values))
    numbers = {}
    for value in values:
        with suppress(ValueError):
            number = plain_float(value)  # an age band such as 18_24 is no number
            if math.isfinite(number):
                numbers[value] = number
    return numbers


def position(value: str, order: Order) -> float | None:
    """Where a label lies that has no column to be read with."""
    return positions([value], order).get(value)


def order_of(values: Iterable[str]) -> Order | None:
    """Whether the labels are all dates, apart from blank ones; all numbers; or neither."""
    distinct = set(values)
    if read_dates(distinct):
        return "dates"
    if len(positions(distinct, "numbers")) == len(distinct):
        return "numbers"
    return None


def dates_along(settings: Sequence[Setting], column: str, line: Sequence[int]) -> DateColumn | None:
    """The dates of a line of settings. The rest of the column helps to tell day from month."""
    whole_column = read_dates(setting.by[column] for setting in settings if column in setting.by)
    return whole_column or read_dates(settings[index].by[column] for index in line)


def positions_along(
    settings: Sequence[Setting], column: str, order: Order, line: Sequence[int]
) -> dict[str, float]:
    """Where the labels of a line of settings lie on its axis."""
    if order == "dates":
        return _days(dates_along(settings, column, line))
    return positions((settings[index].by[column] for index in line), order)


def find_series(
    settings: Sequence[Setting],
    focus: int,
    parts: Sequence[int],
    find_order: Callable[[Iterable[str]], Order | None] = order_of,
) -> Series | None:
    """The series through the focus, along the first column of dates, or else of numbers."""
    first_of_order: dict[Order, Series] = {}
    for column in settings[focus].subgroup:
        key = _series_key(settings[focus], column)
        line = [index for index in parts if _series_key(settings[index], column) == key]
        order = find_order(settings[index].by[column] for index in line)
        if len(line) > 1 and order:
            places = positions_along(settings, column, order, line)
            series = _series(settings, column, order, line, places)
            if len(series.settings) > 1:
                first_of_order.setdefault(order, series)
    return first_of_order.get("dates") or first_of_order.get("numbers")


def dated_series(settings: Sequence[Setting]) -> list[Series]:
    """Every series of dates, in every table and at every budget."""
    found = []
    columns = dict.fromkeys(chain.from_iterable(setting.subgroup for setting in settings))
    for column in columns:
        indices = [index for index in private_indices(settings) if column in settings[index].by]
        if places := positions_along(settings, column, "dates", indices):
            for line in _lines_along(settings, indices, column):
                found.append(_series(settings, column, "dates", line, places))
    return found


def _days(dates: DateColumn | None) -> dict[str, float]:
    if dates is None:
        return {}
    return {label: (time - datetime.datetime.min) / _DAY for label, time in dates.times.items()}


def _lines_along(
    settings: Sequence[Setting], indices: Sequence[int], column: str
) -> Iterator[list[int]]:
    """The settings of each series. Scale and budget may follow the date, unless they are swept."""
    for line in grouped(indices, lambda index: _series_key(settings[index], column)).values():
        repeats_dates = len({settings[index].by[column] for index in line}) < len(line)
        if repeats_dates:
            yield from grouped(line, lambda index: settings[index].key_without("by")).values()
        else:
            yield line


def _series_key(setting: Setting, column: str) -> Hashable:
    """A key that is equal for settings that differ only in `column`, scale and budget."""
    others = tuple((name, value) for name, value in setting.by.items() if name != column)
    return others, setting.key_without("by", "delta", *SWEPT_FIELDS)


def _series(
    settings: Sequence[Setting],
    column: str,
    order: Order,
    line: list[int],
    places: Mapping[str, float],
) -> Series:
    """The series of those settings of `line` whose labels have a place: not a blank date."""
    line = [index for index in line if settings[index].by[column] in places]
    line.sort(key=lambda index: places[settings[index].by[column]])
    errors = {}
    for index in line:
        error = settings[index].relative_error
        if error is not None:
            errors[index] = error
    if not errors:
        return Series(column, order, tuple(line), unusual=(), median_relative_error=None)
    unusual = {}
    if order == "dates" and len(errors) >= FEWEST_DATES:
        usual = usual_errors([settings[index] for index in errors])
        for index, usual_error in zip(errors, usual, strict=True):
            if settings[index].abs_error > round_float_noise(UNUSUAL * usual_error):
                unusual[index] = usual_error
    median_error = median(errors.values())
    return Series(column, order, tuple(line), tuple(unusual), median_error, tuple(unusual.values()))
