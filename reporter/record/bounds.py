"""Values that no report can hold, though each has the right type."""

import math
import sys
from collections.abc import Iterator
from dataclasses import is_dataclass

from reporter.analysis.figures.setting import Setting
from reporter.record.report import Report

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
_SIGNED = ("bias", "relative_bias", "true_answer", "mean_signed", "value", "trial_values")
_UNBOUNDED = ("question",)  # a criterion may select any range
_SQUARED, _LARGEST_SQUARED = ("rmse", "bias", "standard_error"), math.sqrt(sys.float_info.max)
_PLACES = ("focus", "setting", "settings", "only_now")  # indices into the report's settings


def impossibilities(report: Report) -> Iterator[str]:
    """Of all that a new edition takes from a stored report; the findings are made afresh."""
    for name in ("focus", "settings", "previous", "inputs", "rankings"):
        for place, field, value in _numbers(name, name, getattr(report, name)):
            if need := _need(field, value, len(report.settings)):
                yield f"{place} is {value}, but must be {need}"
    for index, setting in enumerate(report.settings):
        yield from (f"settings.{index}: {fault}" for fault in _contradictions(setting))


def _numbers(place: str, field: str, value: object) -> Iterator[tuple[str, str, float]]:
    if isinstance(value, int | float):
        yield place, field, value
    elif isinstance(value, tuple):
        for index, item in enumerate(value):
            yield from _numbers(f"{place}.{index}", field, item)
    elif is_dataclass(value):
        for name, item in vars(value).items():
            if name not in _UNBOUNDED and not (field == "counted" and name == "answers"):
                yield from _numbers(f"{place}.{name}", name, item)


def _need(field: str, value: float, settings: int) -> str | None:
    if field in _PLACES:
        return None if 0 <= value < settings else f"the place of a setting, 0 to {settings - 1}"
    if not abs(value) < (_LARGEST_SQUARED if field in _SQUARED else math.inf):
        return "a number of a size that can be computed with"
    if field in _ABOVE_ZERO:
        return None if value > 0 else "above 0"
    if value < 0 and not field.startswith(_SIGNED):
        return "0 or more"
    return "1 or less" if field.endswith("_share") and value > 1 else None


def _contradictions(setting: Setting) -> Iterator[str]:
    every, classes = setting.published_steps or (), setting.size_classes or ()
    from_answers = [setting.queries, setting.max_abs_error, setting.rmse, setting.bias]
    from_answers += [
        share for c in classes if c.low for share in (c.dropped_share, c.relative_error)
    ]
    if setting.kind == "count" and None in (
        setting.mean_abs_error,
        setting.mean_scaled_error,
        setting.level,
    ):
        yield "it is of counts, but lacks their error or its level"
    if any(column not in setting.by for column in setting.tuned):
        yield "it is tuned on a column that it has no value of"
    if classes and None in from_answers and setting.kind == "count":
        yield "it has size classes, but lacks figures that come from the same answers"
    in_rows = [
        sum(step.answers for step in every if row.holds(step.low or 0)) == row.answers
        for row in (*(setting.guide or ()), *(setting.last_row_apart or ()))
    ]
    if not all(in_rows) or setting.published_answers != sum(step.answers for step in every):
        yield "its guide does not hold the answers of its steps"
    start, end = setting.trusted_from, setting.trusted_to or math.inf
    if (start is None) != (setting.trusted_basis is None):
        yield "trusted_from and trusted_basis must both be given, or neither"
    elif start and not any(start <= (step.low or 0) < end for step in every):
        yield "no published count lies in its trusted range"
