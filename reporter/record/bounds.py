"""Finds values that no report can hold, though each has the right type."""

import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass
from functools import cache

from reporter.analysis.figures.figure import Figure
from reporter.analysis.figures.guide import GuideRow, PublishedStep
from reporter.analysis.figures.metric import MetricResult
from reporter.analysis.figures.setting import Setting
from reporter.record.report import Report
from reporter.signs import SIGNED

# All that a new edition takes from a stored report. The findings are made afresh.
_KEPT = ("focus", "settings", "previous", "inputs", "rankings")
_ABOVE_ZERO = (
    "scale",
    "previous_scale",
    "trials",
    "answers",
    "top",
    "epsilon",
    "rho",
    "trusted_from",
)
_SQUARED = ("rmse", "bias", "standard_error")  # the findings square these
_LARGEST_SQUARED = math.sqrt(sys.float_info.max)
_INDICES = ("focus", "setting", "settings", "only_now")  # into the report's settings
# A criterion may select any range of groups, and so none at all.
_UNBOUNDED = ((MetricResult, "question"), (MetricResult, "answers"))


@dataclass(frozen=True)
class _StoredNumber:
    """One number of a report, and the field that holds it."""

    path: str  # as in "settings.3.guide.0.margin"
    field: str
    value: float
    is_signed: bool


def impossibilities(report: Report) -> Iterator[str]:
    """A phrase for each value of a stored report that cannot be right."""
    for name in _KEPT:
        for number in _numbers_in(getattr(report, name), name, name, is_signed=False):
            if requirement := _broken_requirement(number, len(report.settings)):
                yield f"{number.path} is {number.value}, but must be {requirement}"
    for index, setting in enumerate(report.settings):
        for contradiction in _contradictions(setting):
            yield f"settings.{index}: {contradiction}"


def _numbers_in(
    value: object, path: str, field: str, *, is_signed: bool
) -> Iterator[_StoredNumber]:
    if isinstance(value, int | float):
        yield _StoredNumber(path, field, value, is_signed)
    elif isinstance(value, tuple):
        for index, item in enumerate(value):
            yield from _numbers_in(item, f"{path}.{index}", field, is_signed=is_signed)
    elif is_dataclass(value):
        owner: type = type(value)
        signed = _signed_fields(owner)
        for name, item in vars(value).items():
            if (owner, name) not in _UNBOUNDED:
                yield from _numbers_in(item, f"{path}.{name}", name, is_signed=name in signed)


@cache
def _signed_fields(owner: type) -> set[str]:
    """The fields of a dataclass that are declared as possibly negative."""
    signed = set()
    for field in fields(owner):
        for mark in getattr(field.type, "__metadata__", ()):
            if mark == SIGNED or (isinstance(mark, Figure) and mark.is_signed):
                signed.add(field.name)
    return signed


def _broken_requirement(number: _StoredNumber, setting_count: int) -> str | None:
    field, value = number.field, number.value
    if field in _INDICES:
        if 0 <= value < setting_count:
            return None
        return f"the place of a setting, 0 to {setting_count - 1}"
    largest = _LARGEST_SQUARED if field in _SQUARED else math.inf
    if not abs(value) < largest:  # also true of NaN
        return "a number of a size that can be computed with"
    if field in _ABOVE_ZERO and value <= 0:
        return "above 0"
    if value < 0 and not number.is_signed:
        return "0 or more"
    if field.endswith("_share") and value > 1:
        return "1 or less"
    return None


def _contradictions(setting: Setting) -> Iterator[str]:
    is_of_counts = setting.kind == "count"
    if is_of_counts and None in (setting.mean_abs_error, setting.mean_scaled_error, setting.level):
        yield "it is of counts, but lacks their error or its level"
    if any(column not in setting.by for column in setting.tuned):
        yield "it is tuned on a column that it has no value of"
    if is_of_counts and setting.size_classes and None in _figures_of_answers(setting):
        yield "it has size classes, but lacks figures that come from the same answers"
    if not _guide_holds_steps(setting):
        yield "its guide does not hold the answers of its steps"
    rough_counts = setting.roughly_within
    if rough_counts is not None and len(rough_counts) != len(setting.nonzero_steps):
        yield "roughly_within does not have one number for each of its steps"
    if setting.zeros and not _holds_steps(setting.nonzero_rows, setting.nonzero_steps):
        yield "its guide does not hold the answers of its steps, apart from its zeros"
    start = setting.trusted_from
    end = setting.trusted_to or math.inf
    step_sizes = [step.low or 0 for step in setting.published_steps or ()]
    if (start is None) != (setting.trusted_basis is None):
        yield "trusted_from and trusted_basis must both be given, or neither"
    elif start and not any(start <= size < end for size in step_sizes):
        yield "no published count lies in its trusted range"


def _figures_of_answers(setting: Setting) -> list[float | None]:
    """Those that a setting of counts has whenever its input held single answers."""
    figures = [setting.queries, setting.max_abs_error, setting.rmse, setting.bias]
    for size_class in setting.size_classes or ():
        if size_class.low:
            figures += [size_class.dropped_share, size_class.relative_error]
    return figures


def _guide_holds_steps(setting: Setting) -> bool:
    steps = setting.published_steps or ()
    if not _holds_steps((*(setting.guide or ()), *(setting.last_row_apart or ())), steps):
        return False
    return setting.published_answers == sum(step.answers for step in steps)


def _holds_steps(rows: Sequence[GuideRow], steps: Sequence[PublishedStep]) -> bool:
    for row in rows:
        if row.answers != sum(step.answers for step in steps if row.holds(step.low or 0)):
            return False
    return True
