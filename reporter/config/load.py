"""Reads the TOML file, lays flags over it, and checks the result."""

import tomllib
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from reporter.config.messages import message_for, refuse_escapes, toml_remedy
from reporter.config.options import PATH_KEYS, Config
from reporter.errors import InputError
from reporter.flag_numbers import parse_flag_number
from reporter.ingest.options import NOISE_SIZES

# The sections that are lists of entries, with the keys of an entry that hold paths.
_ENTRY_PATH_KEYS = {"tables": ("input", "truth"), "totals": ("map",)}
# These hold a list of names, or one name alone.
_NAME_LIST_KEYS = ("key", "by", "ignore", "suppressed", "tune", "keys", "disjoint")
# An override is merged into these key by key. It replaces any other value whole.
_MERGED_KEYS = ("input", "column", "focus", "measure")
# Either key of such a pair overrides both.
_ALTERNATIVE_KEYS = (("epsilon", "rho"), NOISE_SIZES)


def load_config(
    path: str | PathLike[str] | None, flags: Mapping[str, Any], base: Config | None = None
) -> Config:
    """The checked configuration from `base`, then the file at `path`, then `flags`.

    Each overrides those before it. A flag that is None was not given.
    """
    values = base.model_dump(exclude_unset=True) if base else {}
    if path is not None:
        written = _read_toml(Path(path))
        _anchor_paths(written, Path(path).parent)
        _validate(written, str(path))  # alone, so that a message can name the file
        values = _overlay(values, written)
    return _validate(_overlay(values, flags), None)


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        text = path.read_text("utf-8-sig")
        values = tomllib.loads(text)
    except OSError as error:
        raise InputError(
            f"{path}: {error.strerror}. Check the path, or write one with `reporter init`."
        ) from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}. {toml_remedy(text, error)}") from error
    refuse_escapes(values, path)
    return values


def _anchor_paths(values: dict[str, Any], folder: Path) -> None:
    """Makes each relative path in a file's values start from the file's folder."""
    _anchor_keys(values, PATH_KEYS, folder)
    if str(values.get("language")).endswith(".po"):
        _anchor_keys(values, ("language",), folder)
    _anchor_keys(values.get("input"), ("truth",), folder)
    for section, keys in _ENTRY_PATH_KEYS.items():
        for entry in _entries(values, section):
            _anchor_keys(entry, keys, folder)


def _anchor_keys(section: object, keys: tuple[str, ...], folder: Path) -> None:
    if not isinstance(section, dict):
        return  # absent, or a fault that validation will report
    for key in keys:
        if key in section:
            section[key] = _anchored(section[key], folder)


def _anchored(given: object, folder: Path) -> object:
    if isinstance(given, list):
        return [_anchored(item, folder) for item in given]
    if isinstance(given, str) and "://" not in given:
        return folder / given
    return given


def _entries(values: Mapping[str, Any], section: str) -> list[Any]:
    """The entries of a section that is a list, and none if it is anything else."""
    entries = values.get(section)
    return list(entries) if isinstance(entries, list | tuple) else []


def _overlay(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(under)
    for alternatives in _ALTERNATIVE_KEYS:
        if any(over.get(key) is not None for key in alternatives):
            merged = {key: value for key, value in merged.items() if key not in alternatives}
    for key, value in over.items():
        if key in _MERGED_KEYS and isinstance(value, Mapping):
            merged[key] = _overlay(merged.get(key) or {}, value)
        elif value is not None:
            merged[key] = value
    return merged


def _validate(values: Mapping[str, Any], file: str | None) -> Config:
    expanded = dict(values)
    for section in ("input", "budget"):
        if section in values:
            expanded[section] = _expand_shorthand(values[section])
    for section in ("tables", "totals", "shares"):
        entries = _entries(values, section)
        if entries:
            expanded[section] = [_expand_shorthand(entry) for entry in entries]
    try:
        return Config.model_validate(expanded)
    except ValidationError as error:
        raise InputError(message_for(error, file)) from None


def _expand_shorthand(section: object) -> object:
    """The section with a list for a lone name, and a number for a scale given as text."""
    if not isinstance(section, dict):
        return section
    expanded = dict(section)
    for key in _NAME_LIST_KEYS:
        if isinstance(section.get(key), str):
            expanded[key] = [section[key]]
    scale = section.get("scale")
    if isinstance(scale, str):
        expanded["scale"] = parse_flag_number(scale) or scale
    return expanded
