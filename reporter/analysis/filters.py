"""Picking settings by their fields, as `--focus` and a criterion's `where` do."""

import math
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from reporter.analysis.figures.identity import PART_FIELDS
from reporter.analysis.figures.setting import Setting
from reporter.errors import InputError
from reporter.flag_numbers import parse_flag_number
from reporter.ingest.vocabulary.roles import SETTING_FIELDS


def field_named(name: str, settings: Sequence[Setting], place: str, *also: str) -> str:
    """The key field or `by` column that `name` means."""
    columns = dict.fromkeys(column for s in settings for column in s.by)
    known = list(dict.fromkeys([*SETTING_FIELDS, *columns, *PART_FIELDS, "kind", *also]))
    if name in known:
        return name
    for field in known:
        if field.casefold() == name.casefold():
            return field
    raise InputError(f"{place}: {name!r} is not a field of a setting. {suggestion(name, known)}")


def suggestion(name: str, known: Iterable[str]) -> str:
    choices = list(known)
    nearest = get_close_matches(name, choices, n=1, cutoff=0.5)
    return f"Did you mean {nearest[0]!r}?" if nearest else f"Use one of: {', '.join(choices)}."


def has_value(setting: Setting, field: str, wanted: str | float) -> bool:
    """A measure is known by its name, and by its column's."""
    column = setting.measure_column if field == "measure" and field not in setting.by else None
    return equals(column, wanted) or equals(setting.value_of(field), wanted)


def check_named(settings: Sequence[Setting], field: str, wanted: str | float, place: str) -> None:
    """Tables and measures are named by the user, so one that is not there is a slip."""
    is_named = field in (*PART_FIELDS, "kind") and not any(field in one.by for one in settings)
    if is_named and not any(has_value(setting, field, wanted) for setting in settings):
        known = dict.fromkeys(str(value) for one in settings if (value := one.value_of(field)))
        remedy = suggestion(str(wanted), known) if known else "None has a name: leave it out."
        raise InputError(f"{place}.{field}: there is no {field} {wanted!r}. {remedy}")


def equals(value: str | float | None, wanted: str | float) -> bool:
    """Labels compare as text and numbers as numbers, so `0.10` finds ε = 0.1 but `7` not `007`."""
    if value is None:
        return False
    if isinstance(value, str):
        return value == (wanted if isinstance(wanted, str) else f"{wanted:.15g}")
    number = parse_flag_number(wanted)
    return number is not None and math.isclose(value, number, rel_tol=1e-9)
