"""Finds the settings and size classes that a criterion's `where` covers."""

from collections.abc import Sequence

from reporter.analysis.figures.setting import FIGURES, Setting
from reporter.analysis.figures.setting_tallies import SizeClass
from reporter.analysis.filters import check_named, equals, field_named, has_value
from reporter.errors import InputError
from reporter.flag_numbers import parse_flag_number
from reporter.review.criteria import (
    COUNT_KEYS,
    RELEASED,
    SIZE_CLASS,
    Bounds,
    Condition,
    Criterion,
    listed_values,
)

Conditions = dict[str, Condition]  # by the field's name as settings spell it


def conditions_of(settings: Sequence[Setting], rule: Criterion, name: str) -> Conditions:
    """The criterion's conditions on settings and size classes. Raises for an unknown name."""
    place = f"criterion {name!r}, where"
    conditions = {
        field_named(field, settings, place, SIZE_CLASS, *COUNT_KEYS, RELEASED): condition
        for field, condition in rule.where.items()
        if field not in rule.of_groups
    }
    for field, condition in conditions.items():
        is_misspelt_key = field in (*COUNT_KEYS, RELEASED)
        if is_misspelt_key and not any(field in setting.by for setting in settings):
            form = "true" if field == RELEASED else "{ min = 100 }"
            raise InputError(f"{place}: write it as {field} = {form}.")
        for wanted in listed_values(condition):
            check_named(settings, field, wanted, place)
    return conditions


def covers(rule: Criterion, conditions: Conditions, setting: Setting) -> bool:
    """Whether the criterion is to be judged on this setting."""
    # A sum has no scaled error by definition, which is not missing evidence.
    if rule.metric in FIGURES and FIGURES[rule.metric].counts_only and setting.kind != "count":
        return False
    for field, condition in conditions.items():
        if field != SIZE_CLASS and not _selects(setting, field, condition):
            return False
    return True


def covered_classes(conditions: Conditions, setting: Setting) -> list[SizeClass]:
    """The size classes of the setting that the condition on `size_class` names."""
    sizes = conditions[SIZE_CLASS]
    return [
        size_class for size_class in setting.size_classes or () if _meets(size_class.low, sizes)
    ]


def _selects(setting: Setting, field: str, condition: Condition) -> bool:
    by_name = any(has_value(setting, field, value) for value in listed_values(condition))
    return by_name or _meets(setting.value_of(field), condition)


def _meets(value: str | float | None, condition: Condition) -> bool:
    if isinstance(condition, Bounds):
        number = parse_flag_number(value)
        return number is not None and condition.low <= number <= condition.high
    return any(equals(value, wanted) for wanted in listed_values(condition))
