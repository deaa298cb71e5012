"""Parts that have an order, since their `--by` values are all dates or all numbers."""

import datetime
import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from statistics import median
from typing import Literal

from reporter.analysis.figures.identity import SWEPT_FIELDS
from reporter.analysis.figures.setting import Setting, grouped, private_indices
from reporter.analysis.findings.usual_errors import usual_errors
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


def parse_date(value: str) -> datetime.datetime | None:
    """The time that an ISO date or month stands for, without its zone. None for other text."""
    spellings = [value]
    if "-" in value:
        spellings.append(f"{value}-01")  # a month starts on its first day
    for text in spellings:
        with suppress(ValueError):
            return datetime.datetime.fromisoformat(text).replace(tzinfo=None)
    return None


def position(value: str, order: Order) -> float | None:
    """Where a label lies on an axis: the number, or the days since the year 1."""
    if order == "dates":
        time = parse_date(value)
        if time is None:
            return None
        return (time - datetime.datetime.min) / _DAY
    with suppress(ValueError):
        number = float(value)
        if math.isfinite(number):
            return number
    return None


def order_of(values: Iterable[str]) -> Order | None:
    """Whether the labels are all dates, all numbers, or neither."""
    distinct = set(values)
    orders: tuple[Order, ...] = ("dates", "numbers")
    for order in orders:
        if all(position(value, order) is not None for value in distinct):
            return order
    return None


def find_series(settings: Sequence[Setting], focus: int, parts: Sequence[int]) -> Series | None:
    """The series through the focus, along the first column of dates, or else of numbers."""
    first_of_order: dict[Order, Series] = {}
    for column in settings[focus].subgroup:
        key = _series_key(settings[focus], column)
        line = [index for index in parts if _series_key(settings[index], column) == key]
        order = order_of(settings[index].by[column] for index in line)
        if len(line) > 1 and order:
            first_of_order.setdefault(order, _series(settings, column, order, line))
    return first_of_order.get("dates") or first_of_order.get("numbers")


def dated_series(settings: Sequence[Setting]) -> list[Series]:
    """Every series of dates, in every table and at every budget."""
    found = []
    columns = dict.fromkeys(chain.from_iterable(setting.subgroup for setting in settings))
    for column in columns:
        indices = [index for index in private_indices(settings) if column in settings[index].by]
        if order_of(settings[index].by[column] for index in indices) == "dates":
            for line in _lines_along(settings, indices, column):
                found.append(_series(settings, column, "dates", line))
    return found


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


def _series(settings: Sequence[Setting], column: str, order: Order, line: list[int]) -> Series:
    line = sorted(line, key=lambda index: position(settings[index].by[column], order) or 0)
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
