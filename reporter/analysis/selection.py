"""Picking settings by their fields, as `--focus` and a criterion's `where` do."""

import math
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from reporter.analysis.identity import KEY_FIELDS
from reporter.analysis.setting import Setting
from reporter.errors import InputError
from reporter.typed import typed_number


def field_named(name: str, settings: Sequence[Setting], place: str, *also: str) -> str:
    """The key field or `by` column that `name` means."""
    known = [*KEY_FIELDS, *dict.fromkeys(column for s in settings for column in s.by), *also]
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


def equals(value: str | float | None, wanted: str | float) -> bool:
    """Labels compare as text and numbers as numbers, so `0.10` finds ε = 0.1 but `7` not `007`."""
    if value is None:
        return False
    if isinstance(value, str):
        return value == (wanted if isinstance(wanted, str) else f"{wanted:.15g}")
    number = typed_number(wanted)
    return number is not None and math.isclose(value, number, rel_tol=1e-9)
