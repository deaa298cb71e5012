"""Reads the TOML file, lays flags over it, and turns what is wrong into one plain message."""

import tomllib
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from reporter.analysis.filters import suggestion
from reporter.config.options import Config, Example, InputSection, Measure, Release, TableSection
from reporter.errors import InputError
from reporter.flag_numbers import parse_flag_number
from reporter.review.criteria import Bounds, Criterion
from reporter.tallies.request import Share, TopList, Total

_SECTIONS: dict[str, type[BaseModel]] = {
    "": Config,
    "input": InputSection,
    "example": Example,
    "release": Release,
    "criteria": Criterion,
    "tables": TableSection,
    "measures": Measure,
    "totals": Total,
    "shares": Share,
    "rankings": TopList,
}
PATH_KEYS = ("logo", "font", "font_bold", "templates")
_REPEATABLE = ("key", "by", "ignore", "suppressed", "tune", "keys")
_LISTS = ("criteria", "tables", "measures", "totals", "shares", "rankings")
_MERGED = ("input", "column", "focus", "measure")


def load_config(
    path: str | PathLike[str] | None, flags: Mapping[str, Any], base: Config | None = None
) -> Config:
    """`flags` override the file, which overrides `base`. A flag that is None was not given."""
    values = base.model_dump(exclude_unset=True) if base else {}
    if path is not None:
        written = _read(Path(path))
        _validate(written, str(path))
        values = _overlay(values, written)
    return _validate(_overlay(values, flags), None)


def _read(path: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(
            f"{path}: {error.strerror}. Check the path, or write one with `reporter init`."
        ) from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"{path}: not valid TOML: {error}. Text needs quotes, and decimals a point."
        ) from error
    places = [(values, key) for key in PATH_KEYS]
    places += [(values, "language")] if str(values.get("language")).endswith(".po") else []
    places += [(table, key) for table in _entries(values, "tables") for key in ("input", "truth")]
    places += [(total, "map") for total in _entries(values, "totals")]
    for table, key in [*places, (values.get("input"), "truth")]:
        if isinstance(table, dict) and key in table:
            table[key] = _beside(path, table[key])
    return values


def _entries(values: Mapping[str, Any], section: str) -> list[Any]:
    entries = values.get(section)
    return list(entries) if isinstance(entries, list | tuple) else []


def _beside(file: Path, given: object) -> object:
    if isinstance(given, list):
        return [_beside(file, item) for item in given]
    return file.parent / given if isinstance(given, str) and "://" not in given else given


def _overlay(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(under)
    if any(over.get(budget) is not None for budget in ("epsilon", "rho")):
        # One kind of budget overrides the other as it overrides its own.
        merged.pop("epsilon", None)
        merged.pop("rho", None)
    for key, value in over.items():
        if key in _MERGED and isinstance(value, Mapping):
            merged[key] = _overlay(merged.get(key) or {}, value)
        elif value is not None:
            merged[key] = value
    return merged


def _validate(values: dict[str, Any], file: str | None) -> Config:
    values = values | ({"input": _spelt_out(values["input"])} if "input" in values else {})
    for name in ("tables", "totals", "shares"):
        values |= {name: list(map(_spelt_out, own))} if (own := _entries(values, name)) else {}
    try:
        return Config.model_validate(values)
    except ValidationError as error:
        # A misspelt key also shows as a missing one; the misspelling is the cause.
        fault = min(error.errors(), key=lambda one: one["type"] != "extra_forbidden")
        raise InputError(_message(fault, file)) from None


def _spelt_out(section: object) -> object:
    """With a list for a lone name, and a number for a scale that was typed."""
    if not isinstance(section, dict):
        return section
    alone = {key: [section[key]] for key in _REPEATABLE if isinstance(section.get(key), str)}
    scale = section.get("scale")
    typed = {"scale": parse_flag_number(scale) or scale} if isinstance(scale, str) else {}
    return section | alone | typed


def _message(fault: ErrorDetails, file: str | None) -> str:
    location = fault["loc"]
    # After a key, pydantic names the branch of a union that it tried.
    keys = [part for part in location if isinstance(part, int) or part.isidentifier()]
    keys = [key for key in keys if key not in ("Bounds", "bool", "int", "float", "str")]
    name = "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in keys)[1:]
    place = f"{file}: {name}" if file else f"option {name.removeprefix('input.')}"
    if fault["type"] == "extra_forbidden":
        key = str(location[-1])
        model = Bounds if "where" in location[:-1] else _SECTIONS.get(str(location[0]), Config)
        # As Python keywords, the input options stand beside the others.
        known = [*model.model_fields, *(() if file or location[1:] else InputSection.model_fields)]
        homes = [
            f"under {f'[[{section}]]' if section in _LISTS[1:] else f'[{section}]'}"
            if section
            else "at the top, above every [section]"
            for section, home in _SECTIONS.items()
            if key in home.model_fields
        ]
        is_misplaced = homes and not {f"{key}s", key.removesuffix("s")} & set(model.model_fields)
        remedy = f"It belongs {homes[0]}." if is_misplaced else suggestion(key, known)
        return f"{place if key.isidentifier() else f'{place} {key!r}'} is not a known key. {remedy}"
    if fault["type"] == "missing":
        return f"{place} is missing. Add it."
    if fault["type"] == "value_error":
        reason = str(fault["ctx"]["error"])
        return f"{place}: {reason}{'' if reason.endswith(('.', '?')) else '.'}"
    if fault["type"] == "tuple_type":
        form = f"[[{name}]], with double brackets" if name in _LISTS else '["a list"]'
        return f"{place} must be a list. Write it as {form}."
    if "of" in keys[2:3]:
        largest = ', or as "largest"' * (keys[0] == "shares")
        return f'{place} is {fault["input"]!r}. Write it as in of = {{ age = "65+" }}{largest}.'
    if name == "date":
        return f"{place} is {fault['input']!r}. Write it as YYYY-MM-DD."
    wanted = fault["msg"].replace("Input should", "it should").replace(" or instance of", ", as in")
    also = ", or 'sum'" if name.endswith(".scale") else ""
    return f"{place} is {fault['input']!r}, but {wanted[0].lower()}{wanted[1:]}{also}."
