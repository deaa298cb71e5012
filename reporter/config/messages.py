"""Turns what is wrong with a configuration into one message with a remedy."""

import datetime
import re
from pathlib import Path

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from reporter.analysis.filters import suggestion
from reporter.config.options import (
    PATH_KEYS,
    Config,
    Example,
    InputSection,
    Measure,
    Release,
    TableSection,
)
from reporter.errors import InputError
from reporter.review.criteria import Bounds, Criterion
from reporter.review.ledger import Budget
from reporter.tallies.request import Share, TopList, Total

_TOP = ""  # the section of the keys above every heading
_SECTIONS: dict[str, type[BaseModel]] = {
    _TOP: Config,
    "input": InputSection,
    "example": Example,
    "release": Release,
    "criteria": Criterion,
    "tables": TableSection,
    "measures": Measure,
    "totals": Total,
    "shares": Share,
    "rankings": TopList,
    "budget": Budget,
}
_LIST_SECTIONS = ("criteria", "tables", "measures", "totals", "shares", "rankings")
# After a key, pydantic names the branch of a union that it tried.
_UNION_BRANCHES = ("Bounds", "bool", "int", "float", "str")
_BACKSLASHES = (
    "Between double quotes, a backslash starts an escape. Write a Windows path with forward "
    "slashes, or between single quotes."
)
_ALL_PATH_KEYS = (*PATH_KEYS, "language", "input", "truth", "map")


def toml_remedy(text: str, error: Exception) -> str:
    """What to do about a file that is not TOML, judging by the line that the error names."""
    place = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1] if place else text.rstrip().rpartition("\n")[2]
    if re.search(r'"[^"]*\\', line):
        return _BACKSLASHES
    return "Text needs quotes, and decimals a point."


def refuse_escapes(value: object, file: Path, key: str = "") -> None:
    """Refuses a path such as "data\\true.csv", which is valid TOML but now holds a tab."""
    if isinstance(value, dict):
        for name, item in value.items():
            refuse_escapes(item, file, name)
    elif isinstance(value, list):
        for item in value:
            refuse_escapes(item, file, key)
    elif key in _ALL_PATH_KEYS and isinstance(value, str) and re.search(r"[\b\t\n\f\r]", value):
        raise InputError(f"{file}: {key} is {value!r}. {_BACKSLASHES}")


def message_for(error: ValidationError, file: str | None) -> str:
    """Says where the first fault lies and how to mend it. `file` is None for flags and keywords."""
    faults = error.errors()
    # A misspelt key also shows as a missing one; the misspelling is the cause.
    unknown_keys = [fault for fault in faults if fault["type"] == "extra_forbidden"]
    fault = (unknown_keys or faults)[0]
    name = _dotted_name(fault)
    place = f"{file}: {name}" if file else f"option {name.removeprefix('input.')}"
    if name != "date" and not unknown_keys and (date := _date_in(fault["input"])):
        is_range = isinstance(fault["input"], dict) or fault["loc"][-1] in ("min", "max")
        return f"{place} has a date without quotes. {_date_remedy(date, is_range=is_range)}"
    match fault["type"]:
        case "extra_forbidden":
            return _unknown_key(fault, place, is_in_file=bool(file))
        case "missing":
            return f"{place} is missing. Add it."
        case "value_error":
            reason = str(fault["ctx"]["error"])
            if not reason.endswith((".", "?")):
                reason += "."
            return f"{place}: {reason}"
        case "tuple_type":
            form = f"[[{name}]], with double brackets" if name in _LIST_SECTIONS else '["a list"]'
            return f"{place} must be a list. Write it as {form}."
        case _:
            return _wrong_value(fault, place)


def _date_in(given: object) -> datetime.date | None:
    """The first date in a value, a list of values or a range."""
    values = [given]
    if isinstance(given, list):
        values = given
    elif isinstance(given, dict) and given.keys() <= {"min", "max"}:
        values = list(given.values())
    return next((value for value in values if isinstance(value, datetime.date)), None)


def _date_remedy(date: datetime.date, *, is_range: bool) -> str:
    if is_range:
        return f'A range is of numbers, so list the dates, as in ["{date}"].'
    return f'Write it in quotes, as the input spells it: "{date}".'


def _keys(fault: ErrorDetails) -> list[str | int]:
    """The keys and list indexes that lead to a fault."""
    keys: list[str | int] = []
    for part in fault["loc"]:
        if isinstance(part, int) or (part.isidentifier() and part not in _UNION_BRANCHES):
            keys.append(part)
    return keys


def _dotted_name(fault: ErrorDetails) -> str:
    """The place of a fault as in `criteria[2].max`, with entries counted from 1."""
    name = ""
    for key in _keys(fault):
        name += f"[{key + 1}]" if isinstance(key, int) else f".{key}"
    return name.removeprefix(".")


def _unknown_key(fault: ErrorDetails, place: str, *, is_in_file: bool) -> str:
    *parents, last = fault["loc"]
    key = str(last)
    if not key.isidentifier():
        place = f"{place} {key!r}"
    model = Bounds if "where" in parents else _SECTIONS.get(str(fault["loc"][0]), Config)
    known = list(model.model_fields)
    is_near_miss = f"{key}s" in known or key.removesuffix("s") in known
    if not is_in_file and not parents:
        # As Python keywords, the input options stand beside the others.
        known.extend(InputSection.model_fields)
    home = _home_of(key)
    if home and not is_near_miss:
        return f"{place} is not a known key. It belongs {home}."
    return f"{place} is not a known key. {suggestion(key, known)}"


def _home_of(key: str) -> str | None:
    """Where in the file a key belongs, or None if it belongs nowhere."""
    for section, model in _SECTIONS.items():
        if key not in model.model_fields:
            continue
        if section == _TOP:
            return "at the top, above every [section]"
        if section in _LIST_SECTIONS:
            return f"under [[{section}]]"
        return f"under [{section}]"
    return None


def _wrong_value(fault: ErrorDetails, place: str) -> str:
    keys, name = _keys(fault), _dotted_name(fault)
    given = f"{place} is {fault['input']!r}"
    if keys[2:3] == ["of"]:
        form = 'of = { age = "65+" }'
        if keys[0] == "shares":
            form += ', or as "largest"'
        return f"{given}. Write it as in {form}."
    if name == "budget":
        return f"{given}. It is a section, as in [budget] with max = 1. Give ε as epsilon."
    if name == "date":
        return f"{given}. Write it as YYYY-MM-DD."
    wanted = fault["msg"].replace("Input should", "it should").replace(" or instance of", ", as in")
    if name.endswith(".scale"):
        wanted += ", or 'sum'"
    return f"{given}, but {wanted[0].lower()}{wanted[1:]}."
