"""Finds the settings and size classes that a criterion's `where` covers."""

from collections.abc import Sequence
from dataclasses import dataclass

from reporter.analysis.figures.setting import FIGURES, Setting
from reporter.analysis.figures.setting_tallies import SizeClass
from reporter.analysis.filters import check_named, equals, field_named, has_value, near_miss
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
from reporter.review.judgement import figure_of

Conditions = dict[str, Condition]  # by the field's name as settings spell it


@dataclass(frozen=True)
class Unmatched:
    """A value in a criterion's `where` that none of the settings that it covers has."""

    field: str
    value: str | int | float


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


def classes_with_figure(
    rule: Criterion, conditions: Conditions, setting: Setting
) -> list[SizeClass]:
    """Those of `covered_classes` that have the criterion's metric, and so are judged."""
    # The class of 0 has no relative error by definition, which is not missing evidence.
    return [
        size_class
        for size_class in covered_classes(conditions, setting)
        if figure_of(setting, size_class, rule.metric) is not None
    ]


def unmatched_values(
    settings: Sequence[Setting], rule: Criterion, conditions: Conditions
) -> tuple[Unmatched, ...]:
    """The values in `where` that add nothing to what the criterion covers."""
    covered = [setting for setting in settings if covers(rule, conditions, setting)]
    # Where it covers nothing, only the values that no setting has at all are to blame.
    candidates = covered or settings
    unmatched = []
    for field, condition in conditions.items():
        for value in listed_values(condition):
            if not any(_has(setting, field, value) for setting in candidates):
                unmatched.append(Unmatched(field, value))
    return tuple(unmatched)


def refuse_misspelt_values(settings: Sequence[Setting], rule: Criterion, name: str) -> None:
    """Raises for a value in `where` that no setting has, but that is nearly one of theirs."""
    for field, condition in conditions_of(settings, rule, name).items():
        if field == SIZE_CLASS:
            continue
        listed = listed_values(condition)
        values = dict.fromkeys(setting.value_of(field) for setting in settings)
        # Beside "Nigeria" in the same list, "Niger" is no slip for it.
        unlisted = [value for value in values if isinstance(value, str) and value not in listed]
        for wanted in listed:
            if any(has_value(setting, field, wanted) for setting in settings):
                continue
            if meant := near_miss(str(wanted), unlisted):
                raise InputError(
                    f"criterion {name!r}, where.{field}: there is no {field} {wanted!r}. "
                    f"Did you mean {meant!r}? If not, leave it out."
                )


def _has(setting: Setting, field: str, value: str | float) -> bool:
    if field == SIZE_CLASS:
        return bool(covered_classes({SIZE_CLASS: value}, setting))
    return has_value(setting, field, value)


def _selects(setting: Setting, field: str, condition: Condition) -> bool:
    by_name = any(has_value(setting, field, value) for value in listed_values(condition))
    return by_name or _meets(setting.value_of(field), condition)


def _meets(value: str | float | None, condition: Condition) -> bool:
    if isinstance(condition, Bounds):
        number = parse_flag_number(value)
        return number is not None and condition.low <= number <= condition.high
    return any(equals(value, wanted) for wanted in listed_values(condition))
