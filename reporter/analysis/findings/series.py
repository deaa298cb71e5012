"""Parts that have an order, since their `--by` values are all dates or all numbers."""

import datetime
import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import median
from typing import Literal

from reporter.analysis.figures.identity import SWEPT_FIELDS
from reporter.analysis.figures.setting import Setting, grouped, private_indices

Order = Literal["dates", "numbers"]

FEWEST_DATES = 8
UNUSUAL = 3  # times the median
_DAY = datetime.timedelta(days=1)


@dataclass(frozen=True)
class Series:
    column: str
    order: Order
    settings: tuple[int, ...]  # in that order
    unusual: tuple[int, ...]
    median_relative_error: float | None


def moment(value: str) -> datetime.datetime | None:
    for text in (value, f"{value}-01") if "-" in value else (value,):  # the second for a month
        with suppress(ValueError):
            return datetime.datetime.fromisoformat(text).replace(tzinfo=None)
    return None


def position(value: str, order: Order) -> float | None:
    """On an axis: the number, or the days since the year 1."""
    if order == "dates":
        time = moment(value)
        return (time - datetime.datetime.min) / _DAY if time else None
    with suppress(ValueError):
        return float(value) if math.isfinite(float(value)) else None
    return None


def order_of(values: Iterable[str]) -> Order | None:
    distinct = set(values)
    orders: tuple[Order, ...] = ("dates", "numbers")
    return next((o for o in orders if all(position(v, o) is not None for v in distinct)), None)


def find_series(settings: Sequence[Setting], focus: int, parts: Sequence[int]) -> Series | None:
    """Through the focus, along the first column of dates, or else of numbers."""
    found = []
    for column in settings[focus].subgroup:
        line = [i for i in parts if _rest(settings[i], column) == _rest(settings[focus], column)]
        if len(line) > 1 and (order := order_of(settings[index].by[column] for index in line)):
            found.append(_series(settings, column, order, line))
    return min(found, key=lambda series: series.order, default=None)


def dated_series(settings: Sequence[Setting]) -> list[Series]:
    """All of them, in every table and at every budget."""
    found = []
    for column in dict.fromkeys(column for setting in settings for column in setting.subgroup):
        own = [index for index in private_indices(settings) if column in settings[index].by]
        if order_of(settings[index].by[column] for index in own) != "dates":
            continue
        for line in grouped(own, lambda i, name=column: _rest(settings[i], name)).values():  # type: ignore[misc]
            is_sweep = len({settings[index].by[column] for index in line}) < len(line)
            apart = grouped(line, lambda index: settings[index].key_without("by"))
            for one in apart.values() if is_sweep else [line]:
                found.append(_series(settings, column, "dates", one))
    return found


def _rest(setting: Setting, column: str) -> object:
    others = tuple(item for item in setting.by.items() if item[0] != column)
    return others, setting.key_without("by", "delta", *SWEPT_FIELDS)


def _series(settings: Sequence[Setting], column: str, order: Order, line: list[int]) -> Series:
    line = sorted(line, key=lambda index: position(settings[index].by[column], order) or 0)
    errors = {i: error for i in line if (error := settings[i].relative_error) is not None}
    usual = median(errors.values()) if errors else None
    is_tested = order == "dates" and len(errors) >= FEWEST_DATES
    unusual = (i for i, error in errors.items() if is_tested and error > UNUSUAL * (usual or 0))
    return Series(column, order, tuple(line), tuple(unusual), usual)
