"""Picking settings by their fields, as `--focus` and a criterion's `where` do."""

import math
import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from reporter.analysis.figures.identity import PART_FIELDS
from reporter.analysis.figures.setting import Setting
from reporter.errors import InputError
from reporter.flag_numbers import parse_flag_number
from reporter.ingest.vocabulary.roles import SETTING_FIELDS

_NEAR_MISS = 0.8  # how alike two spellings are, from 0 to 1, when one is a slip for the other


def field_named(name: str, settings: Sequence[Setting], place: str, *also: str) -> str:
    """The key field or `by` column that `name` means, in whatever case it is written.

    `place` tells the user where the name was given, and `also` holds further names to accept.
    """
    by_columns: list[str] = []
    for setting in settings:
        by_columns.extend(setting.by)
    known = list(dict.fromkeys([*SETTING_FIELDS, *by_columns, *PART_FIELDS, "kind", *also]))
    if name in known:
        return name
    for field in known:
        if field.casefold() == name.casefold():
            return field
    raise InputError(f"{place}: {name!r} is not a field of a setting. {suggestion(name, known)}")


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the known name nearest to a mistyped one, or else lists them all."""
    choices = list(known)
    nearest = get_close_matches(name, choices, n=1, cutoff=0.5)
    if nearest:
        return f"Did you mean {nearest[0]!r}?"
    return f"Use one of: {', '.join(choices)}."


def near_miss(wanted: str, known: Iterable[str]) -> str | None:
    """The known label that `wanted` is most likely a misspelling of, if there is one.

    Labels with other numbers in them are other things, however alike: "Ward 12" and "Ward 13".
    """
    numbers = _numbers_in(wanted)
    labels = {_plain(label): label for label in known if _numbers_in(label) == numbers}
    nearest = get_close_matches(_plain(wanted), list(labels), n=1, cutoff=_NEAR_MISS)
    return labels[nearest[0]] if nearest else None


def _numbers_in(label: str) -> list[str]:
    return [digits.lstrip("0") for digits in re.findall(r"\d+", label)]


def _plain(label: str) -> str:
    """A label without capitals, leading zeros and the spaces around it."""
    return re.sub(r"(?<!\d)0+(?=\d)", "", label.strip().casefold())


def has_value(setting: Setting, field: str, wanted: str | float) -> bool:
    """Whether a field of the setting has the value that the user asked for."""
    # A measure is known by its column's name too.
    if field == "measure" and field not in setting.by and equals(setting.measure_column, wanted):
        return True
    return equals(setting.value_of(field), wanted)


def check_named(settings: Sequence[Setting], field: str, wanted: str | float, place: str) -> None:
    """Refuse a table, measure or kind that no setting has, since that can only be a slip."""
    if field not in (*PART_FIELDS, "kind"):
        return
    if any(field in setting.by for setting in settings):
        return  # a `--by` column of the same name
    if any(has_value(setting, field, wanted) for setting in settings):
        return
    values = [setting.value_of(field) for setting in settings]
    known = dict.fromkeys(str(value) for value in values if value)
    remedy = "None has a name: leave it out."
    if known:
        remedy = suggestion(str(wanted), known)
    raise InputError(f"{place}.{field}: there is no {field} {wanted!r}. {remedy}")


def equals(value: str | float | None, wanted: str | float) -> bool:
    """Whether a setting's value is the one that the user wrote.

    Labels compare as text and numbers as numbers, so `0.10` finds ε = 0.1 but `7` not `007`.
    """
    if value is None:
        return False
    if isinstance(value, str):
        if isinstance(wanted, str):
            return value == wanted
        return value == f"{wanted:.15g}"
    number = parse_flag_number(wanted)
    return number is not None and math.isclose(value, number, rel_tol=1e-9)
